"""Showing more lines or rows than there is room for."""

from collections.abc import Callable
from functools import partial

from annotator.i18n.texts import Texts
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.typeset import Line, Piece, padded, restyled, spread, width_of


class Window:
    """A view of long text, whose last line says how much more there is."""

    def __init__(self) -> None:
        self.top = 0
        self.overflows = False
        self._page = 1

    def scroll(self, lines: int) -> None:
        self.top = max(self.top + lines, 0)

    def turn(self, pages: int) -> None:
        self.scroll(pages * self._page)

    def keys(self, *, arrows: bool = True) -> list[Key]:
        paging = [
            Key("pageup", "scroll", partial(self.turn, -1), in_footer=False),
            Key("pagedown", "scroll", partial(self.turn, 1), in_footer=False),
        ]
        by_line = [Key("up", "", partial(self.scroll, -1)), Key("down", "", partial(self.scroll, 1))]
        return paging + by_line if arrows else paging

    def show(self, lines: list[Line], width: int, height: int, say: Texts, reveal: int | None = None) -> list[Line]:
        self.overflows = len(lines) > height
        if not self.overflows:
            self.top = 0
            return lines
        room = max(height - 1, 1)
        self._page = max(room - 1, 1)
        if reveal is not None:
            margin = int(room > 4)
            self.top = min(max(self.top, reveal + margin - room + 1), reveal - margin)
        self.top = max(min(self.top, len(lines) - room), 0)
        below = len(lines) - room - self.top
        up = [Piece(say("more_above", count=self.top), "faint", partial(self.turn, -1))] if self.top else []
        down = [Piece(say("more_below", count=below), "warning", partial(self.turn, 1))] if below else []
        if width_of(down) > width * 2 // 3 or width_of(up + down) >= width:
            up = [each._replace(text="▲ PgUp") for each in up]
            down = [each._replace(text="▼ PgDn") for each in down]
        return [*lines[self.top : self.top + room], spread(up, down, width)]


class Menu:
    """A list with a current row. Only the rows in view are asked for, so its length costs nothing."""

    def __init__(self, count: int, choose: Callable[[int], object], current: int = 0) -> None:
        self.count, self.current = count, current
        self._choose = choose
        self._top = 0
        self._page = 1

    def move(self, rows: int) -> None:
        self.current = max(min(self.current + rows, self.count - 1), 0)

    def choose(self, index: int | None = None) -> None:
        self.current = self.current if index is None else index
        if self.current < self.count:
            self._choose(self.current)

    def keys(self) -> list[Key]:
        return [
            Key("up", "move", partial(self.move, -1)),
            Key("down", "move", partial(self.move, 1)),
            Key("enter", "open", self.choose),
            Key("pageup", "", partial(self.move, -self._page)),
            Key("pagedown", "", partial(self.move, self._page)),
            Key("home", "", partial(self.move, -self.count)),
            Key("end", "", partial(self.move, self.count)),
        ]

    def show(self, row: Callable[[int, int], list[Line]], width: int, height: int) -> list[Line]:
        """`row` gives the lines of a row, from its index and a width."""
        room = max(height - 1, 1)
        self._top = max(min(self._top, self.current), self.current - room + 1)
        rows = {index: row(index, width - 2)[:room] for index in range(self._top, min(self._top + room, self.count))}
        while sum(len(rows[index]) for index in range(self._top, min(self.current + 1, self.count))) > room:
            self._top += 1
        lines: list[Line] = []
        last = self._top
        for last in range(self._top, self._top + len(rows)):
            if last not in rows or len(lines) + len(rows[last]) > room:
                break
            for number, line in enumerate(rows[last]):
                chosen = last == self.current and number == 0
                marked = padded([Piece("▶ " if chosen else "  ", "key"), *line], width)
                lines.append(restyled(marked, "current" if chosen else "", partial(self.choose, last)))
        else:
            last += 1
        self._page = max(last - self._top - 1, 1)
        above, below = [Piece(f"▲ {self._top}", "faint")], [Piece(f"▼ {self.count - last}", "warning")]
        return [*lines, spread(above if self._top else [], below if last < self.count else [], width)]
