"""A screen for writing a note, a flag's comment or a short reply."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.app import ComposeResult

from annotator.tui.editor import Editor
from annotator.tui.keys import Key
from annotator.tui.page import Page
from annotator.tui.typeset import Line, Piece, prose


@dataclass(frozen=True)
class Prompt:
    """`save` may refuse, which leaves the text on screen. Where `multiline`, Enter does not save."""

    title: str
    about: str
    save: Callable[[str], object]
    text: str = ""
    subject: str = ""
    draft_key: str = ""
    multiline: bool = False
    then: Callable[[], object] | None = None


class Writing(Page):
    def __init__(self, prompt: Prompt) -> None:
        super().__init__()
        self._prompt = prompt
        self._editor = Editor(self)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self._editor

    def on_mount(self) -> None:
        self._editor.start(self._prompt.text, self._prompt.draft_key)
        self.set_focus(self._editor)

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self._prompt.title, "strong")], []

    def body(self, width: int, height: int) -> list[Line]:
        lines = prose(self._prompt.subject, width)[:3] if self._prompt.subject else []
        lines += prose(self._prompt.about, width, "faint")
        self._editor.place(len(lines), width, min(height - len(lines), 14 if self._prompt.multiline else 5))
        return lines

    def own_keys(self) -> list[Key]:
        saving = "ctrl+s,f2" if self._prompt.multiline else "enter,ctrl+s"
        return [Key(saving, "save", self._save), Key("escape", "close", self._leave)]

    def _save(self) -> None:
        self._prompt.save(self._editor.text)
        self._editor.drop_draft()
        self.close()
        if self._prompt.then:
            self._prompt.then()

    def _leave(self) -> None:
        self._editor.keep_draft()
        self.close()
        if self._prompt.draft_key and self._editor.text != self._prompt.text and isinstance(self.app.screen, Page):
            self.app.screen.message = Piece(self.say("draft_kept"), "warning")
