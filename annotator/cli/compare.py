"""`annotate compare`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    AsJson,
    Encoding,
    Header,
    OptionsAs,
    Sheet,
    Study,
    Tasks,
    file_options,
)
from annotator.cli.output import next_step, quoted, show, show_json, tell, working
from annotator.cli.studies import open_study
from annotator.cli.views.grid import plain
from annotator.cli.views.result import models_view
from annotator.comparison import models
from annotator.comparison.files.tables import Asked
from annotator.core.errors import UserError
from annotator.core.text import counted, listed
from annotator.exports.comparison_json import comparison_json
from annotator.readers.paths import sources_at
from annotator.readers.sources import told_together
from annotator.results import caveats
from annotator.results.baseline import analyse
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
    remove: Annotated[bool, typer.Option("--remove", help="Take the model of --name out again.")] = False,
    as_json: AsJson = False,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    if remove and (paths or not name):
        raise UserError("--remove takes --name, and no file.", "See `annotate compare --help`.")
    added: list[models.Added] = []
    with open_study(study) as store, working("Scoring"):
        if remove and name:
            tell(f"Removed {name} from {listed(models.remove_model(store, task or (), name))}.")
            return
        if paths:
            files = sources_at(paths, file_options(encoding, header, sheet))
            columns = Asked(column, reply_column)
            added, remarks = models.add_models(store, files, columns, tasks=task or (), name=name, way=options_as)
            _tell_what_was_read(study, added, remarks)
        chosen = [each.name for each in store.chosen_tasks(task or ())]
        runs = [(each.model, each.task) for each in added] or [
            (model, own) for own in chosen for model in predictions.models(store, own) if name in (None, model)
        ]
        if not runs:
            raise UserError(
                f"{name or 'No model'} has {'not ' if name else ''}been compared yet.", "Give a file of predictions."
            )
        result = analyse(store, tasks=chosen)
        notes = caveats.on_the_panel(result, store)
    if as_json:
        show_json(comparison_json(result, list(dict.fromkeys(model for model, _ in runs))))
        return
    show([*models_view(result), *map(plain, notes)])
    if not result.models:
        tell("The predictions are kept, and will be compared once the panel has answered.")
    elif len(result.tasks) > 1:
        next_step(study, f"compare --task {quoted(result.tasks[0].task)}", lead="For one task's tests")
    next_step(study, "export --format leaderboard" if result.complete else "status")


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
    for remark in remarks:
        tell(remark)
