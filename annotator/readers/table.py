"""A table, whatever file it came from."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from annotator.core.errors import UserError, suggestion
from annotator.core.records import Row
from annotator.core.text import fold
from annotator.readers.batches import Batches, flattened

Records = Callable[[], Iterator[tuple[int, Any]]]
# The columns that a caller needs. Each is a name, or several of which any will do.
Needed = Sequence[str | Sequence[str]]


@dataclass(frozen=True)
class Column:
    """Each different cell once, and for each row the index of its cell."""

    cells: list[Any]
    codes: "array[int]"


# The columns at some indexes, of a table whose rows are the lines from 2 on. None if it must be read by rows.
WholeColumns = Callable[[Collection[int]], dict[int, Column] | None]


def names_in(needed: Needed) -> list[list[str]]:
    return [[each] if isinstance(each, str) else list(each) for each in needed if each]


def no_rows(name: str) -> UserError:
    return UserError(f"{name} has no rows that can be read.", "Check that it is the right file.")


@dataclass(frozen=True)
class Table:
    """`batches` and `records` give the same rows, as lists in column order and as dicts. Both can be rerun."""

    name: str
    columns: list[str]
    unit: str
    batches: Batches
    records: Records
    all_text: bool = False
    sheet: str = ""
    has_header: bool = False
    whole_columns: WholeColumns | None = None

    def cells(self) -> Iterator[tuple[int, Sequence[Any]]]:
        return flattened(self.batches)

    def find(self, *names: str) -> str | None:
        """The column that has the first of these names, whatever its case or spacing."""
        for name in names:
            matches = [column for column in self.columns if fold(column) == fold(name)]
            if matches.count(name) == 1:
                return name
            if len(matches) > 1:
                raise UserError(f"{self.name} has {len(matches)} columns named '{name}'.", "Rename all but one.")
            if matches:
                return matches[0]
        return None

    def require(self, name: str) -> str:
        column = self.find(name)
        if column is None:
            advice = " If the file has no header row, name its columns with --header." if self.has_header else ""
            raise UserError(
                f"{self.name} has no column '{name}'.", suggestion(name, filter(None, self.columns)) + advice
            )
        return column

    def rows(self, names: Iterable[str] = ()) -> Iterator[Row]:
        """Each row, with the columns in `names` under exactly those spellings."""
        respelled = [(name, column) for name in names if (column := self.find(name)) and column != name]
        for line, values in self.records():
            for name, column in respelled:
                if column in values:
                    values[name] = values[column]
            yield Row(self.name, line, values, self.unit)

    def place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"
