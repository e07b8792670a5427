"""What a screen asks of a way of answering."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from textual.widget import Widget

from annotator.kinds import Kind
from annotator.records import Gold, Response
from annotator.tui.itemview import ItemView
from annotator.tui.keys import Key
from annotator.tui.page import Page
from annotator.tui.typeset import Line

Submit = Callable[[Response], None]


class AnswerInput(ABC):
    """It lives as long as its screen, and is shown one item after another."""

    view: ItemView

    def __init__(self, kind: Kind, page: Page, submit: Submit) -> None:
        self.kind, self.page, self.submit = kind, page, submit
        self.earlier: Response | None = None
        self.gold: Gold | None = None
        self.spare_lines = 0  # how many more than it needs the screen can give it

    def show(self, view: ItemView, earlier: Response | None, draft: Response | None = None) -> None:
        self.view, self.earlier, self.gold = view, earlier, None

    def current(self) -> Response | None:
        """What has been typed or selected, for inputs in which an answer is made before it is sent."""
        return None

    def reveal(self, answer: Response, gold: Gold) -> None:
        """Training's feedback. The input takes no keys until the next item."""
        self.earlier, self.gold = answer, gold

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
