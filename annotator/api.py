"""Scoring from a notebook: what `annotate aggregate` does, as functions."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from annotator.analysis import tables
from annotator.analysis.result import Method, Result, TaskResult
from annotator.analysis.vote import dawid_skene_tally, pick
from annotator.errors import UserError
from annotator.formats.columns import Columns, columns_of_rows, read_columns
from annotator.formats.sources import Source

__all__ = ["Result", "TaskResult", "UserError", "aggregate", "aggregate_study", "votes"]

File = str | PathLike[str]
Answers = File | Iterable[tuple[object, object, object]]


def aggregate(
    answers: Answers,
    gold: File | Mapping[object, object] | None = None,
    *,
    method: Method = "vote",
    detail: bool = False,
    columns: Mapping[str, str | None] | None = None,
    encoding: str | None = None,
    last: bool = False,
) -> Result:
    """Score a file, or (item, annotator, answer) triples, against a gold file or an item-to-gold mapping.

    `columns` names headers that are not the usual ones, as in {"item": "text_id"}.
    """
    return score_tables(answers, gold, method, detail, columns, encoding, last).result


def votes(
    answers: Answers,
    *,
    method: Method = "vote",
    columns: Mapping[str, str | None] | None = None,
    encoding: str | None = None,
    last: bool = False,
) -> list[tuple[str, str, str | None, bool]]:
    """Task, item, the winning answer in lower case, and whether a hash had to break a tie."""
    scored = score_tables(answers, None, "vote", False, columns, encoding, last)
    return winning_answers(scored, method)


def aggregate_study(path: File = "study.db", *, method: Method = "vote", detail: bool = False) -> Result:
    from annotator.analysis.baseline import analyse
    from annotator.store.connection import Store

    with Store.open(Path(path)) as store:
        return analyse(store, method=method, detail=detail)


def score_tables(
    answers: Answers,
    gold: File | Mapping[object, object] | None,
    method: Method,
    detail: bool,
    columns: Mapping[str, str | None] | None,
    encoding: str | None,
    last: bool,
) -> tables.Scored:
    def read(given: File | Iterable[tuple[object, ...]], required: list[str], optional: list[str]) -> Columns:
        if isinstance(given, str | PathLike):
            return read_columns(Source(Path(given), encoding=encoding), required, optional, columns)
        return columns_of_rows(required, given)

    if method not in ("vote", "dawid-skene"):
        raise UserError(f"There is no method '{method}'.", "Choose vote or dawid-skene.")
    answer_table = read(answers, ["item", "annotator", "answer"], ["task", "phase", "seconds"])
    gold_table = None
    if gold is not None:
        gold_table = read(gold.items() if isinstance(gold, Mapping) else gold, ["item", "gold"], ["task", "phase"])
    name = Path(answers).stem if isinstance(answers, str | PathLike) else "answers"
    return tables.analyse_tables(answer_table, gold_table, name, method=method, detail=detail, last=last)


def winning_answers(scored: tables.Scored, method: Method) -> list[tuple[str, str, str | None, bool]]:
    decided = [dawid_skene_tally(each.ballots) if method == "dawid-skene" else each for each in scored.tallies]
    return [
        (each.ballots.kind.task.name, item, pick(tied, tables.SEED, item), len(tied) > 1)
        for each in decided
        for item, tied in zip(each.ballots.ids, each.winners(), strict=True)
    ]
