"""The golds of a plain table's items."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from annotator.core.errors import UserError
from annotator.core.records import Gold
from annotator.core.text import label_form
from annotator.kinds import Kind
from annotator.readers.columns import Columns
from annotator.results.table_columns import by_task, item_ids
from annotator.scoring.arrays import Ints, Mask, distinct


@dataclass(frozen=True)
class TableGolds:
    """`rows` has the table's row for each item that `has_gold`. `unanswered` counts the golds of no item."""

    table: Columns
    has_gold: Mask
    rows: Ints
    unanswered: int

    def cells(self) -> tuple[list[Any], Ints]:
        """The different cells, and each row's index among them."""
        column = self.table.by_role["gold"]
        used, index = distinct(np.asarray(column.codes)[self.rows])
        return [column.cells[code] for code in used.tolist()], index

    def read(self, kind: Kind) -> list[Gold]:
        """For each item; empty where it has none."""
        cells, index = self.cells()
        golds: list[Gold] = [()]
        for number, cell in enumerate(cells):
            try:
                golds.append(kind.answer.read_gold(cell if kind.answer.empty_answer else _listed(cell), ()))
            except UserError as error:
                raise error.at(self.table.place(self.rows[np.argmax(index == number)])) from None
        places = np.zeros(len(self.has_gold), np.intp)
        places[self.has_gold] = index + 1
        return list(map(golds.__getitem__, places.tolist()))


def golds_of(ids: list[str], table: Columns, task: str | None) -> TableGolds:
    """With no `task`, every task's rows count."""
    by_item = _rows_by_item(table, task)
    rows = np.fromiter(map(by_item.get, ids, repeat(-1)), np.intp, len(ids))
    has_gold = rows >= 0
    return TableGolds(table, has_gold, rows[has_gold], len(by_item) - int(has_gold.sum()))


def _rows_by_item(table: Columns, task: str | None) -> dict[str, int]:
    items, golds = table.by_role["item"], table.by_role["gold"]
    forms = [frozenset(map(label_form, _listed(cell))) - {""} for cell in golds.cells]
    in_task = np.zeros(len(table.lines), bool)
    for name, own in by_task(table, task or ""):
        in_task[own] = task in (None, name)
    rows = np.flatnonzero(in_task & np.array(list(map(bool, forms)))[np.asarray(golds.codes)])
    ids = list(map(item_ids(items.cells).__getitem__, np.asarray(items.codes)[rows].tolist()))
    first = dict(zip(reversed(ids), reversed(rows.tolist()), strict=True))
    if len(first) < len(rows):
        for item, row in zip(ids, rows.tolist(), strict=True):
            if forms[golds.codes[row]] != forms[golds.codes[first[item]]]:
                raise UserError(f"{table.place(row)}: item {item} already has another gold.", "Delete one of the rows.")
    return first


def _listed(cell: Any) -> list[Any]:
    return list(cell) if isinstance(cell, tuple) else [cell]
