"""What the gold column of a coordinator's own table holds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from annotator.core import options
from annotator.core.errors import UserError
from annotator.core.records import Row
from annotator.core.spec import Task, columns_of
from annotator.core.text import cell_text, fold, json_list, json_text, listed
from annotator.kinds import empty_answer_of
from annotator.readers import missing
from annotator.readers.table import Table
from annotator.sampling.items import RowReader, Unusable, raw_gold


@dataclass
class Golds:
    """`lists` counts the rows with several answers, and `nested` is where the first holds more than plain values."""

    cells: Counter[str] = field(default_factory=Counter)
    lists: int = 0
    empty: int = 0
    nested: str = ""


def _rows(tables: Sequence[Table], task: Task) -> Iterator[Row]:
    return (row for table in tables for row in table.rows(columns_of(task)))


def _gold(row: Row, task: Task) -> object:
    try:
        return json_list(raw_gold(row, task.data, required=False))
    except UserError as error:
        raise error.at(row.place) from None


def golds_in(tables: Sequence[Table], task: Task) -> Golds:
    found, is_one_answer = Golds(), empty_answer_of(task.kind) is not None
    for row in _rows(tables, task):
        cell = _gold(row, task)
        parts = cell if isinstance(cell, list) else [cell]
        if is_one_answer:
            parts = [json_text(cell) if isinstance(cell, list | dict) else cell]
        elif any(isinstance(each, list | dict) for each in parts):
            found.nested = found.nested or row.place
        texts = list(filter(None, map(cell_text, parts)))
        found.cells.update(texts)
        found.lists, found.empty = found.lists + (len(parts) > 1), found.empty + (not texts)
    return found


def marks_for_no_gold(golds: Golds, labels: Sequence[str], *, unlabelled: bool) -> list[str]:
    marks = missing.marks_among(golds.cells) - set(map(fold, labels))
    found = sorted(cell for cell in golds.cells if fold(cell) in marks) if marks else []
    count = sum(golds.cells[cell] for cell in found)
    if missing.are_many(count, golds.cells.total()) and not (labels or unlabelled):
        raise UserError(
            f"The gold is {listed(found)} in {count:,} of {golds.cells.total():,} rows, which may mean no gold.",
            "List the labels with --labels, with it or without it. Or empty those cells.",
        )
    return found


def way_of_options(tables: Sequence[Table], task: Task, asked: options.Way | None) -> options.Way:
    """How the golds name each row's own options."""
    reader, places = RowReader(task), dict[options.Named, str]()
    for row in _rows(tables, task):
        try:
            own = tuple(reader.item(row).options)
        except Unusable:
            continue
        except UserError as error:
            raise error.at(row.place) from None
        cell = _gold(row, task)
        for each in map(cell_text, cell if isinstance(cell, list) else [cell]):
            if each and each not in task.data.no_gold:
                places.setdefault((each, own), row.place)
    return options.one_way(places, asked)


def gold_form(way: options.Way) -> Literal["index", "position", "text"]:
    return "position" if way == "letter" else way
