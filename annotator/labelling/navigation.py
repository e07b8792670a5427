"""Which view an annotator has, and which comes next."""

from contextlib import suppress
from typing import NamedTuple, TypeVar

from annotator.core.errors import UserError
from annotator.labelling import summaries
from annotator.labelling.answering import Answering
from annotator.labelling.assignment import Assignment
from annotator.labelling.clock import Clock
from annotator.labelling.drafts import Draft
from annotator.labelling.refusals import Refused
from annotator.labelling.seen import Seen
from annotator.labelling.views import ConfirmView, DiscussionView, GuidelinesView, Step, UnsentView, View
from annotator.labelling.worklist import Worklist

_View = TypeVar("_View", bound=View)


class Asking(NamedTuple):
    """The step that a question leads to, and the drafts that it is about. No step is the start of validation."""

    step: Step | None
    drafts: list[Draft]


class Navigation:
    """The part of `Flow` that all its actions share."""

    _answering: Answering
    _asking: Asking

    def __init__(self, worklist: Worklist, seen: Seen, clock: Clock) -> None:
        self.worklist, self.seen, self.clock = worklist, seen, clock
        self.view, self.place = View(), 0
        self._task = ""
        self._opened: Assignment | None = None
        self._looked_over = 0  # the mark of the answers that the overview showed
        self._is_out_of_turn = False  # on an item that was returned to, past whatever else was due

    @property
    def _work(self) -> Assignment:
        if self._opened is None:
            raise Refused("wrong_stage")
        return self._opened

    def _on(self, wanted: type[_View]) -> _View:
        if not isinstance(self.view, wanted):
            raise Refused("wrong_stage")
        return self.view

    def _require_consent(self) -> None:
        if self.worklist.needs_consent():
            raise Refused("no_consent")

    def keep(self, key: str, value: str) -> None:
        """A setting or a place, which must never stand in the way of the work."""
        with suppress(UserError):
            self.worklist.remember(key, value)

    def _show(self, view: View) -> None:
        self.place += 1
        self._show_in_place(view)

    def _show_in_place(self, view: View) -> None:
        """Something new to read, on the same page."""
        self.view = view
        self.seen.hide()
        self.clock.set_aside()

    def go_home(self) -> None:
        self._show_home("")

    def _show_home(self, handed_in: str) -> None:
        self._require_consent()
        self.keep("task", "")
        self._show(summaries.home(self.worklist, self._task, handed_in))

    def open_task(self, name: str) -> None:
        """Through the guidelines the first time, and afterwards to where they left off."""
        self._require_consent()
        work = self._opened = self.worklist.task(name)
        self._task = work.name
        self.keep("task", work.name)
        if self.worklist.recall(f"read:{work.name}") or work.count("training").done or work.stage() == "done":
            self._carry_on()
        else:
            self._show(self.guidelines())

    def guidelines(self, task: str = "") -> GuidelinesView:
        """To be shown beside the view, at any time."""
        self._require_consent()
        return summaries.guidelines(self.worklist, self.worklist.task(task) if task else self._work)

    def discussion(self, earlier: DiscussionView | None = None) -> DiscussionView:
        """In validation it can be shown beside the view."""
        mark = self._work.discussion.colleagues_mark()
        view = summaries.discussion(self.worklist, self._work, earlier)
        self.keep(f"seen:{self._task}", mark)
        return view

    def _carry_on(self) -> None:
        work = self._opened = self.worklist.task(self._work.name)
        stage, self._is_out_of_turn = work.stage(), False
        if stage == "barred":
            self.go_home()
        elif stage != "done" and (before := self.worklist.guidelines_as_last_read(work.spec)) is not None:
            self._show(summaries.guidelines(self.worklist, work, before))
        elif stage in ("discussion", "waiting") or (stage == "validation" and self._has_unread_notes()):
            self._show(self.discussion())
        elif stage == "validation" and (notes := [each for each in work.unsent() if each.sort == "note"]):
            self._ask(Asking(None, notes))
        elif stage != "done" and (position := work.position(stage)) is not None:
            self._answering = Answering(work, stage, position)
            self._show(self._answering.view())
        else:
            self._show_overview(None)

    def _has_unread_notes(self) -> bool:
        """A latecomer, or someone whose packet has just brought them, reads the notes before starting."""
        if isinstance(self.view, DiscussionView | UnsentView) or self._work.count("validation").done:
            return False
        return self._work.discussion.colleagues_mark() not in ("", self.worklist.recall(f"seen:{self._task}"))

    def _show_overview(self, position: int | None) -> None:
        self._looked_over = self._work.answers_mark()
        self._show(summaries.overview(self._work, position))

    def _ask(self, asking: Asking, *, giving_up: bool = False) -> None:
        """First about the drafts, and then about the step itself."""
        self._asking, work = asking, self._work
        if asking.drafts and not giving_up:
            drafts = [work.composing(each.sort, each.item) for each in asking.drafts]
            self._show(UnsentView(task=work.spec, drafts=drafts))
        elif asking.step:
            self._show(ConfirmView(task=work.spec, step=asking.step))
        else:
            work.discard(asking.drafts)
            self._carry_on()
