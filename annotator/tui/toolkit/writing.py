"""A screen for writing a note, a flag's comment or a short reply."""

from textual.app import ComposeResult

from annotator.tui.toolkit.editor import Editor
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.prompt import Prompt
from annotator.tui.toolkit.typeset import Line, Piece, prose

_LEAST_BOX_HEIGHT = 3


class Writing(Page):
    editor: Editor

    def __init__(self, prompt: Prompt) -> None:
        super().__init__()
        self._prompt = prompt
        self._saved = False
        self.editor = Editor()

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.editor

    def on_mount(self) -> None:
        self.editor.start(self._prompt.text if self._prompt.draft is None else self._prompt.draft)
        self.set_focus(self.editor)

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self._prompt.title, "strong")], []

    def body(self, width: int, height: int) -> list[Line]:
        lines = prose(self._prompt.subject, width)[:3] if self._prompt.subject else []
        lines = (lines + prose(self._prompt.about, width, "faint"))[: max(height - _LEAST_BOX_HEIGHT, 0)]
        self.place_editor(len(lines), width, min(height - len(lines), 14 if self._prompt.multiline else 5))
        return lines

    def own_keys(self) -> list[Key]:
        saving = "ctrl+s,f2" if self._prompt.multiline else "enter,ctrl+s"
        return [Key(saving, "save", self._save), Key("escape", "close", self._leave)]

    def keep_draft(self) -> None:
        if self._prompt.keep_draft and not self._saved:
            self._prompt.keep_draft(self.editor.text)

    def close(self) -> None:
        super().close()
        if self._prompt.closed:
            self._prompt.closed()

    def _save(self) -> None:
        self._prompt.save(self.editor.text)
        self._saved = True
        self.close()
        if self._prompt.then:
            self._prompt.then()

    def _leave(self) -> None:
        changed = self.editor.text.strip() != self._prompt.text.strip()
        if self._prompt.keep_draft:
            self._prompt.keep_draft(self.editor.text if changed else None)
        self._saved = True
        self.close()
        if self._prompt.keep_draft and changed and isinstance(self.app.screen, Page):
            self.app.screen.message = Piece(self.say("draft_kept"), "warning")
