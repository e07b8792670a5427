"""The text box for notes and typed answers."""

from textual import events
from textual.binding import Binding
from textual.widgets import TextArea

from annotator.core.text import printable

_EDITING = {binding.key: binding.action for binding in Binding.make_bindings(TextArea.BINDINGS)}
_BORDERED_FROM = 3


class Editor(TextArea):
    """Its page hands it keys directly. Through Textual's queues, Backspace would run after the keys behind it."""

    def __init__(self) -> None:
        super().__init__(highlight_cursor_line=False)
        self.cursor_blink = False
        self._placed: tuple[int, int, int, int] | None = None

    def start(self, text: str) -> None:
        self.text = printable(text)
        self.move_cursor(self.document.end)

    def place(self, column: int, row: int, width: int, height: int) -> None:
        if self._placed != (column, row, width, height):
            self._placed = column, row, width, height
            self.call_later(self.set_class, height < _BORDERED_FROM, "bare")
            self.call_later(self.set_styles, offset=(column, row), width=width, height=height)

    async def take_key(self, event: events.Key) -> None:
        if event.key in _EDITING:
            await self.run_action(_EDITING[event.key])
        else:
            await self._on_key(event)

    def take_paste(self, text: str) -> None:
        result = self.replace(printable(text.replace("\r\n", "\n").replace("\r", "\n")), *self.selection)
        self.move_cursor(result.end_location)
