"""A table as an Excel workbook, in which text stays text."""

import io
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from rich.cells import cell_len

from annotator.core.cells import LONGEST_CELL, text_cell
from annotator.core.errors import UserError
from annotator.core.text import counted

# Excel's own limits.
_MOST_ROWS, _MOST_COLUMNS = 1_048_575, 16_384
_WIDEST = 60


def of_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> tuple[bytes, list[str]]:
    """The file, and remarks on what did not fit."""
    if len(rows) > _MOST_ROWS or len(header) > _MOST_COLUMNS:
        raise UserError("The table is larger than a sheet of Excel can be.", "End --out in .csv.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    for index, name in enumerate(header):
        widest = max(cell_len(str(row[index] or "")) for row in (header, *rows[:100]))
        sheet.column_dimensions[get_column_letter(index + 1)].width = min(max(widest, cell_len(name) + 2) + 2, _WIDEST)
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", f"A1:{get_column_letter(len(header))}{len(rows) + 1}"

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        return text_cell(sheet, value, wrapped=len(value) > _WIDEST // 2 or "\n" in value)

    sheet.append([text_cell(sheet, name, bold=True, wrapped=False) for name in header])
    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(out := io.BytesIO())
    cut = sum(isinstance(value, str) and len(value) > LONGEST_CELL for row in rows for value in row)
    return out.getvalue(), [f"Excel's limit cut {counted(cut, 'cell')} short. CSV has no such limit."] if cut else []
