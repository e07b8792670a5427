"""What a screen asks of an input."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from textual.widget import Widget

from annotator.core.records import Item
from annotator.core.spec import Label
from annotator.kinds.inputs import Entry, Input
from annotator.labelling.assist import Assist
from annotator.labelling.views import Feedback
from annotator.tui.item_layout import ItemLayout
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.typeset import Line

Submit = Callable[[Entry], None]


class Question(NamedTuple):
    """`said` is the answer so far, and `entry` what the input starts with. `examples` go by label."""

    layout: ItemLayout
    input: Input
    assist: Assist
    said: Label | None = None
    entry: Entry | None = None
    examples: Mapping[str, Sequence[Item]] = {}


class AnswerInput(ABC):
    """It lives as long as its screen, and is shown one item after another."""

    question: Question

    def __init__(self, page: Page, submit: Submit) -> None:
        self.page, self.submit = page, submit
        self.feedback: Feedback | None = None
        self.spare_lines = 0  # how many more than it needs the screen can give it
        self._as_shown: tuple[int, Entry | None] = -1, None  # a showing, and what the input held as it began

    def show(self, question: Question) -> None:
        self.question, self.feedback = question, None

    def reveal(self, feedback: Feedback) -> None:
        """The input takes no keys until the next item."""
        self.question, self.feedback = self.question._replace(said=feedback.said), feedback

    def current(self) -> Entry | None:
        """What has been typed or selected, for inputs in which an answer is made before it is sent."""
        return None

    def before_input(self) -> None:
        if self._as_shown[0] != (showing := self.page.shell.seen.showing):
            self._as_shown = showing, self.current()

    def require_meant(self) -> None:
        """Asked first: a second Enter falls on the next item, where it must not look like a failed save.

        What was entered ahead of the item goes with its Enter, or it would become the start of the real answer.
        """
        seen, (showing, entry) = self.page.shell.seen, self._as_shown
        if seen.objection() == "unseen" and showing == seen.showing and self.current() != entry:
            self.show(self.question._replace(entry=entry))
            self.page.keep_draft_soon()
        seen.require_meant()

    def send(self) -> None:
        self.require_meant()
        if (entry := self.current()) is None:
            self.page.not_taken("nothing_to_submit")
        else:
            self.submit(entry)

    @abstractmethod
    def lines(self, width: int, height: int) -> list[Line]:
        """`height` is the most that it may take."""

    @abstractmethod
    def keys(self) -> list[Key]: ...

    def widgets(self) -> list[Widget]:
        return []

    def placed(self, row: int, width: int) -> None:  # noqa: B027
        """Its lines start on this row of the body."""

    def typed(self, text: str) -> bool:
        """Whether the text had a use."""
        return False

    def pointed(self, offset: int, *, dragging: bool) -> None:  # noqa: B027
        pass
