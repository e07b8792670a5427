"""The widget that shows a screen's lines. One widget, redrawn in place, keeps a key press to a few milliseconds."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from rich.cells import cached_cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from annotator.core.text import printable
from annotator.tui.toolkit.typeset import CARET, Line, width_of

_KEPT_STRIPS = 256
_TEXT, _STYLE = attrgetter("text"), attrgetter("style")
_Runs = tuple[tuple[str, str], ...]


def _runs(line: Line) -> _Runs:
    """Each stretch of one style, with its text."""
    return tuple([(style, "".join(map(_TEXT, run))) for style, run in groupby(line, _STYLE)])


class Canvas(Widget):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {
        "title", "keys", "key", "strong", "faint", "accent", "right", "wrong", "warning", "alarm", "current",
        "blank", "filled", "mark-0", "mark-1", "selection", "caret", "reference", "emphasis", "code", "differs",
    }  # fmt: skip

    def __init__(self, draw: Callable[[int, int], list[Line]]) -> None:
        super().__init__()
        self._draw = draw
        self._lines: list[Line] = []
        self._runs: list[_Runs] = []
        self._drawn_at: tuple[int, int] | None = None
        self._palette: dict[str, Style] = {}
        # Most lines are as they were in the last frame, and a strip keeps its escape codes.
        self._strip = lru_cache(_KEPT_STRIPS)(self._new_strip)
        self.auto_links = False

    def redraw(self) -> None:
        self._drawn_at = None
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._palette.clear()
        self._strip.cache_clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's own would make each strip anew, to add borders and padding that a canvas does not have."""
        strips = self._strips()[crop.y : crop.bottom]
        for each in self.get_line_filters():  # such as that of NO_COLOR
            background = self.styles.background
            strips = [strip.apply_filter(each, background) for strip in strips]
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def render_line(self, y: int) -> Strip:
        return self._strips()[y]

    def _strips(self) -> list[Strip]:
        width, height = self.size
        if self._drawn_at != (width, height):
            self._drawn_at = width, height
            self._lines = self._draw(width, height)[:height]
            self._lines += [[]] * (height - len(self._lines))
            self._runs = list(map(_runs, self._lines))
            for row, line in enumerate(self._lines):
                if CARET in line:
                    self.app.cursor_position = Offset(width_of(line[: line.index(CARET)]), row)
        return [self._strip(runs, width) for runs in self._runs]

    def _new_strip(self, runs: _Runs, width: int) -> Strip:
        segments = [Segment(printable(text), self._style(names)) for names, text in runs]
        return Strip(segments).adjust_cell_length(width, self._style(""))

    def _style(self, names: str) -> Style:
        if names not in self._palette:
            style = self.rich_style
            for name in names.split():
                own, whole = self.get_component_rich_style(name, partial=True), self.get_component_rich_style(name)
                # The whole style has a translucent colour blended in; the partial one says what the class sets.
                style += own + Style(color=whole.color if own.color else None)
            self._palette[names] = style
        return self._palette[names]

    def target_at(self, x: int, y: int, *, nearest: bool = False) -> object:
        """With `nearest`, a point beside the text of a line means its closest offset."""
        line = self._lines[y] if 0 <= y < len(self._lines) else []
        edge, offset = 0, None
        for piece in line:
            edge += cached_cell_len(piece.text)
            offset = piece.target if isinstance(piece.target, int) else offset
            if x < edge and not nearest:
                return piece.target
            if x < edge and offset is not None:
                break
        return offset if nearest else None
