"""`annotate aggregate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator import api
from annotator.cli.options import DEFAULT_STUDY, AsJson, Empty, Encoding, KindName, MetricName, Study, Tasks
from annotator.cli.output import next_step, show, show_json, tell, working
from annotator.cli.studies import check_output, open_study
from annotator.core import files
from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.results.baseline import analyse
from annotator.results.plain_tables import Rules
from annotator.results.record import Result


def _column(what: str) -> object:
    return typer.Option(metavar="HEADER", help=f"Plain tables: the column of {what}.")


def command(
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
    kind: KindName = None,
    metric: MetricName = None,
    item_column: Annotated[str | None, _column("items")] = None,
    annotator_column: Annotated[str | None, _column("annotators")] = None,
    answer_column: Annotated[str | None, _column("answers")] = None,
    gold_column: Annotated[str | None, _column("golds")] = None,
    last: Annotated[
        bool, typer.Option("--last", help="Plain tables: of two answers by one person, the later counts.")
    ] = False,
    empty: Empty = None,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    columns = {"item": item_column, "annotator": annotator_column, "answer": answer_column, "gold": gold_column}
    if answers is None:
        if gold or votes or kind or metric or any(columns.values()):
            raise UserError("The options for plain tables need --answers.", "Name the table of answers too.")
        with open_study(study) as store, working("Scoring"):
            result = analyse(store, tasks=task or (), method=method, detail=detail)
        _print(result, as_json)
        if not as_json:
            finished = f"export --format {'dataset' if result.score is None else 'leaderboard'}"
            next_step(study, finished if result.complete else "status")
        return
    if task:
        raise UserError("--task is for a study.", "With --answers, every task in the table is scored.")
    with working("Scoring"):
        rules = Rules(kind=kind or "choice", metric=metric or "", method=method, detail=detail, last=last, empty=empty)
        scored = api.score_tables(answers, gold, rules, columns, encoding)
        if votes:
            files.refuse_same(votes, answers, gold)
            files.check_ending(votes, "The votes", ".csv")
            check_output(study, votes)
            table = write_csv(["task", "item", "answer", "tied"], scored.votes())
            files.write_whole(votes, table.encode("utf-8-sig"))
    _print(scored.result, as_json)
    if votes:
        tell(f"Wrote each item's vote to {votes}.")
    elif not (as_json or gold):
        tell("Next: add --votes FILE to write each item's vote, or --gold FILE to score them.")


def _print(result: Result, as_json: bool) -> None:
    if as_json:
        show_json(result)
    else:
        from annotator.cli.views.result import result_view  # noqa: PLC0415 - --json needs no Rich

        show(result_view(result))
