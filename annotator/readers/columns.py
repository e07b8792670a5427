"""Columns by role, kept compactly, as a table of answers may have millions of rows."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count, repeat
from operator import itemgetter
from typing import Any, Literal, Self

from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.text import cell_text, counted, fold, json_list, json_text, listed
from annotator.readers import missing
from annotator.readers.batches import batched
from annotator.readers.sources import Source, told_together
from annotator.readers.table import Column, Table

np = lazy_module("numpy")
Empty = Literal["abstain", "skip", "none"]
_Read = tuple["array[int]", dict[str, Column]]  # a part's line numbers, and its columns by role
_ANSWERS = ("answer", "gold")


@dataclass(frozen=True)
class Part:
    """One file's table, with its header for each role. Rows that are already in memory have no source.

    A table that `is_wide` had a cell for every person and item, whether or not they were given it.
    """

    table: Table
    headers: dict[str, str]
    source: Source | None = None
    is_wide: bool = False

    @property
    def indexes(self) -> dict[str, int]:
        return {role: self.table.columns.index(name) for role, name in self.headers.items()}

    def is_of(self, source: Source, table: Table) -> bool:
        own = self.source
        is_same_file = own is not None and (own.path.resolve(), own.member) == (source.path.resolve(), source.member)
        return is_same_file and self.table.sheet == table.sheet


@dataclass(frozen=True)
class Columns:
    """`ends` has the row after each part's last. `blanked` says which marks were read as empty cells."""

    parts: list[Part]
    ends: list[int]
    lines: "array[int]"
    by_role: dict[str, Column]
    blanked: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.parts[0].table.name if len(self.parts) == 1 else counted(len(self.parts), "file")

    def place(self, row: int) -> str:
        return self.parts[bisect_right(self.ends, row)].table.place(self.lines[row])

    def values(self, role: str, form: Callable[[Any], Any] = lambda cell: cell) -> Iterator[Any]:
        """Each row's cell in a given form, worked out once for each different cell. None if there is no such column."""
        if role not in self.by_role:
            return repeat(None)
        column = self.by_role[role]
        return map(list(map(form, column.cells)).__getitem__, column.codes)

    def without(self, role: str, marks: Collection[str]) -> Self:
        """With empty cells in place of these folded marks."""
        if not marks:
            return self
        column = self.by_role[role]
        cells = [None if fold(cell) in marks else cell for cell in column.cells]
        blanked = tuple(cell_text(cell) for cell in column.cells if fold(cell) in marks)
        return replace(self, by_role=self.by_role | {role: Column(cells, column.codes)}, blanked=blanked)

    def filled(self, role: str, cell: str) -> Self:
        """With this in place of empty cells."""
        column = self.by_role[role]
        cells = [each if cell_text(each) else cell for each in column.cells]
        return replace(self, by_role=self.by_role | {role: Column(cells, column.codes)})

    def account(self) -> str:
        """What was read, in a sentence."""
        headers = dict.fromkeys(name for part in self.parts for name in part.headers.values())
        files = told_together([part.source for part in self.parts if part.source]) or self.name
        blanked = f" Read {listed(self.blanked)} as empty." if self.blanked else ""
        return f"Read {files}: {counted(len(self.lines), 'row')}; columns {listed(headers, 10)}.{blanked}"


def empty_means(table: Columns, asked: Empty | None) -> Empty:
    """A few empty answers are items that someone skipped. Many may be work that is not done."""
    if "annotator" not in table.by_role or any(part.is_wide for part in table.parts):
        return asked or "skip"
    answers, annotators = table.by_role["answer"], table.by_role["annotator"]
    empty = {code for code, cell in enumerate(answers.cells) if not cell_text(cell)}
    if asked or not empty or (is_our_export(table) and not table.blanked):
        return asked or "abstain"
    rows = Counter(annotators.codes)
    for who, blanks in Counter(compress(annotators.codes, map(empty.__contains__, answers.codes))).items():
        if missing.are_many(blanks, rows[who]):
            marks = listed(table.blanked)
            raise UserError(
                f"{table.name}: {blanks:,} of {cell_text(annotators.cells[who])}'s "
                f"{rows[who]:,} answers are empty{f' or {marks}' if marks else ''}.",
                "Pass --empty skip if those are not done yet, or --empty abstain to count them as wrong."
                + (f" If {marks} is a label, list the labels with --labels." if marks else ""),
            )
    return "abstain"


def ask_about_empty(subject: str, cells: Iterable[object], means_none: Callable[[object], bool], other: str) -> None:
    """For answers that may hold nothing. An empty cell is no answer only where that is written in some other way."""
    cells = list(cells)
    if not all(map(cell_text, cells)) and not any(map(means_none, cells)):
        raise UserError(
            f"{subject} has empty cells, which may mean that no label applies, or that there is no answer.",
            f"Pass --empty none for the first, or --empty {other} for the second.",
        )


def is_our_export(table: Columns) -> bool:
    return {"phase", "seconds"} <= table.by_role.keys()


def columns_of_rows(roles: list[str], rows: Iterable[Sequence[Any]], *, lists: bool = False) -> Columns:
    """Rows that are already in memory. NaN, which pandas has for a missing cell, is an empty cell."""

    def cells() -> Iterator[tuple[int, Sequence[Any]]]:
        for number, row in enumerate(rows, 1):
            if isinstance(row, str | Mapping) or len(row) != len(roles):
                raise UserError(f"Row {number} is not a tuple of {len(roles)} values.", f"Give ({', '.join(roles)}).")
            yield number, [None if cell != cell else cell for cell in row]

    table = Table("the data", roles, "row", lambda: batched(cells()), lambda: iter(()))
    return read_parts([Part(table, dict(zip(roles, roles, strict=True)))], lists=lists)


def read_parts(parts: list[Part], *, lists: bool = False) -> Columns:
    """Where answers are `lists`, each is kept whole, as text."""
    lines, ends, read = array("i"), [], []
    for part in parts:
        own_lines, columns = _read_whole(part) or _read_by_rows(part, lists)
        if not own_lines:
            raise UserError(f"{part.table.name} has a header and no rows.", "Check that it is the right file.")
        lines += own_lines
        ends.append(len(lines))
        read.append((len(own_lines), columns))
    by_role = {}
    for role in dict.fromkeys(role for part in parts for role in part.headers):
        column = _joined([columns.get(role) or Column([None], array("i", [0]) * rows) for rows, columns in read])
        unlisting = role in _ANSWERS and not lists
        by_role[role] = Column(list(map(_unlisted, column.cells)), column.codes) if unlisting else column
    return Columns(parts, ends, lines, by_role)


def _read_whole(part: Part) -> _Read | None:
    whole = part.table.whole_columns and part.table.whole_columns(part.indexes.values())
    if not whole:
        return None
    lines = np.arange(2, 2 + len(whole[0].codes), dtype=np.intc)
    return array("i", lines.tobytes()), {role: whole[index] for role, index in part.indexes.items()}


def _read_by_rows(part: Part, lists: bool) -> _Read:
    lines, indexes = array("i"), part.indexes
    seen: dict[str, dict[Any, int]] = {role: defaultdict(count().__next__) for role in indexes}
    codes = {role: array("i") for role in indexes}
    for numbers, rows in part.table.batches():
        lines.fromlist(list(numbers))
        for role, index in indexes.items():
            cells = _as_keys(list(map(itemgetter(index), rows)), part, role, lists)
            codes[role].fromlist(list(map(seen[role].__getitem__, cells)))
    return lines, {role: Column(list(seen[role]), codes[role]) for role in indexes}


def _joined(columns: list[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    seen: dict[Any, int] = defaultdict(count().__next__)
    codes = array("i")
    for column in columns:
        codes.fromlist(list(map(list(map(seen.__getitem__, column.cells)).__getitem__, column.codes)))
    return Column(list(seen), codes)


def _as_keys(cells: list[Any], part: Part, role: str, lists: bool) -> list[Any]:
    if part.table.all_text or set(map(type, cells)) == {str}:
        return cells
    try:
        return list(map(_as_text if lists and role in _ANSWERS else _hashable, cells))
    except UserError as error:
        raise error.at(f"{part.table.name}, column {part.headers[role]}") from None


def _as_text(cell: Any) -> Any:
    return json_text(cell) if isinstance(cell, list | tuple | set | dict) else _hashable(cell)


def _hashable(cell: Any) -> Any:
    """As text, since Python takes True, 1 and 1.0 for one key."""
    if isinstance(cell, dict) or (isinstance(cell, list) and any(isinstance(each, list | dict) for each in cell)):
        raise UserError(
            "a cell holds an object or a list of lists.",
            "Name a column of plain values; a dot reaches inside an object. For spans, pass --kind entities.",
        )
    if isinstance(cell, list):
        return tuple(map(cell_text, cell))
    return None if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)


def _unlisted(cell: Any) -> Any:
    """A list is a tuple, also where it was saved as text. A list of one is that one, and an empty list is nothing."""
    if isinstance(cell, str) and isinstance(found := json_list(cell), list) and all(isinstance(x, str) for x in found):
        cell = tuple(found)
    if isinstance(cell, tuple) and len(cell) < 2:
        return cell[0] if cell else None
    return cell
