"""The one reader of tables: CSV, TSV, Excel, JSON, JSON Lines and Parquet."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from annotator.core.errors import UserError, suggestion
from annotator.core.records import Row
from annotator.core.text import cell_text, fold, listed
from annotator.readers import jsontext, parquet, workbooks
from annotator.readers.batches import BATCH_SIZE, Batch, Batches
from annotator.readers.delimited import delimited
from annotator.readers.sources import Source

_HEADER_WITHIN = 30
_Records = Callable[[], Iterator[tuple[int, Any]]]


@dataclass(frozen=True)
class Table:
    """`batches` and `records` give the same rows, as lists in column order and as dicts. Both can be rerun."""

    name: str
    columns: list[str]
    unit: str
    batches: Batches
    records: _Records
    all_text: bool = False

    def cells(self) -> Iterator[tuple[int, Sequence[Any]]]:
        return _flattened(self.batches)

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
            raise UserError(f"{self.name} has no column '{name}'.", suggestion(name, filter(None, self.columns)))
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


def _flattened(batches: Batches) -> Iterator[tuple[int, Sequence[Any]]]:
    return chain.from_iterable(zip(lines, rows, strict=True) for lines, rows in batches())


def batched(rows: Iterable[tuple[int, Sequence[Any]]]) -> Iterator[Batch]:
    numbered = iter(rows)
    while batch := list(islice(numbered, BATCH_SIZE)):
        yield [line for line, _ in batch], [row for _, row in batch]


def open_table(source: Source, expected: Collection[str] = ()) -> Table:
    """`expected` names columns that the header may have, which tells it from a title above it."""
    ending = source.file_name.lower().rpartition(".")[2]
    if source.raw.startswith(b"PAR1"):
        return _of_records(source.name, "row", lambda: parquet.records(source))
    if source.raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _of_grids(source.name, "row", workbooks.sheets(source), expected)
    if ending in ("json", "jsonl", "ndjson"):
        return _of_json(source)
    return _of_grids(source.name, "line", delimited(source), expected)


def _of_json(source: Source) -> Table:
    if jsontext.is_lines(source):
        return _of_records(source.name, "line", lambda: jsontext.read_lines(source))
    document = jsontext.read_document(source) if source.raw.strip() else []
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list) and value]
        wrapped = [value for value in lists if isinstance(value[0], dict)]
        document = wrapped[0] if len(wrapped) == 1 else [document]
    if not isinstance(document, list):
        raise UserError(f"{source.name} is not a table.", "Give a list of JSON objects, or one on each line.")
    return _of_records(source.name, "record", lambda: enumerate(document, 1))


def _of_records(name: str, unit: str, read: _Records) -> Table:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for line, record in read():
            if not isinstance(record, dict):
                raise UserError(f"{name}, {unit} {line}: this is not a JSON object.", "Fix or delete it.")
            yield line, record

    columns = list(dict.fromkeys(key for _, record in islice(records(), 2000) for key in record))
    if not columns:
        raise _empty(name)

    def batches() -> Iterator[Batch]:
        return batched((line, list(map(record.get, columns))) for line, record in records())

    return Table(name, columns, unit, batches, records)


def _of_grids(name: str, unit: str, candidates: dict[str, Batches], expected: Collection[str]) -> Table:
    """Of the sheets or separators on offer, take the one whose header fits best."""
    wanted = {fold(column) for column in expected}
    headers = {key: header for key, grid in candidates.items() if (header := _best_header(grid, wanted))}
    if not headers:
        for grid in candidates.values():
            list(islice(_flattened(grid), _HEADER_WITHIN))  # raises whatever kept the file from being read
        raise _empty(name)
    best = max(headers, key=lambda key: headers[key].fit)
    header = headers[best]
    rivals = [key for key in headers if headers[key].fit[0] == header.fit[0] > 0]
    if unit == "row" and len(rivals) > 1:
        raise UserError(
            f"{name} has these columns on {len(rivals)} sheets: {listed(rivals)}.",
            "Save the sheet that you mean as a file of its own.",
        )
    columns, width = header.columns, len(header.columns)

    def batches() -> Iterator[Batch]:
        for lines, rows in candidates[best]():
            if rows and lines[0] > header.line and _all_plain(rows, columns):
                yield lines, rows
            else:
                yield from batched(tidied(lines, rows))

    def tidied(lines: Sequence[int], rows: Sequence[Sequence[Any]]) -> Iterator[tuple[int, Sequence[Any]]]:
        for line, row in zip(lines, rows, strict=True):
            if line <= header.line or _is_empty(row):
                continue
            if len(row) != width:
                if not _is_empty(row[width:]):
                    raise UserError(
                        f"{name}, {unit} {line}: {len(row)} cells under a header of {width}.",
                        "Put quotes around text that holds the separator.",
                    )
                row = [*row[:width], *[None] * (width - len(row))]
            if row[0] != columns[0] or list(row) != columns:  # joined files repeat the header
                yield line, row

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        return ((line, dict(zip(columns, row, strict=True))) for line, row in _flattened(batches))

    return Table(name, columns, unit, batches, records, all_text=unit == "line")


@dataclass(frozen=True)
class _Header:
    line: int
    columns: list[str]
    fit: tuple[int, bool, int]


def _best_header(grid: Batches, wanted: set[str]) -> _Header | None:
    """The first row with the most expected names; failing that, the first as wide as most rows are."""
    rows: list[tuple[int, Sequence[Any]]] = []
    with suppress(UserError):  # a wrong separator trips over quotes; the right one says so when read
        rows.extend(islice((entry for entry in _flattened(grid) if not _is_empty(entry[1])), _HEADER_WITHIN))
    if not rows:
        return None
    filled = [sum(1 for cell in row if cell_text(cell)) for _, row in rows]
    usual = Counter(filled).most_common(1)[0][0]
    fits = [
        (len(wanted & {fold(cell) for cell in row}), count >= usual, usual)
        for (_, row), count in zip(rows, filled, strict=True)
    ]
    line, row = rows[fits.index(max(fits))]
    return _Header(line, [cell_text(cell) for cell in row], max(fits))


def _all_plain(rows: Sequence[Sequence[Any]], columns: list[str]) -> bool:
    """Whether each row is as wide as the header, and starts with a cell that is neither empty nor the header's."""
    if set(map(len, rows)) != {len(columns)}:
        return False
    firsts = list(map(itemgetter(0), rows))
    return columns[0] not in firsts and all(map(str.strip, map(str, firsts)))


def _is_empty(row: Sequence[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def _empty(name: str) -> UserError:
    return UserError(f"{name} has no rows that can be read.", "Check that it is the right file.")
