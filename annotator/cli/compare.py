"""`annotate compare`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    AnnotatorColumn,
    AnswerColumn,
    AnswerColumns,
    AsJson,
    Empty,
    Encoding,
    Header,
    ItemColumn,
    KindName,
    OptionsAs,
    PromptColumn,
    ScaleText,
    Sheet,
    Study,
    SystemColumn,
    Tasks,
    file_options,
    scale_of,
    split_list,
)
from annotator.cli.output import next_step, quoted, show, show_json, tell, working
from annotator.cli.studies import open_study
from annotator.cli.views.grid import plain
from annotator.cli.views.result import models_view
from annotator.comparison import models
from annotator.comparison.files.tables import Asked
from annotator.comparison.table_judges import judges_against
from annotator.core.errors import UserError
from annotator.core.outputs import OTHER_ORDER
from annotator.core.text import counted, listed
from annotator.exports.comparison_json import comparison_json
from annotator.readers.answer_tables import Headers
from annotator.readers.paths import sources_at
from annotator.readers.sources import told_together
from annotator.results import caveats
from annotator.results.baseline import analyse
from annotator.results.looks import note_results_seen
from annotator.results.plain_tables import Rules
from annotator.scoring.alt_test import EPSILON
from annotator.store import predictions


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files or folders of predictions. With none, show the models so far."),
    ] = None,
    task: Tasks = None,
    name: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The model's name.  [default: from its rows, file or folder]")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADER", help="The column of predictions, in a table.")] = None,
    reply_column: Annotated[
        str | None, typer.Option(metavar="HEADER", help="The column of free-text replies, in a table.")
    ] = None,
    options_as: OptionsAs = None,
    same_split: Annotated[
        bool, typer.Option("--same-split", help="Confirm that files with no text are for the study's split.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the model of --name out again.")] = False,
    epsilon: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="E", help="With no gold: the edge that a judge is given.  [default: 0.1]"),
    ] = None,
    answers: Annotated[
        list[Path] | None, typer.Option(metavar="PATH...", help="Test a judge against these tables, with no study.")
    ] = None,
    kind: KindName = None,
    scale: ScaleText = None,
    labels: Annotated[str, typer.Option(metavar="A,B", help="Tables: the labels, if not those in the files.")] = "",
    item_column: ItemColumn = None,
    annotator_column: AnnotatorColumn = None,
    answer_column: AnswerColumn = None,
    answer_columns: AnswerColumns = None,
    system_column: SystemColumn = None,
    prompt_column: PromptColumn = None,
    empty: Empty = None,
    as_json: AsJson = False,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    if remove and (paths or not name):
        raise UserError("--remove takes --name, and no file.", "See `annotate compare --help`.")
    options, columns = file_options(encoding, header, sheet), Asked(column, reply_column)
    roles = {"item": item_column, "annotator": annotator_column, "answer": answer_column}
    roles |= {"system": system_column, "prompt": prompt_column}
    if answers:
        if remove or task or not paths:
            raise UserError(
                "--answers takes a judge's file, and no --task or --remove.", "See `annotate compare --help`."
            )
        rules = Rules(kind=kind or "", scale=scale_of(scale, 0), labels=split_list(labels), empty=empty)
        with working("Scoring"):
            result = judges_against(
                sources_at(paths, options, apart_from=answers),
                sources_at(answers, options, apart_from=paths),
                Headers(roles, answer_columns, rules.lists),
                rules,
                columns=columns,
                name=name,
                epsilon=EPSILON if epsilon is None else epsilon,
            )
        if as_json:
            judges = (each.name for own in result.tasks for each in own.judges)
            show_json(comparison_json(result, list(dict.fromkeys(judges))))
        else:
            show([*models_view(result), *map(plain, result.notes)])
        return
    if kind or scale or labels or answer_columns or empty or any(roles.values()):
        raise UserError("The options for plain tables need --answers.", "Name the table of the panel's answers too.")
    added: list[models.Added] = []
    with open_study(study) as store, working("Scoring"):
        if remove and name:
            tell(f"Removed {name} from {listed(models.remove_model(store, task or (), name))}.")
            return
        if paths:
            files = sources_at(paths, options)
            added, remarks = models.add_models(
                store, files, columns, tasks=task or (), name=name, way=options_as, same_split=same_split
            )
            _tell_what_was_read(study, added, remarks)
        if epsilon is not None:
            models.set_epsilon(store, epsilon)
        chosen = [each.name for each in store.chosen_tasks(task or ())]
        runs = [(each.model, each.task) for each in added] or [
            (model, own) for own in chosen for model in predictions.models(store, own) if name in (None, model)
        ]
        if not runs:
            problem = f"{name} has not been compared yet." if name else "No model has been compared yet."
            raise UserError(problem, "Give a file of predictions.")
        result = analyse(store, tasks=chosen)
        note_results_seen(store, chosen)
        notes = caveats.on_the_panel(result, store)
    if as_json:
        show_json(comparison_json(result, list(dict.fromkeys(model.removesuffix(OTHER_ORDER) for model, _ in runs))))
        return
    show([*models_view(result), *map(plain, notes)])
    if not (result.models or any(each.judges for each in result.tasks)):
        tell("The predictions are kept, and will be compared once the panel has answered.")
    elif result.models and len(result.tasks) > 1:
        next_step(study, f"compare --task {quoted(result.tasks[0].task)}", lead="For one task's tests")
    finished = f"export --format {'leaderboard' if result.models else 'report --out report.html'}"
    next_step(study, finished if result.complete else "status")


def _tell_what_was_read(study: Path, added: list[models.Added], remarks: list[str]) -> None:
    for model in dict.fromkeys(each.model for each in added):
        runs = [each for each in added if each.model == model]
        files = list({source.name: source for each in runs for source in each.files}.values())
        answers = [answer for each in runs for answer in each.answers.values()]
        tasks = runs[0].task if len(runs) == 1 else counted(len(runs), "task")
        forms = listed(dict.fromkeys(each.form for each in runs))
        tell(f"Read {told_together(files)}: {counted(len(answers), 'prediction')} by {model} on {tasks}, from {forms}.")
        if replaced := [each.task for each in runs if each.replaces]:
            tell(f"They replace its earlier ones on {listed(replaced, 4)}.")
        if blank := [each.reply for each in answers if each.value is None and not each.unclear]:
            tell(f"Found no answer in {len(blank)}, such as: {listed(map(repr, dict.fromkeys(blank)), 3)}")
        if unclear := sum(each.unclear for each in answers):
            lead = f"Unclear on {counted(unclear, 'item')}. To rule on them"
            next_step(study, f"unclear --name {quoted(model)}", lead=lead)
    if guessed := list(dict.fromkeys(each.model for each in added if each.home)):
        tell(f"Named after a file, folder or column: {listed(guessed, longest=80)}. Models' names are published.")
        again = f"compare --remove --name {quoted(guessed[0])}", "compare PATH --name NEW"
        next_step(study, *again, lead="To change a name")
    for remark in remarks:
        tell(remark)
