"""One person's flow with the pages that lie over it, and what each button does to them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import cast, get_args

from msgspec import structs

from annotator.core.records import Item
from annotator.kinds.inputs import Entry, text_of
from annotator.labelling import views, wording
from annotator.labelling.drafts import Text
from annotator.labelling.flow import Flow
from annotator.labelling.refusals import Refused
from annotator.labelling.role import MAX_TEXT
from annotator.web import inputs
from annotator.web.messages import Request
from annotator.web.place import Aside, AsideSort, Place, mark_of, place_of
from annotator.web.texts import PageTexts

OVERVIEW_ROWS = 100
_DEEPEST = 4
_Actions = dict[str, Callable[[], object]]


class Pages:
    def __init__(self, flow: Flow, say: PageTexts) -> None:
        self.flow, self.say = flow, say
        self.asides: tuple[Aside, ...] = ()
        self.composing: views.Composing | None = None
        self.first_row: int | None = None
        self._notes: views.DiscussionView | None = None
        self._guidelines: tuple[int, views.GuidelinesView] | None = None
        self._examples: tuple[object, dict[str, list[Item]]] = None, {}

    @property
    def place(self) -> Place:
        place = place_of(self.flow, self.asides)
        return structs.replace(place, written=mark_of(self.composing.sent)) if self.composing else place

    @property
    def aside(self) -> Aside | None:
        return self.asides[-1] if self.asides else None

    @property
    def discussion(self) -> views.DiscussionView:
        view = self.flow.view if isinstance(self.flow.view, views.DiscussionView) else self._notes
        if view is None:
            raise Refused("wrong_stage")
        return view

    @property
    def guidelines(self) -> views.GuidelinesView:
        """To stand beside the items, so they are read once for each of the flow's pages."""
        if self._guidelines is None or self._guidelines[0] != self.flow.place:
            self._guidelines = self.flow.place, self.flow.guidelines()
        return self._guidelines[1]

    @property
    def examples(self) -> dict[str, list[Item]]:
        """Only an answer in training adds to them."""
        view = self.flow.view
        trained = view.count.done if isinstance(view, views.ItemView) and view.phase != "validation" else 0
        if self._examples[0] != (state := (self.flow.place, trained)):
            self._examples = state, self.flow.examples()
        return self._examples[1]

    @property
    def is_live(self) -> bool:
        """Whether colleagues' work can change what it shows."""
        if self.aside:
            return self.aside.sort in ("notes", "topic")
        return isinstance(self.flow.view, views.HomeView | views.DiscussionView)

    def refresh(self) -> None:
        self.flow.refresh()
        if Aside("notes") in self.asides:
            self._notes = self.flow.discussion(self._notes)

    def return_to(self, place: Place) -> None:
        """After a reload or a lost connection, as far as the study still allows."""
        flow = self.flow
        with suppress(Refused):
            if place.task != self.place.task:
                return
            if place.state == "agreed":
                self._redo(flow.agree)
            elif place.view == "ItemView":
                flow.return_to_feedback(place.item)
            elif place.view in ("OverviewView", "ConfirmView"):
                self._return_to_step(place)
            if (place.view, place.item) == (self.place.view, self.place.item):
                self._return_to_aids(place)
                for aside in place.asides[:_DEEPEST]:
                    self._open(aside)

    def return_to_item(self, place: Place) -> None:
        """Wherever the study has them now."""
        self._require_task(place.task)
        self.flow.return_to_item(place.task, place.item)
        self._return_to_aids(place)

    def _return_to_aids(self, place: Place) -> None:
        for _ in range(min(place.aids, _DEEPEST)):
            self.flow.switch_aids()

    def _redo(self, step: Callable[[], None]) -> None:
        """One that stores nothing, and that they took on the connection before."""
        self.flow.seen.report(shown_for=float("inf"), since_same=None)
        step()

    def _return_to_step(self, place: Place) -> None:
        flow, is_hand_in = self.flow, not place.state.startswith("ready")
        if is_hand_in and isinstance(flow.view, views.ItemView):
            flow.open_overview()
        if place.view == "OverviewView":
            return
        if is_hand_in:
            flow.ask_to_hand_in()
        else:
            flow.leave_discussion()
        if isinstance(flow.view, views.UnsentView):
            self._redo(flow.give_up_drafts)
        if self.place != place:
            flow.cancel()

    @property
    def draft_text(self) -> str:
        """What the study has for this screen's text box, and is not sent."""
        view = self.flow.view
        if self.composing:
            return "" if self.composing.text == self.composing.sent else self.composing.text.strip()
        return text_of(view.card.entry).strip() if isinstance(view, views.ItemView) and view.card.unsent else ""

    def act(self, request: Request) -> None:
        """The view takes no press while a page lies over it."""
        flow, place = self.flow, self.flow.place
        actions = self._on_aside(request) if self.aside else self._on_view(request)
        actions |= {sort: partial(self._open, Aside(sort, request.value)) for sort in get_args(AsideSort)}
        if request.do not in actions:
            raise Refused("wrong_stage")
        actions[request.do]()
        if flow.place != place:
            self.asides, self.composing, self.first_row = (), None, None
            flow.clock.pause(False)

    def _on_view(self, request: Request) -> _Actions:
        flow, value = self.flow, request.value
        return {
            "agree": flow.agree,
            "background": partial(flow.give_background, request.fields),
            "language": partial(self._set_language, value),
            "home": flow.go_home,
            "task": partial(self._open_task, value),
            "start": flow.start,
            "answer": partial(self._answer, request),
            "abstain": partial(self._abstain, request),
            "go_on": flow.go_on,
            "go_to": lambda: flow.go_to(inputs.number(value)),
            "aids": flow.switch_aids,
            "differences": flow.switch_differences,
            "overview": flow.open_overview,
            "rows": lambda: setattr(self, "first_row", inputs.number(value)),
            "unanswered": flow.go_to_unanswered,
            "hand_in": flow.ask_to_hand_in,
            "leave_discussion": flow.leave_discussion,
            "first_draft": self._open_first_draft,
            "discard": flow.give_up_drafts,
            "cancel": flow.cancel,
            "confirm": flow.confirm,
        }

    def _on_aside(self, request: Request) -> _Actions:
        return {
            "send": partial(self._send, request.fields.get("text", "")),
            "turn": partial(self._turn, request.value),
            "close": partial(self._close, request),
        }

    def keep_draft(self, request: Request) -> None:
        if any(len(text) > MAX_TEXT for text in request.fields.values()):
            raise Refused("too_long")
        view = self.flow.view
        if self.composing and "text" in request.fields:
            self.flow.keep_text(*self._being_written, request.fields["text"])
        elif not self.aside and isinstance(view, views.ItemView) and request.fields:
            self.flow.keep_draft(view.card.item.id, self._draft(request))

    def _draft(self, request: Request) -> Entry | None:
        return inputs.input_for(self.flow, request.fields).draft()

    def _answer(self, request: Request) -> None:
        try:
            entry = inputs.input_for(self.flow, request.fields).answer(request.value)
        except Refused:
            if self.just_saved(request):  # the second half of a double tap finds the next item empty
                raise Refused("unseen") from None
            raise
        self.flow.answer(self.place.item, entry)

    def just_saved(self, request: Request) -> views.Saved | None:
        """The last answer, if this press came too soon after it to be meant for the next item."""
        view, is_soon = self.flow.view, request.shown_for < self.flow.seen.reading_seconds
        return view.saved if is_soon and isinstance(view, views.ItemView) else None

    def _abstain(self, request: Request) -> None:
        if isinstance(self._draft(request), str):
            raise Refused("clear_to_abstain")
        self.flow.answer(self.place.item, None)

    def _set_language(self, code: str) -> None:
        self.say.switch_to(code)
        self.flow.keep("language", self.say.language)

    def _open_task(self, name: str) -> None:
        self._require_task(name)
        self.flow.open_task(name)

    def _require_task(self, name: str) -> None:
        if name not in (each.name for each in self.flow.worklist.tasks):
            raise Refused("wrong_stage")

    def _open(self, aside: Aside) -> None:
        if len(self.asides) == _DEEPEST or self.composing:
            raise Refused("wrong_stage")
        match aside.sort:
            case "note" | "flag":
                self.composing = self.flow.begin_text(aside.sort, aside.subject)
            case "notes":
                self._notes = self.flow.discussion()
            case "topic" if aside.subject not in (topic.item.id for topic in self.discussion.topics):
                raise Refused("other_item")
            case "guidelines":
                self._require_task(aside.subject)
                self.flow.guidelines(aside.subject)
            case "pause":
                self.flow.clock.pause(True)
        self.asides += (aside,)

    def _turn(self, item: str) -> None:
        self._open(Aside("topic", item))
        self.asides = (*self.asides[:-2], self.asides[-1])

    def _open_first_draft(self) -> None:
        if begun := self.flow.open_first_draft():
            self._open(Aside("note" if begun.sort == "note" else "flag", begun.item.id if begun.item else ""))

    @property
    def _being_written(self) -> tuple[Text, str]:
        """Its sort, and the item that it is about."""
        assert self.aside and self.composing
        return cast(Text, self.aside.sort), self.aside.subject

    def _send(self, text: str) -> None:
        if not self.composing:
            raise Refused("wrong_stage")
        self.flow.send_text(*self._being_written, wording.to_send(self.say, self.composing, text))
        self._leave_aside()

    def _close(self, request: Request) -> None:
        if self.composing and inputs.typed_in(request.fields) == self.composing.sent:
            self.flow.keep_text(*self._being_written, None)
        self._leave_aside()

    def _leave_aside(self) -> None:
        self.flow.clock.pause(False)
        self.asides, self.composing = self.asides[:-1], None
        self.refresh()
