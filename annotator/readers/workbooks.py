"""Cells out of a workbook's sheets, the same whether it was saved as .xlsx, .xls or .ods.

calamine reads the values. It gives 0.18 for 18%, and knows no merged cells in .ods, so those need a second look.
"""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.text import counted
from annotator.readers.batches import BATCH_SIZE, Batch, Batches
from annotator.readers.sources import Source

calamine = lazy_module("python_calamine")
etree = lazy_module("xml.etree.ElementTree")
openpyxl = lazy_module("openpyxl")
xlrd = lazy_module("xlrd")

Grid = list[list[Any]]
_Place = tuple[int, int]  # a row and a column, from 0
_XLSX_PERCENT = re.compile(rb'numFmtId="(?:9|10)"|formatCode="[^"]*%')  # built in, or the user's own
_XLSX_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_ODS_PERCENT_OR_MERGED = re.compile(rb'value-type="percentage"|-spanned=')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\\.')


class Sheet(NamedTuple):
    rows: Batches
    visible: bool
    notes: list[str]


@dataclass
class _Formats:
    """A sheet's cells that show a percent, and the first and last cell of each merged range."""

    percents: list[_Place] = field(default_factory=list)
    merged: list[tuple[_Place, _Place]] = field(default_factory=list)


def sheets(source: Source) -> dict[str, Sheet]:
    formats: dict[str, _Formats] = defaultdict(_Formats)
    try:
        is_zip = source.raw.startswith(b"PK")
        parts = _xml_parts(source) if is_zip else {}
        is_ods = "content.xml" in parts
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.raw))
        grids = {}
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            grids[name] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            formats[name].merged = [] if is_ods else sheet.merged_cell_ranges
        if not is_zip:
            _add_xls_formats(source, formats)
        elif is_ods and _ODS_PERCENT_OR_MERGED.search(parts["content.xml"]):
            _add_ods_formats(parts["content.xml"], grids, formats)
        elif _XLSX_PERCENT.search(parts.get("xl/styles.xml", b"")):
            _add_xlsx_formats(source, grids, formats)
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        NotImplementedError,
        SyntaxError,
        ValueError,
        KeyError,
    ) as error:
        raise _unreadable(source, error) from None
    notes = []
    if any(map(_XLSX_UNCALCULATED.search, parts.values())):
        notes.append("formulas that were never worked out are empty, until a spreadsheet program saves the file")
    hidden = {each.name for each in book.sheets_metadata if each.visible != calamine.SheetVisibleEnum.Visible}
    found = {}
    for name, grid in grids.items():
        _write_percents(grid, formats[name].percents)
        filled = _fill_merged(grid, formats[name].merged)
        own_notes = [f"filled {counted(filled, 'merged cell')}"] if filled else []
        found[name] = Sheet(partial(_batches, grid), name not in hidden, [*notes, *own_notes])
    return found


def _unreadable(source: Source, error: Exception) -> UserError:
    return UserError(
        f"{source.name} is not a spreadsheet that can be read ({error}).", "Save it again as .xlsx or .csv."
    )


def _xml_parts(source: Source) -> dict[str, bytes]:
    """Those that hold cells or their formats."""
    with zipfile.ZipFile(io.BytesIO(source.raw)) as archive:
        files.check_size(f"{source.name}, unpacked,", sum(each.file_size for each in archive.infolist()))
        wanted = ("content.xml", "xl/styles.xml", "xl/worksheets/sheet")
        return {name: archive.read(name) for name in archive.namelist() if name.startswith(wanted)}


def _batches(grid: Grid) -> Iterator[Batch]:
    """With 1 for 1.0, and an error as it is shown."""
    error = calamine.CellError
    for start in range(0, len(grid), BATCH_SIZE):
        rows = [
            [int(c) if type(c) is float and c.is_integer() else c.value if type(c) is error else c for c in row]
            for row in grid[start : start + BATCH_SIZE]
        ]
        yield range(start + 1, start + 1 + len(rows)), rows


def _write_percents(grid: Grid, places: Iterable[_Place]) -> None:
    for row, column in places:
        if row < len(grid) and column < len(grid[row]) and type(grid[row][column]) in (int, float):
            grid[row][column] = f"{grid[row][column] * 100:.15g}%"


def _fill_merged(grid: Grid, merged: list[tuple[_Place, _Place]]) -> int:
    """A merged cell's value is each of its cells'. A title or a header, at the top, is left as it is."""
    filled = 0
    first_full = next((number for number, row in enumerate(grid) if sum(cell != "" for cell in row) > 1), 0)
    for (top, left), (bottom, right) in merged:
        if not (first_full < top < len(grid) and left < len(grid[top])):
            continue
        if top == bottom and sum(cell != "" for cell in grid[top]) == 1:
            continue  # a remark across the table
        filled += 1
        for row in grid[top : bottom + 1]:
            row[left : right + 1] = [grid[top][left]] * len(row[left : right + 1])
    return filled


def _is_percent(number_format: str) -> bool:
    return "%" in _LITERAL_IN_FORMAT.sub("", number_format)


def _size(grid: Grid) -> tuple[int, int]:
    return len(grid), len(grid[0]) if grid else 0


def _add_xlsx_formats(source: Source, grids: dict[str, Grid], formats: dict[str, _Formats]) -> None:
    """openpyxl is ten times slower than calamine, so this is only for a file that has a percent format."""
    with warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(io.BytesIO(source.raw), read_only=True, data_only=True).worksheets:
            height, width = _size(grids[sheet.title])
            formats[sheet.title].percents = [
                (cell.row - 1, cell.column - 1)
                for row in sheet.iter_rows(max_row=height, max_col=width)
                for cell in row
                if type(cell.value) in (int, float) and _is_percent(cell.number_format)
            ]


def _add_xls_formats(source: Source, formats: dict[str, _Formats]) -> None:
    try:
        book = xlrd.open_workbook(
            file_contents=source.raw,
            formatting_info=True,
            on_demand=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),
        )
        codes = {key for key, each in book.format_map.items() if _is_percent(each.format_str or "")}
        styles = {style.xf_index for style in book.xf_list if style.format_key in codes}
        for sheet in book.sheets() if styles else ():
            places = product(range(sheet.nrows), range(sheet.ncols))
            formats[sheet.name].percents = [each for each in places if sheet.cell_xf_index(*each) in styles]
    except Exception as error:  # xlrd meets damage with errors of every type
        raise _unreadable(source, error) from None


def _add_ods_formats(content: bytes, grids: dict[str, Grid], formats: dict[str, _Formats]) -> None:
    """Like rows and cells are stored once, with a count that may run to the edge of the sheet."""

    def count(element: Any, what: str) -> int:
        return int(element.get(f"{_ODS_TABLE}number-{what}", 1))

    own, top, height, width = _Formats(), 0, 0, 0
    for event, element in etree.iterparse(io.BytesIO(content), ("start", "end")):
        if (event, element.tag) == ("start", f"{_ODS_TABLE}table"):
            name = element.get(f"{_ODS_TABLE}name")
            own, top, (height, width) = formats[name], 0, _size(grids.get(name, []))
        elif (event, element.tag) == ("end", f"{_ODS_TABLE}table-row"):
            rows, left = range(top, min(top + count(element, "rows-repeated"), height)), 0
            for cell in element:
                columns = range(left, min(left + count(cell, "columns-repeated"), width))
                down, across = count(cell, "rows-spanned") - 1, count(cell, "columns-spanned") - 1
                if cell.get(_ODS_TYPE) == "percentage":
                    own.percents += product(rows, columns)
                if down or across:
                    own.merged += (((r, c), (r + down, c + across)) for r, c in product(rows, columns))
                left = columns.stop
            top = rows.stop
            element.clear()
