"""One annotator's whole way through a study. A front end draws `view`, and passes their actions back."""

from contextlib import suppress

from annotator.core.errors import UserError
from annotator.labelling import summaries
from annotator.labelling.clock import Clock
from annotator.labelling.drafts import Text
from annotator.labelling.item_actions import ItemActions
from annotator.labelling.refusals import Refused
from annotator.labelling.seen import Seen
from annotator.labelling.step_actions import StepActions
from annotator.labelling.views import (
    Composing,
    ConsentView,
    DiscussionView,
    GuidelinesView,
    HomeView,
    ItemView,
    UnsentView,
)
from annotator.labelling.worklist import BACKGROUND, Worklist


class Flow(ItemActions, StepActions):
    """`place` goes up whenever the view is of another page, and not just a newer view of the same one.

    An action that the protocol or the present view does not allow raises `Refused`.
    """

    def __init__(
        self, worklist: Worklist, task: str | None = None, seen: Seen | None = None, clock: Clock | None = None
    ) -> None:
        super().__init__(worklist, seen or Seen(), clock or Clock())
        self._first_task = task
        if worklist.needs_consent():
            self._show(ConsentView(text=worklist.setup.protocol.consent, questions=list(BACKGROUND), agreed=False))
        else:
            self._resume()

    def refresh(self) -> None:
        """Take in what has happened elsewhere, or in a text that was written beside the view."""
        match self.view:
            case HomeView():
                self.view = summaries.home(self.worklist, self._task, self.view.handed_in)
            case DiscussionView():
                self.view = self.discussion(self.view)
            case ItemView():
                self._answering.reread_flag()
                self.view = self._answering.view()
            case UnsentView():
                self._refresh_drafts()

    def book_time(self) -> None:
        """Put the time that no answer has claimed on the timesheet. Call it now and then, and at the end."""
        if not isinstance(self.view, ItemView):
            self.clock.set_aside()
        if self.clock.other >= 1:
            with suppress(UserError):
                self.worklist.record_time(self._task, self.clock.other)
                self.clock.other = 0.0

    def close(self) -> None:
        self.clock.set_aside()
        self.book_time()

    # Consent, and the way into a task

    def agree(self) -> None:
        view = self._on(ConsentView)
        self.seen.require_meant()
        self.view = ConsentView(text=view.text, questions=view.questions, agreed=True)

    def give_background(self, answers: dict[str, str]) -> None:
        if not self._on(ConsentView).agreed:
            raise Refused("no_consent")
        self.worklist.give_consent(answers)
        self._resume()

    def _resume(self) -> None:
        if name := self._first_task or self.worklist.recall("task"):
            self.open_task(name)
        else:
            self.go_home()

    def start(self) -> None:
        view = self._on(GuidelinesView)
        if view.before is not None:
            self.seen.require_meant()
        self.keep(f"read:{self._task}", "yes")
        self.worklist.note_guidelines_read(view.task)
        self._carry_on()

    # Notes and flags

    def begin_text(self, sort: Text, item: str) -> Composing:
        if sort == "note":
            self._work.discussion.begin_note(item)
        return self._work.composing(sort, item)

    def keep_text(self, sort: Text, item: str, text: str | None) -> None:
        """None throws the draft away."""
        self._work.keep_text(sort, item, text)

    def send_text(self, sort: Text, item: str, text: str) -> None:
        self._work.send_text(sort, item, text)

    def open_first_draft(self) -> Composing | None:
        """An answer's item becomes the view. A note or a flag is returned, to be written beside it."""
        self._on(UnsentView)
        self.seen.require_meant()
        sort, item, _ = self._asking.drafts[0]
        if sort != "answer":
            return self.begin_text(sort, item)
        self._work.go_to(self._work.position_of(item))
        self._carry_on()
        return None
