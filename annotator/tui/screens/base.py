"""What the annotator's screens share."""

from typing import Generic, TypeVar

from annotator.core.spec import Task
from annotator.i18n.texts import Texts
from annotator.labelling.flow import Flow
from annotator.labelling.views import Note, View
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.typeset import Line, Piece, wrapped

POLL_SECONDS = 1.0
Shown = TypeVar("Shown", bound=View)


class FlowPage(Page, Generic[Shown]):
    """Draws a view, and passes keys on to the flow."""

    def __init__(self, flow: Flow, view: Shown) -> None:
        super().__init__()
        self.flow, self.view = flow, view

    def follow(self, view: Shown) -> None:
        """A newer view of the same page."""
        self.view = view


def titled(say: Texts, task: Task, part: str) -> Line:
    return [Piece(say.wording(task.title) or task.name, "strong"), Piece(f"  {part}")]


def note_lines(notes: list[Note], width: int, indent: str = "") -> list[Line]:
    return [
        line
        for note in notes
        for line in wrapped([Piece(note.text)], width, [Piece(f"{indent}{note.author}: ", "accent")])
    ]
