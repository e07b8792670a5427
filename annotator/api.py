"""Scoring from a notebook: what `annotate aggregate` does, as functions."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from annotator.core.errors import UserError
from annotator.readers import answer_tables
from annotator.readers.columns import Empty, columns_of_rows
from annotator.readers.options import FileOptions
from annotator.readers.paths import sources_at
from annotator.results.baseline import analyse
from annotator.results.looks import note_results_seen
from annotator.results.plain_tables import Rules, ScoredTables, Vote, analyse_tables, read_table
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
    kind: str = "",
    metric: str = "",
    method: Method = "vote",
    detail: bool = False,
    last: bool = False,
    empty: Empty | None = None,
    labels: Sequence[str] = (),
    columns: Headers | None = None,
    encoding: str | None = None,
) -> Result:
    """Score a file, or (item, annotator, answer) triples, against a gold file or an item-to-gold mapping.

    `columns` names headers that are not the usual ones, as in {"item": "text_id"}.
    """
    rules = Rules(kind=kind, metric=metric, method=method, detail=detail, last=last, empty=empty, labels=labels)
    return _scored(answers, gold, rules, columns, encoding).result


def votes(
    answers: Answers,
    *,
    kind: str = "",
    metric: str = "",
    method: Method = "vote",
    last: bool = False,
    columns: Headers | None = None,
    encoding: str | None = None,
) -> list[Vote]:
    """Task, item, the winning answer, and whether a hash had to break a tie."""
    rules = Rules(kind=kind, metric=metric, method=method, last=last, empty="abstain")
    return _scored(answers, None, rules, columns, encoding).votes()


def aggregate_study(path: File = "study.db", *, method: Method = "vote", detail: bool = False) -> Result:
    with Store.open(Path(path)) as store:
        result = analyse(store, method=method, detail=detail)
        note_results_seen(store, store.tasks)
    return result


def _scored(
    answers: Answers, gold: Golds | None, rules: Rules, columns: Headers | None, encoding: str | None
) -> ScoredTables:
    options, headers = (
        FileOptions([encoding] if encoding else []),
        answer_tables.Headers(columns or {}, lists=rules.lists),
    )
    gold_paths = [Path(gold)] if isinstance(gold, str | PathLike) else []
    if isinstance(answers, str | PathLike):
        name = Path(answers).stem
        answer_table = read_table(
            sources_at([Path(answers)], options, gold_paths), headers, rules, has_gold=gold is not None
        )
    else:
        name, answer_table = "answers", columns_of_rows(["item", "annotator", "answer"], answers, lists=rules.lists)
    gold_table = None
    if gold_paths:
        gold_table = answer_tables.read_golds(sources_at(gold_paths, options), headers, answer_table)
    elif gold is not None:
        rows: Any = gold.items() if isinstance(gold, Mapping) else gold
        gold_table = columns_of_rows(["item", "gold"], rows, lists=rules.lists)
    return analyse_tables(answer_table, gold_table, name, rules)
