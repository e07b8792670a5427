"""Text for widgets. Whatever a user wrote goes through here, so that it is never markup or a control character."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.content import Content
from textual.widgets import DataTable

from annotator.core.lazy import lazy_module
from annotator.core.text import printable
from annotator.tui.console.commands import Ran
from annotator.tui.console.records import Bar, Shown

_typeset = lazy_module("annotator.tui.toolkit.typeset")
# Tables take Rich's styles, which know no theme, so these suit a dark and a light background alike.
PEOPLE, MODELS, GOOD, BAD, NOTICE, FAINT = "#4a9fe0", "#d98e32", "#43a86b", "#e0606a", "#c9a227", "#6f7782"
DIALOG_WIDTH = 110  # the most, as in console.tcss
_MARKS = {"": "", "right": GOOD, "wrong": BAD, "gold": "bold", "warning": NOTICE}


def plain(text: str, style: str = "") -> Content:
    return Content.styled(printable(text), style) if style else Content(printable(text))


def cell(text: str, style: str = "", most: int = 40) -> Text:
    made = Text(printable(text[: 4 * most]).replace("\n", " "), style, no_wrap=True, end="")
    made.truncate(most, overflow="ellipsis")
    return made


def column_widths(headers: Sequence[str], rows: Sequence[Sequence[Text]]) -> list[int]:
    columns = zip((cell(each.removeprefix(">")) for each in headers), *rows, strict=True)
    return [max(each.cell_len for each in column) for column in columns]


def fill(table: DataTable[Text], headers: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    """A header that starts with > is that of a column of numbers. The cursor stays on its row."""
    cells = [[each if isinstance(each, Text) else cell(each) for each in row] for row in rows]
    at, scrolled = table.cursor_row, table.scroll_y
    table.clear(columns=True)
    for column, header in enumerate(headers):
        own = [cell(header.removeprefix(">"), most=200), *(row[column] for row in cells)]
        width = max(each.cell_len for each in own)
        for each in own if header.startswith(">") else ():
            each.pad_left(width - each.cell_len)
        table.add_column(own[0], width=width)
    table.add_rows(cells)
    table.move_cursor(row=at, scroll=False)
    table.scroll_y = scrolled


class Figures(DataTable[Text], can_focus=False):
    """A table that is as large as its rows, for a page that scrolls as a whole."""

    def __init__(self, *, name: str | None = None, show_header: bool = True) -> None:
        super().__init__(id=name, show_cursor=False, show_header=show_header)

    def show(self, headers: Sequence[str], rows: Sequence[Sequence[str | Text]]) -> None:
        fill(self, headers, rows)
        # Left to itself it finds its size only when idle, which costs a second layout and may come too late for one.
        self.styles.width = sum(column.width + 2 * self.cell_padding for column in self.columns.values())
        self.styles.height = len(rows) + self.show_header


def progress_bar(done: int, total: int, width: int) -> Text:
    full = width * done // total if total else 0
    return Text.assemble(("━" * full, GOOD if done == total else PEOPLE), ("─" * (width - full), FAINT))


def interval_bar(bar: Bar, width: int) -> Text:
    """People and models differ in shape as well as colour."""
    at, low, high = (round(share * (width - 1)) for share in (bar.at, bar.low, bar.high))
    low, high = min(low, at), max(high, at)
    drawn = "━" * (at - low) + ("●" if bar.is_human else "◆") + "━" * (high - at)
    return Text.assemble(
        ("·" * low, FAINT), (drawn, PEOPLE if bar.is_human else MODELS), ("·" * (width - high - 1), FAINT)
    )


def item_text(item: Shown, room: int, gap: str = "\n\n") -> Content:
    """With everyone's answers. Textual would break Chinese only at spaces, and would not indent."""
    indent = min(max((cell_len(each.who) for each in item.said), default=0), room // 3) + 2
    lines = []
    for each in item.said:
        who = cell(each.who, most=indent - 2)
        who.align("left", indent)
        text = ("\n" + " " * indent).join(_wrapped(each.text, room - indent))
        lines.append(plain(who.plain, "$text-muted") + plain(text, _MARKS[each.mark]))
    return plain("\n".join(_wrapped(item.text, room)) + gap) + Content("\n").join(lines)


def _wrapped(text: str, width: int) -> list[str]:
    lines = _typeset.wrapped([_typeset.Piece(printable(text))], max(width, 10))
    return ["".join(piece.text for piece in line) for line in lines]


def command_line(ran: Ran) -> Content:
    return (plain("✓ ", GOOD) if ran.worked else plain("✗ ", BAD)) + plain(ran.command, "bold")


def output_text(ran: Ran) -> Content:
    """An invitation's QR code is made of light squares, so it is drawn white on black."""
    lines = [
        plain(line, "#ffffff on #000000" if line.strip() and set(line) <= set(" █▀▄") else "")
        for line in ran.out.splitlines()
    ]
    return Content("\n").join([*lines, *(plain(line, "" if ran.worked else BAD) for line in ran.err.splitlines())])


def key_hints(keys: Iterable[tuple[str, str, str]]) -> Content:
    """Each is a key, what it does, and the action that a click on it runs."""
    return Content("  ").join(
        Content.from_markup(f"[@click={action}][b $text-accent]$key[/] $does[/]", key=key, does=does)
        for key, does, action in keys
    )
