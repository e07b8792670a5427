"""What the screens of one task share."""

from typing import TYPE_CHECKING, cast

from annotator.labelling.worklist import Assignment
from annotator.spec import worded
from annotator.tui.page import Page
from annotator.tui.typeset import Line, Piece

if TYPE_CHECKING:
    from annotator.tui.app import AnnotatorApp

POLL_SECONDS = 1.0


class WorkPage(Page):
    @property
    def desk(self) -> "AnnotatorApp":
        return cast("AnnotatorApp", self.app)

    def title_of(self, work: Assignment) -> str:
        return worded(work.spec.title, self.say.language) or work.name

    def waiting_text(self, names: list[str]) -> str:
        if self.desk.worklist.setup.owner is not None:
            return self.say("waiting_for_opening")  # what a packet knows of the others is out of date
        if names == [self.desk.worklist.name]:
            return self.say("group_waits")
        joined = (", " if self.say.language == "en" else "、").join(names)
        return self.say("waiting_for", names=joined) if names else self.say("waiting_for_opening")


class TaskPage(WorkPage):
    def __init__(self, work: Assignment) -> None:
        super().__init__()
        self.work = work

    @property
    def gold_lead(self) -> str:
        return self.say("gold_is" if self.work.kind.votes else "reference_is")

    def titled(self, part: str) -> Line:
        return [Piece(self.title_of(self.work), "strong"), Piece(f"  {self.say(part)}")]
