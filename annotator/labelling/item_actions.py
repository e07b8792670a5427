"""What an annotator can do on an item."""

from annotator.core.records import Item, Phase
from annotator.kinds.inputs import Entry
from annotator.labelling.answering import Answering
from annotator.labelling.assist import Assist
from annotator.labelling.navigation import Navigation
from annotator.labelling.refusals import Refused
from annotator.labelling.views import ItemView, Output, OverviewView, Saved


class ItemActions(Navigation):
    saved: Saved | None = None  # the last answer, even if another page came between it and the next item

    @property
    def assist(self) -> Assist:
        self._on(ItemView)
        return self._answering.assist

    def examples(self) -> dict[str, list[Item]]:
        return self._work.examples()

    def answer(self, item: str, entry: Entry | None) -> None:
        """`item` is the id of the one that it was given for. None abstains."""
        view = self._on(ItemView)
        if view.card.item.id != item:
            raise Refused("other_item")
        if view.feedback:
            raise Refused("enter_to_go_on")
        self.seen.require_meant()
        if view.calibrating and self._work.position("training") != view.card.position:
            self._carry_on()  # with no feedback to show, another window's answer leaves nothing to do here
            raise Refused("answered_elsewhere")
        try:
            goes_on = self._answering.answer(entry, self.clock.active)
        finally:
            self.view = self._answering.view()
        self.clock.claim()
        self.saved = self._on(ItemView).saved
        self._moved(goes_on)

    def go_on(self) -> None:
        """From training's feedback."""
        if not self._on(ItemView).feedback:
            raise Refused("unanswered")
        self.seen.require_meant(must_read=False)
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

    def return_to_item(self, task: str, item: str) -> None:
        """For work that was held up on its way. Whatever else is due, such as an amendment, comes after it."""
        self._require_consent()
        work = self.worklist.task(task)
        self._answering = Answering(work, *work.place_of(item))
        self._opened, self._task, self._is_out_of_turn = work, work.name, True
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
        """An amendment comes before the next item, but never in place of feedback."""
        if to_an_item and (self._answering.feedback or not (self._answering.is_outdated or self._is_out_of_turn)):
            self._show_in_place(self._answering.view())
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
