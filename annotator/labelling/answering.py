"""Going through the items of one phase."""

from contextlib import suppress

from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.records import Analysis, Item, Phase, Response
from annotator.core.spec import Aid
from annotator.kinds.inputs import Entry
from annotator.labelling.assignment import Assignment
from annotator.labelling.assist import Assist
from annotator.labelling.drafts import is_change
from annotator.labelling.outputs import outputs_of
from annotator.labelling.progress import Count
from annotator.labelling.refusals import Refused
from annotator.labelling.views import Card, Feedback, ItemView, Output, Saved


class Answering:
    def __init__(self, work: Assignment, phase: Phase, position: int) -> None:
        self._work, self._phase = work, phase
        self._count = work.count(phase)
        self._is_marked = phase != "validation" and not work.calibrates
        self._score = work.running_score(phase) if self._is_marked else None
        self.is_outdated = False  # the study was amended, as of the last move to another item
        self._aids: tuple[Aid, ...] = ()
        self._marks_differences = work.marks_differences
        self.card = work.card(phase, position)
        self._present(self.card)
        self._opening = not self._count.done

    def _present(self, card: Card, saved: Saved | None = None) -> None:
        if card.position >= self._count.total:  # a drop-out's share has been added
            self._count = self._work.count(self._phase)
        before = self.card.item
        self._same_texts = bool(self._work.spec.outputs) and card.item != before and card.item.fields == before.fields
        self.card, self._saved, self._opening = card, saved, False
        self.feedback: Feedback | None = None
        self.assist = Assist(self._work.kind, card.item)
        self._aids_used = set(self._aids)

    def view(self) -> ItemView:
        card = self.card
        return ItemView(
            task=self._work.spec,
            phase=self._phase,
            calibrating=self._phase == "training" and not self._is_marked,
            count=self._count,
            card=structs.replace(card, item=self._with_aids_in_use(card.item)) if card.item.analyses else card,
            input=self._work.kind.answer.input(card.item.options),
            aids=self._aids,
            opening=self._opening,
            saved=self._saved,
            feedback=self.feedback,
            running_score=self._score if self._count.done else None,
            outputs=self._outputs(card),
            marks_differences=self._marks_differences,
            same_texts=self._same_texts,
        )

    def _outputs(self, card: Card) -> list[Output]:
        task = self._work.spec
        return outputs_of(task, card.item, card.ratings, marked=self._marks_differences) if task.outputs else []

    def next_outputs(self) -> tuple[Item, list[Output]]:
        card = self._work.card(self._phase, self.card.position + 1)
        return self._with_aids_in_use(card.item), self._outputs(card)

    def switch_differences(self) -> None:
        self._marks_differences = not self._marks_differences
        with suppress(UserError):  # a setting must never stand in the way of the work
            self._work.mark_differences(self._marks_differences)

    def _with_aids_in_use(self, item: Item) -> Item:
        """A front end cannot show an aid whose use is not being recorded."""
        words, readings = "words" in self._aids, "readings" in self._aids
        analyses = {
            name: Analysis(each.words if words else [], each.readings if readings else [])
            for name, each in item.analyses.items()
        }
        return structs.replace(item, analyses=analyses)

    def switch_aids(self) -> None:
        """Off, then each allowed aid added in turn."""
        allowed = self._work.spec.aids
        self._aids = tuple(allowed[: (len(self._aids) + 1) % (len(allowed) + 1)])
        self._aids_used.update(self._aids)

    def answer(self, entry: Entry | None, seconds: float) -> bool:
        """Training with golds then shows its feedback, and all else the next item. False if there is none."""
        work, phase, card = self._work, self._phase, self.card
        try:
            with work.at_once():
                said = work.answer(phase, card.position, Response(entry, seconds, tuple(sorted(self._aids_used))), card)
                following = None if self._is_marked else self._following()
                shown = following or work.card(phase, card.position)
        except Refused as refusal:
            if refusal.reason == "answered_elsewhere":
                self.catch_up()
            raise
        self._count = Count(self._count.done + (card.response is None), self._count.total)
        if following:
            self._present(following, Saved(position=card.position, said=said))
        else:
            self._show_answered(shown)
        return self._is_marked or following is not None

    def _following(self) -> Card | None:
        position = self._work.position(self._phase)
        return None if position is None else self._card_to_move_to(position)

    def _card_to_move_to(self, position: int) -> Card:
        """Amendments are looked for here, where an answer's transaction has the study open already."""
        card = self._work.card(self._phase, position)
        self.is_outdated = self._work.is_outdated()
        return card

    def _show_answered(self, card: Card) -> None:
        self.card, self._opening, self._saved = card, False, None
        if self._is_marked:
            self.feedback = self._work.feedback(card.position, self._phase)
            self._score = self._work.running_score(self._phase)

    def catch_up(self) -> None:
        """Show the answer that came from elsewhere."""
        self._count = self._work.count(self._phase)
        self._show_answered(self._work.card(self._phase, self.card.position))

    def go_on(self) -> bool:
        """From feedback to the next item. False if there is none."""
        if following := self._following():
            self._present(following)
        return following is not None

    def go_to(self, position: int) -> None:
        if self._phase != "validation":
            raise Refused("no_item_there")
        card = self._card_to_move_to(position)
        with suppress(UserError):  # the place is only a convenience
            self._work.go_to(position)
        self._present(card)

    def keep_draft(self, entry: Entry | None) -> None:
        card = self.card
        if self.feedback or card.final:
            return
        answer = card.response.value if card.response else None
        sent = None if answer is None else self._work.kind.answer.to_entry(answer)
        unsent = is_change(entry, sent)
        if unsent or card.unsent:
            self._work.drafts.keep("answer", card.item.id, entry if unsent else None)
            self.card = structs.replace(card, unsent=unsent, entry=entry if unsent else sent)

    def reread_flag(self) -> None:
        now = self._work.card(self._phase, self.card.position)
        self.card = structs.replace(self.card, flag=now.flag, flag_unsent=now.flag_unsent)
