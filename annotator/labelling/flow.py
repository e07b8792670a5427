"""One annotator's whole way through a study. A front end draws `view`, and passes their actions back."""

from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar

from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.records import Item, Phase
from annotator.kinds.inputs import Entry
from annotator.labelling import summaries
from annotator.labelling.answering import Answering
from annotator.labelling.assignment import Assignment
from annotator.labelling.assist import Assist
from annotator.labelling.clock import Clock
from annotator.labelling.drafts import Draft
from annotator.labelling.refusals import Refused
from annotator.labelling.seen import Seen
from annotator.labelling.views import (
    Card,
    Composing,
    ConfirmView,
    ConsentView,
    DiscussionView,
    GuidelinesView,
    HomeView,
    ItemView,
    Output,
    OverviewView,
    Step,
    UnsentView,
    View,
)
from annotator.labelling.worklist import BACKGROUND, Worklist

_View = TypeVar("_View", bound=View)
Text = Literal["note", "flag"]


class _Asking(NamedTuple):
    """The step that a question leads to, and the drafts that it is about. No step is the start of validation."""

    step: Step | None
    drafts: list[Draft]


class Flow:
    """`place` goes up whenever the view is of another page, and not just a newer view of the same one.

    An action that the protocol or the present view does not allow raises `Refused`.
    """

    view: View
    _answering: Answering
    _asking: _Asking

    def __init__(
        self, worklist: Worklist, task: str | None = None, seen: Seen | None = None, clock: Clock | None = None
    ) -> None:
        self.worklist, self.seen, self.clock = worklist, seen or Seen(), clock or Clock()
        self.place = 0
        self._first_task, self._task = task, ""
        self._opened: Assignment | None = None
        self._looked_over = 0
        if worklist.needs_consent():
            self._show(ConsentView(text=worklist.setup.protocol.consent, questions=list(BACKGROUND), agreed=False))
        else:
            self._resume()

    @property
    def _work(self) -> Assignment:
        if self._opened is None:
            raise Refused("wrong_stage")
        return self._opened

    def _show(self, view: View) -> None:
        self.view = view
        self.place += 1
        self.seen.hide()
        self.clock.set_aside()

    def _on(self, wanted: type[_View]) -> _View:
        if not isinstance(self.view, wanted):
            raise Refused("wrong_stage")
        return self.view

    def _require_meant(self, *, must_read: bool = True) -> None:
        if objection := self.seen.objection(must_read=must_read):
            raise Refused(objection)

    def keep(self, key: str, value: str) -> None:
        """A setting or a place, which must never stand in the way of the work."""
        with suppress(UserError):
            self.worklist.remember(key, value)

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
        self._require_meant()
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

    def _require_consent(self) -> None:
        if self.worklist.needs_consent():
            raise Refused("no_consent")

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

    def start(self) -> None:
        view = self._on(GuidelinesView)
        if view.before is not None:
            self._require_meant()
        self.keep(f"read:{self._task}", "yes")
        self.worklist.note_guidelines_read(view.task)
        self._carry_on()

    def examples(self) -> dict[str, list[Item]]:
        return self._work.examples()

    def _is_amended(self) -> bool:
        """Whether the study has changed since the task was opened."""
        with suppress(UserError):
            return self.worklist.task(self._task) is not self._opened
        return False

    def _carry_on(self) -> None:
        work = self._opened = self.worklist.task(self._work.name)
        stage = work.stage()
        if stage == "barred":
            self.go_home()
        elif stage != "done" and (before := self.worklist.guidelines_as_last_read(work.spec)) is not None:
            self._show(summaries.guidelines(self.worklist, work, before))
        elif stage in ("discussion", "waiting") or (stage == "validation" and self._has_unread_notes()):
            self._show(self.discussion())
        elif stage == "validation" and (notes := [each for each in work.unsent() if each.sort == "note"]):
            self._ask(_Asking(None, notes))
        elif stage != "done" and (position := work.position(stage)) is not None:
            self._answering = Answering(work, stage, position)
            self._show(self._answering.view())
        else:
            self._show_overview(None)

    def _has_unread_notes(self) -> bool:
        """A latecomer, or someone whose packet has just brought them, reads the notes before starting."""
        if isinstance(getattr(self, "view", None), DiscussionView | UnsentView) or self._work.count("validation").done:
            return False
        return self._work.discussion.colleagues_mark() not in ("", self.worklist.recall(f"seen:{self._task}"))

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
                still = {(each.sort, each.item): each for each in self._work.unsent()}
                drafts = [
                    still[each.sort, each.item] for each in self._asking.drafts if (each.sort, each.item) in still
                ]
                if drafts != self._asking.drafts:
                    self._ask(self._asking._replace(drafts=drafts))

    # Items

    @property
    def assist(self) -> Assist:
        self._on(ItemView)
        return self._answering.assist

    def answer(self, item: str, entry: Entry | None) -> None:
        """`item` is the id of the one that it was given for. None abstains."""
        view = self._on(ItemView)
        if view.card.item.id != item:
            raise Refused("other_item")
        if view.feedback:
            raise Refused("enter_to_go_on")
        self._require_meant()
        if view.calibrating and self._work.position("training") != view.card.position:
            self._carry_on()  # with no feedback to show, another window's answer leaves nothing to do here
            raise Refused("answered_elsewhere")
        try:
            goes_on = self._answering.answer(entry, self.clock.active)
        finally:
            self.view = self._answering.view()
        self.clock.claim()
        self._moved(goes_on)

    def go_on(self) -> None:
        """From training's feedback."""
        if not self._on(ItemView).feedback:
            raise Refused("unanswered")
        self._require_meant(must_read=False)
        self._moved(self._answering.go_on())

    def return_to_feedback(self, item: str) -> None:
        """If this is the training item that they answered last, for a front end that was cut off while showing it."""
        work = self._work
        phase: Phase = "retry" if work.count("retry").done else "training"
        position = -1 if work.calibrates else work.count(phase).done - 1
        if position >= 0 and not work.count("validation").done and work.card(phase, position).item.id == item:
            self._answering = Answering(work, phase, position)
            self._answering.catch_up()
            self._show(self._answering.view())

    def go_to(self, position: int) -> None:
        """In validation, from an item or the overview."""
        if isinstance(self.view, OverviewView):
            if self._work.card("validation", position).final and self.view.handed_in:
                raise Refused("final")
            self._work.go_to(position)
            self._carry_on()
        else:
            self._on(ItemView)
            self._answering.go_to(position)
            self._moved(to_an_item=True)

    def _moved(self, to_an_item: bool) -> None:
        if to_an_item and (self._answering.feedback or not self._is_amended()):
            self.view = self._answering.view()
            self.seen.hide()
            self.clock.set_aside()
        else:
            self._carry_on()

    def keep_draft(self, item: str, entry: Entry | None) -> None:
        """What the input holds. A front end calls this as it changes, and before any move."""
        if isinstance(self.view, ItemView) and self.view.card.item.id == item:
            self._answering.keep_draft(entry)
            self.view = self._answering.view()

    def switch_aids(self) -> None:
        self._on(ItemView)
        self._answering.switch_aids()
        self.view = self._answering.view()

    def switch_differences(self) -> None:
        self._on(ItemView)
        self._answering.switch_differences()
        self.view = self._answering.view()

    def next_outputs(self) -> tuple[Item, list[Output]]:
        """Long ones are slow to prepare, so a front end may ask for them while this item is being read."""
        self._on(ItemView)
        return self._answering.next_outputs()

    # Notes and flags

    def discussion(self, earlier: DiscussionView | None = None) -> DiscussionView:
        """In validation it can be shown beside the view."""
        mark = self._work.discussion.colleagues_mark()
        view = summaries.discussion(self.worklist, self._work, earlier)
        self.keep(f"seen:{self._task}", mark)
        return view

    def begin_text(self, sort: Text, item: str) -> Composing:
        if sort == "note":
            self._work.discussion.begin_note(item)
        return self._work.composing(sort, item)

    def keep_text(self, sort: Text, item: str, text: str | None) -> None:
        """None throws the draft away."""
        if sort == "note":
            self._work.discussion.keep_note(item, text)
        else:
            self._work.drafts.keep(sort, item, text)

    def send_text(self, sort: Text, item: str, text: str) -> None:
        if sort == "note":
            self._work.discussion.write_note(item, text)
        else:
            self._work.flag(item, text)

    # Saying ready, and handing in

    def leave_discussion(self) -> None:
        """To say that they are ready, or to start validation once it is open."""
        self._on(DiscussionView)
        stage = self._work.stage()
        if stage == "discussion":
            self._ask(_Asking("ready", self._work.unsent()))
        elif stage == "waiting":
            self.go_home()
        else:
            self._carry_on()

    def open_overview(self) -> None:
        view = self._on(ItemView)
        if view.phase != "validation":
            raise Refused("wrong_stage")
        self._show_overview(view.card.position)

    def _show_overview(self, position: int | None) -> None:
        self._looked_over = self._work.answers_mark()
        self._show(summaries.overview(self._work, position))

    def overview_cards(self, start: int, stop: int) -> list[Card]:
        self._on(OverviewView)
        cards = self._work.cards("validation", start, stop)
        return [structs.replace(each, item=structs.replace(each.item, analyses={})) for each in cards]

    def go_to_unanswered(self) -> None:
        self._on(OverviewView)
        self._work.go_to(None)
        self._carry_on()

    def ask_to_hand_in(self) -> None:
        if self._on(OverviewView).handed_in:
            raise Refused("final")
        if self._work.count("validation").left:
            raise Refused("unanswered")
        self._ask(_Asking("hand_in", self._work.unsent()))

    def _ask(self, asking: _Asking, *, giving_up: bool = False) -> None:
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

    def open_first_draft(self) -> Composing | None:
        """An answer's item becomes the view. A note or a flag is returned, to be written beside it."""
        self._on(UnsentView)
        self._require_meant()
        sort, item, _ = self._asking.drafts[0]
        if sort != "answer":
            return self.begin_text(sort, item)
        self._work.go_to(self._work.position_of(item))
        self._carry_on()
        return None

    def give_up_drafts(self) -> None:
        """They are thrown away only with the step that was asked for."""
        self._on(UnsentView)
        self._require_meant()
        self._ask(self._asking, giving_up=True)

    @property
    def to_confirm(self) -> tuple[int, list[Draft]]:
        """What a confirmation is for: the answers as they were looked over, and the drafts that go."""
        return self._looked_over if self._asking.step == "hand_in" else 0, self._asking.drafts

    def cancel(self) -> None:
        if not isinstance(self.view, UnsentView | ConfirmView):
            raise Refused("wrong_stage")
        if self._asking.step == "hand_in":
            self._show_overview(None)
        else:
            self._show(self.discussion())

    def confirm(self) -> None:
        step = self._on(ConfirmView).step
        self._require_meant()
        if step == "hand_in":
            self._work.hand_in(self._looked_over, self._asking.drafts)
        else:
            self._work.say_ready(self._asking.drafts)
        if step == "hand_in":
            self._show_home(self._task)
        elif self.worklist.is_packet and self._work.stage() == "waiting":
            self.go_home()  # which says when to send a packet back
        else:
            self._carry_on()
