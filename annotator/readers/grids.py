"""Tables out of rows of cells: which sheet or separator, which row is the header, and which rows are not data."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import Any

from annotator.core.csv_text import is_ours, unguarded
from annotator.core.errors import UserError, suggestion
from annotator.core.text import cell_text, counted, fold, listed
from annotator.readers import arrow_csv
from annotator.readers.batches import Batch, Batches, batched, flattened
from annotator.readers.delimited import NO_SEPARATOR
from annotator.readers.sources import Source
from annotator.readers.table import Column, Needed, Table, names_in, no_rows
from annotator.readers.totals import is_total
from annotator.readers.workbooks import Sheet

_HEADER_WITHIN, _MOST_TOTALS = 30, 4
_LONGEST_TOTALS = 100_000  # characters
_Row = Sequence[Any]


@dataclass(frozen=True)
class _Header:
    """`line` is 0 where the user gave the names. `found` counts the needed columns that it has."""

    line: int
    columns: list[str]
    found: int
    usual_width: int
    rows_above: int = 0


def of_text(source: Source, splits: dict[str, Batches], needed: Needed) -> Table:
    headers = _headers(source, {key: grid for key, grid in splits.items() if key != NO_SEPARATOR}, needed)
    separator = max(headers, key=lambda key: (headers[key].found, not headers[key].line, _width(headers[key])))
    header = headers[separator]
    if not header.line and len(header.columns) == 1:
        separator = NO_SEPARATOR
    elif len(header.columns) == 1:  # so that a comma is part of the text
        separator, header = NO_SEPARATOR, _header_of(source, splits[NO_SEPARATOR], needed) or header
    table = _table(source, "line", splits[separator], header)
    return replace(table, whole_columns=partial(_whole_columns, source, separator, header))


def _whole_columns(
    source: Source, separator: str, header: _Header, wanted: Collection[int]
) -> dict[int, Column] | None:
    """Only where `_table` would have nothing to skip or change."""
    if len(source.raw) < arrow_csv.WORTH_IT_FROM:
        return None
    if header.line != 1 or not header.columns[-1] or _is_guarded(source, header):
        return None
    text = source.text()
    last_lines = text[-_LONGEST_TOTALS:].rstrip().split("\n")[-_MOST_TOTALS:]
    if any(is_total(cell) for line in last_lines for cell in line.split(separator)):
        return None
    found = arrow_csv.columns(text, separator, len(header.columns), {0, *wanted})
    return found if found and _all_start_rows(found[0].cells, header.columns) else None


def _is_guarded(source: Source, header: _Header) -> bool:
    return is_ours(header.columns) and b"'" in source.raw


def _width(header: _Header) -> int:
    return min(header.usual_width, len(list(filter(None, header.columns))))


def of_sheets(source: Source, sheets: dict[str, Sheet], needed: Needed, unwanted: Collection[str]) -> Table:
    """The sheet that was asked for, or else the one visible sheet that has the needed columns."""
    asked = {fold(name) for name in source.options.sheets}
    if asked and len(sheets) > 1 and not asked & set(map(fold, sheets)):
        name = source.options.sheets[0]
        raise UserError(f"{source.name} has no sheet '{name}'.", suggestion(name, sheets))
    headers = _headers(source, {name: sheet.rows for name, sheet in sheets.items()}, needed)

    def fit(name: str) -> tuple[int, bool, bool, bool]:
        is_other = bool(set(map(fold, unwanted)) & set(map(fold, headers[name].columns)))
        return headers[name].found, not is_other, fold(name) in asked, sheets[name].visible

    best = max(headers, key=lambda name: (fit(name), headers[name].usual_width))
    rivals = [name for name in headers if fit(name) == fit(best)]
    if len(rivals) > 1 and (headers[best].found or not headers[best].line):
        raise UserError(
            f"{source.name} has these columns on {len(rivals)} sheets: {listed(rivals)}.", "Name one with --sheet."
        )
    source.note(f"sheet {best}", *sheets[best].notes)
    return _table(source, "row", sheets[best].rows, headers[best], best)


def _headers(source: Source, grids: dict[str, Batches], needed: Needed) -> dict[str, _Header]:
    headers = {key: header for key, grid in grids.items() if (header := _header_of(source, grid, needed))}
    if not headers:
        for grid in grids.values():
            list(islice(flattened(grid), _HEADER_WITHIN))  # raises whatever kept the file from being read
        raise no_rows(source.name)
    return headers


def _header_of(source: Source, grid: Batches, needed: Needed) -> _Header | None:
    """The first row with the most needed names; failing that, the first as wide as most rows are."""
    rows: list[tuple[int, _Row]] = []
    with suppress(UserError):  # a wrong separator trips over quotes; the right one says so when read
        rows.extend(islice((entry for entry in flattened(grid) if not _is_empty(entry[1])), _HEADER_WITHIN))
    if not rows:
        return None
    wanted = [set(map(fold, names)) for names in names_in(needed)]

    def found_in(row: _Row) -> int:
        names = set(map(fold, row))
        return sum(bool(names & each) for each in wanted)

    filled = [sum(1 for cell in row if cell_text(cell)) for _, row in rows]
    usual = Counter(filled).most_common(1)[0][0]
    fits = [(found_in(row), count >= usual) for (_, row), count in zip(rows, filled, strict=True)]
    above = fits.index(max(fits))
    line, row = rows[above]
    own = _Header(line, list(map(cell_text, row)), fits[above][0], usual, above)
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    for given in source.options.headers:
        if len(given) in (1, width) and found_in(given) > (0 if _is_numbers(own.columns) else own.found):
            return _Header(0, list(given), found_in(given), usual)
    return own


def _table(source: Source, unit: str, grid: Batches, header: _Header, sheet: str = "") -> Table:
    columns, width = header.columns, len(header.columns)
    if header.line and header.found and _is_numbers(columns):
        raise UserError(
            f"{source.name} seems to have no header row, as it starts with {listed(columns, 4)}.",
            "Name its columns with --header, as in --header item,annotator,answer.",
        )
    if header.rows_above:
        source.note(f"skipped {counted(header.rows_above, 'row')} above the header")
    # In text, a cell past the last name is likely the rest of a sentence that held the separator.
    named = max((n for n, name in enumerate(columns, 1) if name), default=width) if unit == "line" else width
    guarded = _is_guarded(source, header)

    def tidied(lines: Sequence[int], rows: Sequence[_Row]) -> Iterator[tuple[int, _Row]]:
        for line, row in zip(lines, rows, strict=True):
            if line <= header.line or _is_empty(row):
                continue
            if not _is_empty(row[named:]):
                raise UserError(
                    f"{source.name}, {unit} {line}: {len(row)} cells under a header of {named}.",
                    "Put quotes around text that holds the separator, or give every column a name.",
                )
            row = [*row[:width], *[None] * (width - len(row))]
            if not header.line or list(map(cell_text, row)) != columns:  # joined files repeat the header
                yield line, [cell and unguarded(cell) for cell in row] if guarded and unit == "line" else row

    def tidy_batches() -> Iterator[Batch]:
        for lines, rows in grid():
            if rows and lines[0] > header.line and named == width and not guarded and _all_plain(rows, columns):
                yield lines, rows
            else:
                yield from batched(tidied(lines, rows))

    def batches() -> Iterator[Batch]:
        for (lines, rows), following in pairwise(chain(tidy_batches(), [([], [])])):
            if not following[0] and (start := _start_of_totals(rows)) is not None:
                source.note(f"skipped the totals on {unit} {listed(map(str, lines[start:]))}")
                lines, rows = lines[:start], rows[:start]
            yield lines, rows

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        return ((line, dict(zip(columns, row, strict=True))) for line, row in flattened(batches))

    return Table(
        source.name, columns, unit, batches, records, all_text=unit == "line", sheet=sheet, has_header=bool(header.line)
    )


def _is_numbers(columns: list[str]) -> bool:
    """pandas calls columns 0, 1, 2."""
    return all(map(str.isdecimal, columns)) and columns != list(map(str, range(len(columns))))


def _start_of_totals(rows: Sequence[_Row]) -> int | None:
    """The last rows each have one word, such as 合计, and numbers of which one is new to its column."""
    found = None
    for number in reversed(range(max(len(rows) - _MOST_TOTALS, 1), len(rows))):
        filled = {column: cell_text(cell) for column, cell in enumerate(rows[number]) if cell_text(cell)}
        numbers = {column for column, text in filled.items() if text.strip("%").replace(".", "").isdecimal()}
        words = [text for column, text in filled.items() if column not in numbers]
        is_new = (all(cell_text(row[column]) != filled[column] for row in rows[:number]) for column in numbers)
        if len(words) != 1 or not any(is_new):
            break
        found = number if is_total(words[0]) else found
    return found


def _all_plain(rows: Sequence[_Row], columns: list[str]) -> bool:
    return set(map(len, rows)) == {len(columns)} and _all_start_rows(list(map(itemgetter(0), rows)), columns)


def _all_start_rows(firsts: Sequence[Any], columns: list[str]) -> bool:
    """Whether none of these first cells may be that of an empty row, or of the header again."""
    return columns[0] not in firsts and all(map(str.strip, map(str, firsts)))


def _is_empty(row: _Row) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)
