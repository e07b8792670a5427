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

    def show(self, question: Question) -> None:
        self.question, self.feedback = question, None

    def reveal(self, feedback: Feedback) -> None:
        """The input takes no keys until the next item."""
        self.question, self.feedback = self.question._replace(said=feedback.said), feedback

    def current(self) -> Entry | None:
        """What has been typed or selected, for inputs in which an answer is made before it is sent."""
        return None

    def require_meant(self) -> None:
        """Asked first: a second Enter falls on the next item, where it must not look like a failed save."""
        self.page.shell.seen.require_meant()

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
