"""Marks that programs and people put in a cell to say that it has no value."""

from collections.abc import Iterable

from annotator.core.text import fold

_MARKS = {"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "-", "--", "—", "——", "–", "(空)", "(跳过)"}
_FEW, _FEW_SHARE = 5, 0.2


def marks_among(cells: Iterable[object]) -> set[str]:
    """Folded. A minus is a label where a plus is one."""
    short = {fold(cell) for cell in cells if isinstance(cell, str) and len(cell) < 8}
    return short & (_MARKS - {"-", "--"} if "+" in short else _MARKS)


def are_many(missing: int, rows: int) -> bool:
    """A few gaps are slips. Many may mean something else, and the user is asked."""
    return missing > max(_FEW, _FEW_SHARE * rows)
