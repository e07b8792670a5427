"""Cells out of a workbook's sheets."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.text import counted
from annotator.readers.batches import BATCH_SIZE, Batch, Batches
from annotator.readers.sources import Source

calamine = lazy_module("python_calamine")
openpyxl = lazy_module("openpyxl")

Grid = list[list[Any]]
# In an .xlsx file's XML: a percent format, built in or the user's own, or a cell that holds an error.
_PERCENT_OR_ERROR = re.compile(rb'numFmtId="(?:9|10)"|formatCode="[^"]*%| t="e"')
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\\.')


class Sheet(NamedTuple):
    rows: Batches
    visible: bool
    notes: list[str]


def sheets(source: Source) -> dict[str, Sheet]:
    def cells(rows: Grid) -> Iterator[Batch]:
        for start in range(0, len(rows), BATCH_SIZE):
            batch = rows[start : start + BATCH_SIZE]
            whole = [[int(c) if isinstance(c, float) and c.is_integer() else c for c in row] for row in batch]
            yield range(start + 1, start + 1 + len(batch)), whole

    try:
        has_formats = source.raw.startswith(b"PK") and _has_percents_or_errors(source)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.raw))
        can_merge = b"opendocument" not in source.raw[:200]  # calamine knows no merged cells in .ods
        found = {name: book.get_sheet_by_name(name, load_merged_cells=can_merge) for name in book.sheet_names}
        grids = {name: sheet.to_python(skip_empty_area=False) for name, sheet in found.items()}
        if has_formats:
            _write_as_shown(source, grids)
    except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError, KeyError) as error:
        raise UserError(
            f"{source.name} is not a spreadsheet that can be read ({error}).",
            "Save it again as .xlsx or .csv.",
        ) from None
    hidden = {each.name for each in book.sheets_metadata if each.visible != calamine.SheetVisibleEnum.Visible}
    merged = {name: (can_merge and sheet.merged_cell_ranges) or [] for name, sheet in found.items()}
    return {
        name: Sheet(partial(cells, grid), name not in hidden, _fill_merged(grid, merged[name]))
        for name, grid in grids.items()
    }


def _fill_merged(grid: Grid, merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> list[str]:
    """A merged cell's value is each of its cells'. A title or a header, at the top, is left as it is."""
    filled = 0
    first_full = next((number for number, row in enumerate(grid) if sum(cell != "" for cell in row) > 1), 0)
    for (top, left), (bottom, right) in merged:
        if first_full < top < len(grid) and left < len(grid[top]):
            is_alone = sum(cell != "" for cell in grid[top]) == 1 and top == bottom  # a remark across the table
            filled += not is_alone
            for row in () if is_alone else grid[top : bottom + 1]:
                row[left : right + 1] = [grid[top][left]] * len(row[left : right + 1])
    return [f"filled {counted(filled, 'merged cell')}"] if filled else []


def _has_percents_or_errors(source: Source) -> bool:
    with zipfile.ZipFile(io.BytesIO(source.raw)) as archive:
        files.check_size(f"{source.name}, unpacked,", sum(each.file_size for each in archive.infolist()))
        parts = (name for name in archive.namelist() if name.startswith(("xl/styles.xml", "xl/worksheets/sheet")))
        texts = [archive.read(name) for name in parts if name.endswith(".xml")]
    if any(map(_UNCALCULATED.search, texts)):
        source.note("formulas that were never worked out are empty, until a spreadsheet program saves the file")
    return any(map(_PERCENT_OR_ERROR.search, texts))


def _write_as_shown(source: Source, grids: dict[str, Grid]) -> None:
    """calamine gives 0.18 for 18%, and nothing for #DIV/0!. openpyxl can tell, but is ten times slower."""
    with warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(io.BytesIO(source.raw), read_only=True, data_only=True).worksheets:
            grid = grids[sheet.title]
            for own, cells in zip(
                grid, sheet.iter_rows(max_row=len(grid), max_col=len(grid and grid[0])), strict=False
            ):
                for column, cell in enumerate(cells[: len(own)]):
                    if cell.data_type == "e":
                        own[column] = cell.value
                    elif type(cell.value) in (int, float) and "%" in _LITERAL_IN_FORMAT.sub("", cell.number_format):
                        own[column] = f"{cell.value * 100:.15g}%"
