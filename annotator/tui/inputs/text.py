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
        self.editor = Editor(page)
        self.editor.accepts = lambda: self.gold is None and page.shell.guard.painted

    def widgets(self) -> list[Widget]:
        return [self.editor]

    def show(self, view: ItemView, earlier: Response | None) -> None:
        super().show(view, earlier)
        self.editor.start(earlier.value or "" if earlier else "", f"draft:{view.item.id}")
        self.editor.visible = True
        self.page.set_focus(self.editor)

    def reveal(self, answer: Response, gold: Gold) -> None:
        super().reveal(answer, gold)
        self.page.set_focus(None)
        self.editor.visible = False

    def send(self) -> None:
        if self.editor.text.strip():
            self.editor.keep_draft()  # now, as storing the answer clears it
            self.submit(Response(self.editor.text))

    def keys(self) -> list[Key]:
        return [Key("enter", "submit", self.send)]

    def lines(self, width: int, height: int) -> list[Line]:
        return [] if self.gold is not None else [[]] * self.box_height

    def placed(self, row: int, width: int) -> None:
        self.editor.place(row, width, self.box_height)


make = TextInput
