"""Typing an answer, with whatever input method the annotator uses."""

from textual.widget import Widget

from annotator.kinds import Kind
from annotator.records import Gold, Response
from annotator.tui.editor import Editor
from annotator.tui.inputs.base import AnswerInput, Submit
from annotator.tui.itemview import ItemView
from annotator.tui.keys import Key
from annotator.tui.page import Page
from annotator.tui.typeset import Line


class TextInput(AnswerInput):
    box_height = 6

    def __init__(self, kind: Kind, page: Page, submit: Submit) -> None:
        super().__init__(kind, page, submit)
        self.editor = Editor()
        self._height = self.box_height

    def widgets(self) -> list[Widget]:
        return [self.editor]

    def show(self, view: ItemView, earlier: Response | None, draft: Response | None = None) -> None:
        super().show(view, earlier, draft)
        start = draft or earlier
        self.editor.start(start.value or "" if start else "")
        self.page.editor = self.editor
        self.editor.visible = True
        self.page.set_focus(self.editor)

    def reveal(self, answer: Response, gold: Gold) -> None:
        super().reveal(answer, gold)
        self.page.editor = None
        self.page.set_focus(None)
        self.editor.visible = False

    def current(self) -> Response | None:
        return Response(self.editor.text) if self.editor.text.strip() else None

    def send(self) -> None:
        if response := self.current():
            self.submit(response)
        else:
            self.page.not_taken("nothing_to_submit")

    def keys(self) -> list[Key]:
        return [Key("enter", "submit", self.send)]

    def lines(self, width: int, height: int) -> list[Line]:
        self._height = max(min(self.box_height, height), 1)
        return [] if self.gold is not None else [[]] * self._height

    def placed(self, row: int, width: int) -> None:
        self.page.place_editor(row, width, self._height)


make = TextInput
