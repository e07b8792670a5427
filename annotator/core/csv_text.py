"""CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def is_ours(header: Sequence[str]) -> bool:
    """Whether we wrote a table with this header, and so guarded its cells."""
    return list(header[:3]) in (
        ["task", "phase", "item"],
        ["task", "item", "answer"],
        ["task", "model", "item"],
        ["task", "item", "source_id"],
    )


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A cell that a spreadsheet would run gets a leading apostrophe, which our reader takes off again."""

    @lru_cache(4096, typed=True)
    def guarded(cell: object) -> object:
        runs = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if runs else cell

    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(guarded, header))
    writer.writerows(map(guarded, row) for row in rows)
    return out.getvalue()
