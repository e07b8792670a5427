"""The steps that cannot be taken back: saying ready, and handing in. Each asks first, and about unsent drafts."""

from msgspec import structs

from annotator.labelling.drafts import Draft
from annotator.labelling.navigation import Asking, Navigation
from annotator.labelling.refusals import Refused
from annotator.labelling.views import Card, ConfirmView, DiscussionView, ItemView, OverviewView, UnsentView


class StepActions(Navigation):
    def leave_discussion(self) -> None:
        """To say that they are ready, or to start validation once it is open."""
        self._on(DiscussionView)
        stage = self._work.stage()
        if stage == "discussion":
            self._ask(Asking("ready", self._work.unsent()))
        elif stage == "waiting":
            self.go_home()
        else:
            self._carry_on()

    def open_overview(self) -> None:
        view = self._on(ItemView)
        if view.phase != "validation":
            raise Refused("wrong_stage")
        self._show_overview(view.card.position)

    def overview_cards(self, start: int, stop: int) -> list[Card]:
        self._on(OverviewView)
        cards = self._work.cards("validation", start, stop)
        return [structs.replace(each, item=structs.replace(each.item, analyses={})) for each in cards]

    def go_to_unanswered(self) -> None:
        self._on(OverviewView)
        self._work.go_to(None)
        self._carry_on()

    def ask_to_hand_in(self) -> None:
        view = self._on(OverviewView)
        if view.handed_in:
            raise Refused("final")
        if self._work.count("validation").left:
            raise Refused("unanswered") if view.count.left else self._lead_to_added_items()
        self._ask(Asking("hand_in", self._work.unsent()))

    def _lead_to_added_items(self) -> Refused:
        """They had answered everything when they were last shown their list."""
        self._work.go_to(None)
        self._carry_on()
        return Refused("items_added")

    def _refresh_drafts(self) -> None:
        still = {(each.sort, each.item): each for each in self._work.unsent()}
        drafts = [still[each.sort, each.item] for each in self._asking.drafts if (each.sort, each.item) in still]
        if drafts != self._asking.drafts:
            self._ask(self._asking._replace(drafts=drafts))

    def give_up_drafts(self) -> None:
        """They are thrown away only with the step that was asked for."""
        self._on(UnsentView)
        self.seen.require_meant()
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
        self.seen.require_meant()
        if step == "hand_in":
            try:
                self._work.hand_in(self._looked_over, self._asking.drafts)
            except Refused as refusal:
                if refusal.reason == "unanswered":
                    raise self._lead_to_added_items() from None
                raise
            self._show_home(self._task)
            return
        self._work.say_ready(self._asking.drafts)
        if self.worklist.is_packet and self._work.stage() == "waiting":
            self.go_home()  # which says when to send a packet back
        else:
            self._carry_on()
