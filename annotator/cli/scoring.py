"""Commands that score: aggregate and compare."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotator.cli.common import (
    DEFAULT_STUDY,
    AsJson,
    Empty,
    Encoding,
    Study,
    Tasks,
    check_output,
    next_step,
    open_study,
    show,
    show_json,
    tell,
    working,
)
from annotator.errors import UserError
from annotator.text import counted, listed

if TYPE_CHECKING:
    from annotator.analysis.result import Result


def _column(what: str) -> object:
    return typer.Option(metavar="HEADER", help=f"Plain tables: the column of {what}.")


def aggregate(
    as_json: AsJson = False,
    method: Annotated[Literal["vote", "dawid-skene"], typer.Option(help="How the panel's answer is decided.")] = "vote",
    detail: Annotated[bool, typer.Option("--detail", help="Add annotators, confusions, panel sizes and tags.")] = False,
    task: Tasks = None,
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score this table of answers, with no study.")
    ] = None,
    gold: Annotated[Path | None, typer.Option(metavar="FILE", help="Plain tables: the right answers.")] = None,
    votes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plain tables: write each item's vote to this CSV.")
    ] = None,
    item_column: Annotated[str | None, _column("items")] = None,
    annotator_column: Annotated[str | None, _column("annotators")] = None,
    answer_column: Annotated[str | None, _column("answers")] = None,
    gold_column: Annotated[str | None, _column("golds")] = None,
    last: Annotated[
        bool, typer.Option("--last", help="Plain tables: of two answers by one person, the lower counts.")
    ] = False,
    empty: Empty = None,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Give the human baseline of a study, or of plain tables."""
    columns = {"item": item_column, "annotator": annotator_column, "answer": answer_column, "gold": gold_column}
    if answers is None:
        if gold or votes or any(columns.values()):
            raise UserError("The options for plain tables need --answers.", "Name the table of answers too.")
        from annotator.analysis.baseline import analyse

        with open_study(study) as store, working("Scoring"):
            result = analyse(store, tasks=task or (), method=method, detail=detail)
        _print(result, as_json)
        if not as_json:
            finished = f"export --format {'dataset' if result.score is None else 'leaderboard'}"
            next_step(study, finished if result.complete else "status")
        return
    if task:
        raise UserError("--task is for a study.", "With --answers, every task in the table is scored.")
    from annotator import api, files
    from annotator.analysis.tables import Rules
    from annotator.formats.grids import write_csv

    with working("Scoring"):
        scored = api.score_tables(answers, gold, Rules(method, detail, last, empty), columns, encoding)
        if votes:
            files.refuse_same(votes, answers, gold)
            files.check_ending(votes, "The votes", ".csv")
            check_output(study, votes)
            table = write_csv(["task", "item", "answer", "tied"], api.winning_answers(scored, method))
            files.write_whole(votes, table.encode("utf-8-sig"))
    _print(scored.result, as_json)
    if votes:
        tell(f"Wrote each item's vote to {votes}.")
    elif not (as_json or gold):
        tell("Next: add --votes FILE to write each item's vote, or --gold FILE to score them.")


def _print(result: "Result", as_json: bool) -> None:
    if as_json:
        show_json(result)
    else:
        from annotator.reports.terminal import result_view

        show(result_view(result))


def compare(
    task: Annotated[str, typer.Option("--task", metavar="TASK", help="The task that the predictions are for.")],
    name: Annotated[
        str, typer.Option(metavar="MODEL", help="The model's name; using it again replaces its predictions.")
    ],
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="Its predictions.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADER", help="The column of predictions, in a table.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take this model out again.")] = False,
    as_json: AsJson = False,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Score a model on the same items, and test it against the panel."""
    from annotator.analysis.baseline import analyse
    from annotator.formats.sources import Source
    from annotator.reports import tables, terminal
    from annotator.reports.grid import plain
    from annotator.study import comparing

    if (file is None) != remove:
        raise UserError("compare takes either a FILE of predictions or --remove.", "See `annotate compare --help`.")
    with open_study(study) as store, working("Scoring"):
        if file is None:
            comparing.remove_model(store, task, name)
            tell(f"Removed {name} from {task}.")
            return
        stored = comparing.add_model(store, Source(file, encoding=encoding), task, name, column)
        result = analyse(store, tasks=[task])
    tell(f"Read {counted(stored.items, 'prediction')} from {stored.form}.")
    if stored.unreadable:
        tell(
            f"Found no answer in {len(stored.unreadable)}, "
            f"such as: {listed(map(repr, dict.fromkeys(stored.unreadable)), 3)}"
        )
    if as_json:
        show_json(tables.comparison_record(result, name.strip()))
        return
    for section in tables.comparisons(result):
        show(terminal.rendered(section))
    show(plain(note) for note in result.notes if "overall score" not in note)
    if not result.tasks[0].models:
        tell("The predictions are kept, and will be compared once the panel has answered.")
    next_step(study, "export --format leaderboard" if result.complete else "status")
