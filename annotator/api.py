"""Scoring from a notebook: what `annotate aggregate` does, as functions."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from annotator.core.errors import UserError
from annotator.readers.columns import Columns, Empty, columns_of_rows, read_columns
from annotator.readers.sources import Source
from annotator.results.baseline import analyse
from annotator.results.plain_tables import Rules, ScoredTables, Vote, analyse_tables
from annotator.results.record import Method, Result, TaskResult
from annotator.store.study_file import Store

__all__ = ["Result", "TaskResult", "UserError", "aggregate", "aggregate_study", "votes"]

File = str | PathLike[str]
Answers = File | Iterable[tuple[object, object, object]]
Golds = File | Mapping[Any, Any]
Headers = Mapping[str, str | None]


def aggregate(
    answers: Answers,
    gold: Golds | None = None,
    *,
    kind: str = "choice",
    metric: str = "",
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
    rules = Rules(kind=kind, metric=metric, method=method, detail=detail, last=last, empty=empty)
    return score_tables(answers, gold, rules, columns, encoding).result


def votes(
    answers: Answers,
    *,
    kind: str = "choice",
    metric: str = "",
    method: Method = "vote",
    last: bool = False,
    columns: Headers | None = None,
    encoding: str | None = None,
) -> list[Vote]:
    """Task, item, the winning answer, and whether a hash had to break a tie."""
    rules = Rules(kind=kind, metric=metric, method=method, last=last, empty="abstain")
    return score_tables(answers, None, rules, columns, encoding).votes()


def aggregate_study(path: File = "study.db", *, method: Method = "vote", detail: bool = False) -> Result:
    with Store.open(Path(path)) as store:
        return analyse(store, method=method, detail=detail)


def score_tables(
    answers: Answers, gold: Golds | None, rules: Rules, columns: Headers | None, encoding: str | None
) -> ScoredTables:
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
