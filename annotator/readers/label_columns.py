"""A set of labels that is written as a column for each, with 1 where it applies."""

from collections.abc import Mapping

from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, shortened

_YES = {"1", "true", "yes", "y", "是", "✓", "√"}
_NO = {"", "0", "false", "no", "n", "否"}


def marked_columns(cells: Mapping[str, object]) -> list[str] | None:
    """None if every cell is empty."""
    for name, cell in cells.items():
        if fold(cell) not in _YES | _NO:
            raise UserError(f"'{name}' holds '{shortened(cell_text(cell))}'.", "Give 1 where the label applies, or 0.")
    return [name for name, cell in cells.items() if fold(cell) in _YES] if any(map(fold, cells.values())) else None
