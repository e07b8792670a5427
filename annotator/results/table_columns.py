"""A plain table's columns as arrays of codes, with the work done once for each different cell."""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import compress
from operator import ne
from typing import Any

import numpy as np

from annotator.core.errors import UserError
from annotator.core.records import CHECK, TRAINING_PHASES
from annotator.core.text import cell_text, fold
from annotator.readers.columns import Columns
from annotator.readers.table import Column
from annotator.scoring.arrays import Ints, Mask

Forms = Callable[[list[Any]], list[str]]


def item_ids(cells: list[Any]) -> list[str]:
    """Case counts in an id, but an input method's full-width digits do not."""
    with suppress(TypeError):  # a cell that is not text
        joined = "".join(cells)
        if joined.isascii() and "." not in joined:
            return list(map(str.strip, cells))
    return [cell_text(unicodedata.normalize("NFKC", cell_text(cell))) for cell in cells]


def each(form: Callable[[Any], str]) -> Forms:
    return lambda cells: list(map(form, cells))


def coded(column: Column, rows: Ints, forms_of: Forms) -> tuple[list[str], Ints]:
    """The sorted different forms of a column's cells in these rows, and each row's index among them."""
    codes = np.asarray(column.codes)[rows]
    used = np.zeros(len(column.cells), bool)
    used[codes] = True
    forms = forms_of(list(compress(column.cells, used.tolist())))
    order = sorted(range(len(forms)), key=forms.__getitem__)
    ordered = list(map(forms.__getitem__, order))
    is_new = [True, *map(ne, ordered[1:], ordered)][: len(ordered)]
    recoded = np.zeros(len(column.cells), np.intp)
    recoded[np.flatnonzero(used)[order]] = np.cumsum(is_new) - 1
    return list(compress(ordered, is_new)), recoded[codes]


def marked(table: Columns, role: str) -> Mask:
    column = table.by_role.get(role)
    if column is None:
        return np.zeros(len(table.lines), bool)
    return np.isin(column.codes, [n for n, cell in enumerate(column.cells) if fold(cell) in ("true", "1", "yes", "是")])


def by_task(table: Columns, name: str) -> Iterator[tuple[str, Ints]]:
    """Each task's rows. Our own exports mark training, attention checks and excluded people, which are skipped."""
    rows = np.arange(len(table.lines))
    if "phase" in table.by_role:
        phases, phase = coded(table.by_role["phase"], rows, each(fold))
        rows = rows[~np.array([name in (*TRAINING_PHASES, CHECK) for name in phases], bool)[phase]]
    rows = rows[~marked(table, "excluded")[rows]]
    if "task" not in table.by_role:
        if len(rows):
            yield name, rows
        return
    tasks, task = required(table, "task", rows, each(fold))
    order = np.argsort(task, kind="stable")
    yield from zip(tasks, np.split(rows[order], np.cumsum(np.bincount(task))[:-1]), strict=False)


def required(table: Columns, role: str, rows: Ints, forms_of: Forms) -> tuple[list[str], Ints]:
    values, codes = coded(table.by_role[role], rows, forms_of)
    if values[:1] == [""]:
        raise UserError(f"{table.place(rows[np.argmin(codes)])}: the {role} is empty.", "Fill it in or delete the row.")
    return values, codes
