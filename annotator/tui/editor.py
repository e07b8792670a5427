"""The text box for notes and typed answers."""

from collections.abc import Callable

from textual import events
from textual.binding import Binding
from textual.widgets import TextArea

from annotator.text import printable
from annotator.tui.page import Page

_DRAFT_DELAY_SECONDS = 0.3
_EDITING = {binding.key: binding.action for binding in Binding.make_bindings(TextArea.BINDINGS)}


class Editor(TextArea):
    """Offers each control key to its page first, and keeps a draft as the annotator types."""

    def __init__(self, page: Page) -> None:
        super().__init__(highlight_cursor_line=False)
        self.cursor_blink = False
        self._page = page
        self._draft_key = ""
        self._saved = ""
        self._placed: tuple[int, int, int] | None = None
        self.accepts: Callable[[], bool] = lambda: True

    def start(self, text: str, draft_key: str) -> None:
        """Show `text`, or the draft that was left under this key."""
        self.keep_draft()
        self._draft_key = draft_key
        self.text = self._saved = printable(self._page.shell.kept(draft_key) or text)
        self.move_cursor(self.document.end)

    def keep_draft(self) -> None:
        if self._draft_key and self.text != self._saved:
            self._saved = self.text
            self._page.shell.keep(self._draft_key, self.text)

    def drop_draft(self) -> None:
        self._page.shell.keep(self._draft_key, "")
        self._saved = self.text

    def place(self, row: int, width: int, height: int) -> None:
        """Over the lines that the page's body left empty for it."""
        if self._placed != (row, width + self._page.margin, height):
            self._placed = row, width + self._page.margin, height
            self.call_later(self.set_styles, offset=(self._page.margin, row + 2), width=width, height=height)

    async def _on_key(self, event: events.Key) -> None:
        if event.is_printable:
            self._page.shell.guard.note(event.key, event.time)
        taken = not self._page.is_active or (not self.accepts() if event.is_printable else self._page.press(event))
        if not taken and event.key in _EDITING:
            # Here and now: as a binding, Backspace would run after the characters that were typed behind it.
            await self.run_action(_EDITING[event.key])
            taken = True
        if taken:
            event.prevent_default()
            event.stop()

    async def _on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))

    def on_text_area_changed(self) -> None:
        self._page.canvas.redraw()
        self.set_timer(_DRAFT_DELAY_SECONDS, self.keep_draft)

    def on_unmount(self) -> None:
        self.keep_draft()
