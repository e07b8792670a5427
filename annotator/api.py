"""Scoring from a notebook: what `annotate aggregate` does, as functions."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from annotator.analysis.result import Method, Result, TaskResult
from annotator.analysis.tables import SEED, Rules, Scored, analyse_tables
from annotator.analysis.vote import dawid_skene_tally, pick
from annotator.errors import UserError
from annotator.formats.columns import Columns, Empty, columns_of_rows, read_columns
from annotator.formats.sources import Source

__all__ = ["Result", "TaskResult", "UserError", "aggregate", "aggregate_study", "votes"]

File = str | PathLike[str]
Answers = File | Iterable[tuple[object, object, object]]
Golds = File | Mapping[Any, Any]
Headers = Mapping[str, str | None]
Vote = tuple[str, str, str | None, bool]


def aggregate(
    answers: Answers,
    gold: Golds | None = None,
    *,
    method: Method = "vote",
    detail: bool = False,
    last: bool = False,
    empty: Empty | None = None,
    columns: Headers | None = None,
    encoding: str | None = None,
) -> Result:
    """Score a file, or (item, annotator, answer) triples, against a gold file or an item-to-gold mapping.

    `columns` names headers that are not the usual ones, as in {"item": "text_id"}.
    """
    return score_tables(answers, gold, Rules(method, detail, last, empty), columns, encoding).result


def votes(
    answers: Answers,
    *,
    method: Method = "vote",
    last: bool = False,
    columns: Headers | None = None,
    encoding: str | None = None,
) -> list[Vote]:
    """Task, item, the winning answer, and whether a hash had to break a tie."""
    return winning_answers(score_tables(answers, None, Rules(last=last, empty="abstain"), columns, encoding), method)


def aggregate_study(path: File = "study.db", *, method: Method = "vote", detail: bool = False) -> Result:
    from annotator.analysis.baseline import analyse
    from annotator.store.study_file import Store

    with Store.open(Path(path)) as store:
        return analyse(store, method=method, detail=detail)


def score_tables(
    answers: Answers, gold: Golds | None, rules: Rules, columns: Headers | None, encoding: str | None
) -> Scored:
    def read(given: File | Iterable[tuple[object, ...]], required: list[str], optional: list[str]) -> Columns:
        if isinstance(given, str | PathLike):
            return read_columns(Source(Path(given), encoding=encoding), required, optional, columns)
        return columns_of_rows(required, given)

    if rules.method not in ("vote", "dawid-skene"):
        raise UserError(f"There is no method '{rules.method}'.", "Choose vote or dawid-skene.")
    answer_table = read(answers, ["item", "annotator", "answer"], ["task", "phase", "seconds"])
    gold_table = None
    if gold is not None:
        gold_table = read(gold.items() if isinstance(gold, Mapping) else gold, ["item", "gold"], ["task", "phase"])
    name = Path(answers).stem if isinstance(answers, str | PathLike) else "answers"
    return analyse_tables(answer_table, gold_table, name, rules)


def winning_answers(scored: Scored, method: Method) -> list[Vote]:
    decided = [dawid_skene_tally(each.ballots) if method == "dawid-skene" else each for each in scored.tallies]
    return [
        (
            each.ballots.kind.task.name,
            item,
            scored.spellings[pick(tied, SEED, item) or ""] if tied else None,
            len(tied) > 1,
        )
        for each in decided
        for item, tied in zip(each.ballots.ids, each.winners(), strict=True)
    ]
