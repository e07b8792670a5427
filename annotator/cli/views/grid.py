"""Plain tables for the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from annotator.core.text import printable


def plain(text: object, style: str = "") -> Text:
    """Users' text, which is neither markup nor able to drive the terminal."""
    return Text(printable(str(text)), style)


def grid(headers: Sequence[str], rows: Iterable[Sequence[object]], footer: Sequence[object] = ()) -> Table:
    """A header that starts with > is that of a column of numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0, highlight=False)
    for header in headers:
        numbers = header.startswith(">")
        table.add_column(
            plain(header.lstrip(">")), justify="right" if numbers else "left", overflow="fold", no_wrap=numbers
        )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    if footer:
        table.add_row(*map(plain, footer), style="bold")
    return table
