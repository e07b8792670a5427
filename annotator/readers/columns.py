"""The usual headers of answer and gold tables, and a quick way to read their columns."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count, repeat
from operator import itemgetter
from typing import Any, Literal

from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, listed
from annotator.readers.sources import Source
from annotator.readers.table import Table, batched, open_table

Empty = Literal["abstain", "skip"]
_FEW_EMPTY, _FEW_EMPTY_SHARE = 5, 0.2
_ROW_NUMBERS = ("id", "编号", "編號")
_HEADERS = {
    "item": ("item", "item_id", "question_id", "question", "q", "题目", "題目", *_ROW_NUMBERS),
    "annotator": ("annotator", "annotator_id", "worker", "worker_id", "rater", "coder", "标注员", "標註員"),
    "answer": ("answer", "label", "response", "答案", "标签", "標籤"),
    "gold": ("gold", "truth", "true_label", "gold_label", "标准答案", "標準答案", "label", "answer", "标签", "標籤"),
    "task": ("task",),
    "phase": ("phase",),
    "seconds": ("seconds",),
}


@dataclass(frozen=True)
class Column:
    """Each different cell once, and for each row the index of its cell."""

    cells: list[Any]
    codes: "array[int]"


@dataclass(frozen=True)
class Columns:
    table: Table
    lines: "array[int]"
    by_role: dict[str, Column]
    headers: dict[str, str]

    def place(self, row: int) -> str:
        return self.table.place(self.lines[row])

    def values(self, role: str, form: Callable[[Any], Any] = lambda cell: cell) -> Iterator[Any]:
        """Each row's cell in a given form, worked out once for each different cell. None if there is no such column."""
        if role not in self.by_role:
            return repeat(None)
        column = self.by_role[role]
        return map(list(map(form, column.cells)).__getitem__, column.codes)


def read_columns(
    source: Source, required: Sequence[str], optional: Sequence[str] = (), named: Mapping[str, str | None] | None = None
) -> Columns:
    """`named` gives the user's own header for a role."""
    named = named or {}
    roles = [*required, *optional]
    table = open_table(source, [name for role in roles for name in (*_HEADERS[role], named.get(role)) if name])
    found = {role: table.find(*_HEADERS[role]) for role in roles}
    for role in filter(named.get, roles):
        # The gold table may call its items by a usual name while the answers do not.
        shared = role == "item" and "gold" in roles
        found[role] = table.find(named[role] or "") or (found[role] if shared else table.require(named[role] or ""))
    if "task" not in required:
        found["item"] = found["item"] or table.find("task")  # crowd-kit's word for an item
        if "annotator" in roles and not named.get("item"):
            found["item"] = _item_column(table, found)
    if found.get("task") == found["item"]:
        found.pop("task", None)
    for role in required:
        if found[role] is None:
            option = f", or name it with --{role}-column" if role in named else ""
            raise UserError(
                f"{table.name} has no column for the {role}; its columns are {listed(filter(None, table.columns))}.",
                f"Call that column '{role}'{option}.",
            )
    return _read(table, {role: table.columns.index(name) for role, name in found.items() if name is not None})


def _item_column(table: Table, found: dict[str, str | None]) -> str | None:
    """A column called id may number the items, or only the rows."""
    own_id, first = table.find(*_ROW_NUMBERS), found["item"]
    rivals = [name for name in table.columns if name and name not in (own_id, *found.values())]
    other = first if first != own_id else found["task"]
    if own_id is None or not (rivals or other) or fold(first) == "item":
        return first
    ids, others = table.columns.index(own_id), table.columns.index(other or own_id)
    pairs = Counter((cell_text(row[ids]), cell_text(row[others])) for _, row in table.cells())
    distinct_ids, distinct_others = (len(set(side)) for side in zip(*pairs, ("", ""), strict=True))
    numbers_rows = distinct_ids - 1 == pairs.total()
    if numbers_rows and other:
        return other
    if not numbers_rows and (first == own_id or distinct_ids == distinct_others):
        return own_id
    raise UserError(
        f"{table.name} does not show which column is the item; it has {listed(filter(None, table.columns))}.",
        "Name it with --item-column.",
    )


def empty_means(table: Columns, asked: Empty | None) -> Empty:
    """A few empty answers are items that someone skipped. Many may be work that is not done."""
    answers, annotators = table.by_role["answer"], table.by_role["annotator"]
    empty = {code for code, cell in enumerate(answers.cells) if not cell_text(cell)}
    if asked or not empty or {"phase", "seconds"} <= table.by_role.keys():  # our own export has both
        return asked or "abstain"
    rows = Counter(annotators.codes)
    for who, blanks in Counter(compress(annotators.codes, map(empty.__contains__, answers.codes))).items():
        if blanks > max(_FEW_EMPTY, _FEW_EMPTY_SHARE * rows[who]):
            raise UserError(
                f"{table.table.name}: {blanks:,} of {cell_text(annotators.cells[who])}'s "
                f"{rows[who]:,} answers are empty.",
                "Pass --empty skip if those are not done yet, or --empty abstain to count them as wrong.",
            )
    return "abstain"


def columns_of_rows(roles: list[str], rows: Iterable[Sequence[Any]]) -> Columns:
    """Rows that are already in memory. NaN, which pandas has for a missing cell, is an empty cell."""

    def cells() -> Iterator[tuple[int, Sequence[Any]]]:
        for number, row in enumerate(rows, 1):
            if isinstance(row, str | Mapping) or len(row) != len(roles):
                raise UserError(f"Row {number} is not a tuple of {len(roles)} values.", f"Give ({', '.join(roles)}).")
            yield number, [None if cell != cell else cell for cell in row]

    return _read(
        Table("the data", roles, "row", lambda: batched(cells()), lambda: iter(())),
        {role: n for n, role in enumerate(roles)},
    )


def _read(table: Table, indexes: dict[str, int]) -> Columns:
    lines = array("i")
    seen: dict[str, dict[Any, int]] = {role: defaultdict(count().__next__) for role in indexes}
    codes = {role: array("i") for role in indexes}
    for numbers, rows in table.batches():
        lines.fromlist(list(numbers))
        for role, index in indexes.items():
            cells = list(map(itemgetter(index), rows))
            if not table.all_text:
                cells = list(map(_hashable, cells))
            codes[role].fromlist(list(map(seen[role].__getitem__, cells)))
    if not lines:
        raise UserError(f"{table.name} has a header and no rows.", "Check that it is the right file.")
    by_role = {role: Column(list(seen[role]), codes[role]) for role in indexes}
    return Columns(table, lines, by_role, {role: table.columns[index] for role, index in indexes.items()})


def _hashable(cell: Any) -> Any:
    """As text, since Python takes True, 1 and 1.0 for one key."""
    if isinstance(cell, list):
        return tuple(map(cell_text, cell))
    return None if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)
