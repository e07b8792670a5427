"""Cells of an Excel workbook that is being written, in which text stays text."""

from typing import Any

from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font

LONGEST_CELL = 32_767  # Excel's own limit
_WRAPPED, _BOLD = Alignment(wrap_text=True, vertical="top"), Font(name="Calibri", size=11, bold=True)


def text_cell(sheet: Any, text: str, *, bold: bool = False, wrapped: bool = True) -> Cell:
    cell: Cell = WriteOnlyCell(
        sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text).replace("\uffff", "").replace("\ufffe", "")
    )
    cell.data_type = "s"  # or one that starts with = would be a formula
    if not text:
        cell.value = None
    if bold:
        cell.font = _BOLD
    if wrapped:
        cell.alignment = _WRAPPED
    return cell
