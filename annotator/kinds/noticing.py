"""Cells that would get a wrong score if they were taken for plain labels."""

import re
from collections.abc import Collection

from annotator.core.errors import UserError

_NUMBER = re.compile(r"-?\d{1,9}(\.\d+)?")
_MOST_POINTS = 11


def ask_for_the_kind(subject: str, cells: Collection[str], *, lists: bool = False, whole_scales: bool = False) -> None:
    """Where no kind was named. Whole numbers are often codes for labels, so they count only with `whole_scales`."""
    if lists:
        raise UserError(
            f"{subject} holds lists, so its kind must be named.",
            "Pass --kind multi-label if all of a list's labels apply, --kind choice if any one of them is right, "
            "or --kind entities for spans.",
        )
    if not (cells and all(map(_NUMBER.fullmatch, cells))):
        return
    points = sorted(set(map(float, cells)))
    low, high = points[0], points[-1]
    is_whole = all(point.is_integer() for point in points)
    is_in_a_row = is_whole and len(points) == high - low + 1 <= _MOST_POINTS and (low in (0, 1) or low == -high)
    if len(points) > 3 and (not is_whole or (whole_scales and is_in_a_row and (low, high) != (0, 3))):
        raise UserError(
            f"{subject} holds numbers from {low:g} to {high:g}, so its kind must be named.",
            "Pass --kind rating for a scale, --kind choice for labels with no order, or --kind number.",
        )
