"""What one annotator may see and do in one task."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property

from annotator.core.errors import UserError
from annotator.core.outputs import criterion_of
from annotator.core.records import Answer, Item, Phase, Response
from annotator.core.spec import Label, Task
from annotator.core.text import fold
from annotator.kinds.answer_type import MAX_ANSWER
from annotator.kinds.inputs import Entry, text_of
from annotator.labelling import progress
from annotator.labelling.discussion import Discussion
from annotator.labelling.drafts import Draft, Sort, Text, look_alike
from annotator.labelling.progress import Count, Progress
from annotator.labelling.refusals import Refused
from annotator.labelling.role import Role
from annotator.labelling.views import Card, Composing, Feedback, Rated, RunningScore, Waiting
from annotator.protocol.phases import Stage
from annotator.sampling import aids
from annotator.store import answers, panel, slots
from annotator.store.study_file import Store


def calibrates(store: Store, task: Task) -> bool:
    """Whether training has no golds, and only lets the panel compare its answers."""
    golds = slots.training_golds(store, task.name).values() if task.outputs else ()
    return bool(golds) and not any(golds)


class Assignment:
    def __init__(self, role: Role, changes: tuple[int, ...]) -> None:
        """`changes` is the store's mark from before the task was read."""
        self._role, self._store, self._id = role, role.store, role.me.id
        self.spec, self.name, self.kind, self.drafts = role.task, role.task.name, role.kind, role.drafts
        self.discussion = Discussion(role)
        self._changes = changes

    def is_outdated(self) -> bool:
        """Whether the study was amended, or someone was renamed, since this was made."""
        return self._store.follow_changes() != self._changes

    def stage(self) -> Stage:
        return self._role.stage()

    def progress(self) -> Progress:
        with self._store.reading():
            return progress.progress(self._store, self.name, self._role.me)

    def count(self, phase: Phase) -> Count:
        return progress.count(self._store, self.name, phase, self._role.me)

    def is_reopened(self) -> bool:
        """From the coordinator's reopening until the next hand-in, which makes answers final again."""
        return bool(self._role.said("reopened")) and not slots.any_final(self._store, self._role.own_list("validation"))

    def waiting(self) -> Waiting:
        """What a packet knows of the others is out of date, so it names nobody."""
        names = progress.waiting_for(self._store, self.name) if self._store.setup.owner is None else []
        for_you = names == [self._role.me.name] and sum(each.active for each in panel.members(self._store)) > 1
        return Waiting(names=names, for_you=for_you)

    def at_once(self) -> AbstractContextManager[None]:
        """All that is done inside is saved, or none of it."""
        return self._store.writing()

    # Items

    def position(self, phase: Phase) -> int | None:
        """Where to go on: None once training is over, or when validation only waits to be handed in."""
        place = panel.recall(self._store, self._id, f"position:{self.name}") if phase == "validation" else ""
        return int(place) if place else slots.next_open(self._store, self._role.own_list(phase))

    def go_to(self, position: int | None) -> None:
        panel.remember(self._store, self._id, f"position:{self.name}", "" if position is None else str(position))

    @property
    def marks_differences(self) -> bool:
        """Between outputs. It is the person's own setting, for all their tasks."""
        return bool(self.spec.outputs and panel.recall(self._store, self._id, "differences"))

    def mark_differences(self, wanted: bool) -> None:
        panel.remember(self._store, self._id, "differences", "yes" if wanted else "")

    def position_of(self, item: str) -> int | None:
        return slots.position_of(self._store, self._role.own_list("validation"), item)

    def place_of(self, item: str) -> tuple[Phase, int]:
        """Of an item that they can have been shown. Training is taken in order."""
        if (position := self.position_of(item)) is not None:
            return "validation", position
        phases: tuple[Phase, ...] = ("retry", "training")
        for phase in phases:
            position = slots.position_of(self._store, self._role.own_list(phase), item)
            if position is None:
                continue
            if position < self.count(phase).done or (self.stage() == phase and position == self.position(phase)):
                return phase, position
        raise Refused("other_item")

    def cards(self, phase: Phase, start: int, stop: int) -> list[Card]:
        with self._store.reading():
            self._role.require(("validation", "done") if phase == "validation" else None)
            return [
                self._card(phase, each) for each in slots.between(self._store, self._role.own_list(phase), start, stop)
            ]

    def card(self, phase: Phase, position: int) -> Card:
        for card in self.cards(phase, position, position + 1):
            return card
        raise Refused("no_item_there")

    def _card(self, phase: Phase, slot: slots.Slot) -> Card:
        item, answer = slot.item, slot.response.value if slot.response else None
        sent = None if answer is None else self.kind.answer.to_entry(answer)
        draft = None if slot.final else self.drafts.get("answer", item.id)
        unsent = draft is not None and not look_alike(draft, sent)
        flag, flag_draft = self._role.said("flag", item.id), self.drafts.get("flag", item.id)
        return Card(
            position=slot.position,
            item=aids.without_readings(item, self._asked_characters) if item.analyses else item,
            passage=slot.passage,
            response=slot.response,
            said=self._role.label(answer, item),
            entry=draft if unsent else sent,
            final=slot.final,
            unsent=unsent,
            flag=flag,
            flag_unsent=flag_draft is not None and not look_alike(flag_draft, flag),
            filled=self._filled(phase, slot),
            ratings=self._ratings(phase, slot),
        )

    def _ratings(self, phase: Phase, slot: slots.Slot) -> list[Rated]:
        if not (slot.item.rated or slot.item.criterion):
            return []
        others = sorted(slots.on_passage(self._store, self._role.own_list(phase), slot.passage))
        return [
            Rated(output=item.rated, criterion=criterion_of(self.spec, item), said=self._role.label(given.value, item))
            for item, given in ((each.item, each.response) for each in others if each.number != slot.number)
            if given and item.fields == slot.item.fields
        ]

    @cached_property
    def calibrates(self) -> bool:
        return calibrates(self._store, self.spec)

    @property
    def pass_mark(self) -> float | None:
        """If it binds, and there is training to mark."""
        protocol = self._store.setup.protocol
        is_marked = protocol.pass_mark_binds and self.count("training").total and not self.calibrates
        return protocol.pass_mark if is_marked else None

    def _filled(self, phase: Phase, slot: slots.Slot) -> dict[int, str]:
        filled: dict[int, str] = {}
        if not all(each.current for each in slot.item.blanks):
            for other in slots.on_passage(self._store, self._role.own_list(phase), slot.passage):
                chosen = self._role.label(other.response.value, other.item) if other.response else None
                if chosen and other.item.fields == slot.item.fields:
                    filled |= {each.start: chosen.shown() for each in other.item.blanks if each.current}
        return filled

    @cached_property
    def _asked_characters(self) -> set[str]:
        """A study of format 1 still holds their readings."""
        return slots.asked_characters(self._store)

    def _item(self, item: str) -> Item:
        found = slots.shown_item(self._store, self._id, self._store.task_ids[self.name], item)
        if found is None:
            raise Refused("other_item")
        self._role.require(("validation", "done") if found[0] == "validation" else None)
        return self._role.without_aids(found[1])

    # Answering

    def answer(self, phase: Phase, position: int, response: Response, as_shown: Card | None = None) -> Label | None:
        """`response` holds an entry, which is read as an answer. Returns what was said, once it is on disk."""
        owner = self._role.own_list(phase)
        with self._store.writing():
            self._role.require([phase])
            [slot] = slots.between(self._store, owner, position, position + 1)
            if slot.final:
                raise Refused("final")
            if (phase != "validation" and slot.response) or (as_shown and as_shown.response != slot.response):
                raise Refused("answered_elsewhere")
            if not set(response.aids) <= set(self.spec.aids):
                raise Refused("aid_not_allowed")
            answer = None if response.value is None else self._read(response.value, slot.item)
            stored = None if answer is None else self.kind.answer.turned(answer, slot.turn)
            given = Response(stored, response.seconds, response.aids)
            answers.record(self._store, self._id, slot.number, given, slot.turn)
            self.drafts.keep("answer", slot.item.id, None)
            if phase == "validation":
                # The first open item is where they go on anyway, so the usual answer writes no place.
                following = slots.next_open(self._store, owner, position)
                self.go_to(None if following == slots.next_open(self._store, owner) else following)
            elif self.pass_mark is not None and self.stage() == "barred":
                progress.open_where_ready(self._store)
        return self._role.label(answer, slot.item)

    def _read(self, entry: Entry, item: Item) -> Answer:
        if not fold(text_of(entry)):  # nothing that can be seen
            raise Refused("nothing_to_submit")
        try:
            return self.kind.answer.from_entry(entry, item)
        except UserError:
            raise Refused("too_long" if len(text_of(entry)) > MAX_ANSWER else "not_an_answer") from None

    def as_said(self, entry: Entry | None, card: Card) -> Label | None:
        """How it would be shown as the card's answer."""
        return None if entry is None else self._role.label(self._read(entry, card.item), card.item)

    def is_same_answer(self, entry: Entry | None, card: Card) -> bool:
        try:
            answer = None if entry is None else self._read(entry, card.item)
        except Refused:
            return False
        return card.response is not None and answer == card.response.value

    def feedback(self, position: int, phase: Phase = "training") -> Feedback:
        """The gold of a training item, once it has been answered."""
        [slot] = slots.between(self._store, self._role.own_list(phase), position, position + 1)
        if slot.response is None:
            raise Refused("unanswered")
        gold = slots.training_golds(self._store, self.name, phase)[slot.number]
        return self._role.feedback(slot.response.value, gold, slot.item)

    def running_score(self, phase: Phase = "training") -> RunningScore:
        golds, metric = slots.training_golds(self._store, self.name, phase), self.kind.item_metric
        given = slots.training_answers(self._store, self.name, self._id, phase)
        points = sum(metric.score(answer, golds[number]) for number, answer in given.items())
        return RunningScore(points=points, graded=not metric.right_or_wrong)

    def examples(self) -> dict[str, list[Item]]:
        """By label, the training items that they have answered, and so have seen the gold of."""
        golds, found = slots.training_golds(self._store, self.name), defaultdict(list)
        for slot in slots.between(self._store, self._role.own_list("training"), 0, len(golds)):
            for gold in golds[slot.number] if slot.response and self.spec.labels else ():
                for value in gold if isinstance(gold, tuple | frozenset) else [gold]:
                    found[value].append(self._role.without_aids(slot.item))
        return {label.value: found[label.value] for label in self.spec.labels if label.value in found}

    def flag(self, item: str, comment: str) -> None:
        """Only the coordinator sees it. An empty comment takes the flag away."""
        with self._store.writing():
            self._item(item)
            self._role.say("flag", comment, item)
            self.drafts.keep("flag", item, None)

    def send_text(self, sort: Text, item: str, text: str) -> None:
        if sort == "note":
            self.discussion.write_note(item, text)
        else:
            self.flag(item, text)

    # What is not sent yet, and the steps that ask about it

    def keep_text(self, sort: Text, item: str, text: str | None) -> None:
        """None throws the draft away."""
        if sort == "note":
            self.discussion.keep_note(item, text)
        else:
            self.drafts.keep(sort, item, text)

    def composing(self, sort: Sort, item: str) -> Composing:
        sent, draft = "" if sort == "answer" else self._role.said(sort, item), self.drafts.get(sort, item)
        text = sent if draft is None else text_of(draft)
        return Composing(task=self.spec, sort=sort, item=self._item(item) if item else None, sent=sent, text=text)

    def unsent(self) -> list[Draft]:
        """The drafts that differ from what was sent, and can still be sent."""
        with self._store.reading():
            return [each for each in self.drafts.all() if self._is_unsent(each)]

    def _is_unsent(self, draft: Draft) -> bool:
        if draft.sort == "note":
            return self.discussion.is_unsent(draft)
        if draft.sort == "flag":
            return not look_alike(draft.content, self._role.said("flag", draft.item))
        position = self.position_of(draft.item)
        return position is not None and self.card("validation", position).unsent

    def discard(self, drafts: Iterable[Draft]) -> None:
        with self._store.writing():
            for each in drafts:
                self.drafts.keep(each.sort, each.item, None)

    def _require_all_sent(self, discarding: Iterable[Draft]) -> None:
        self.discard(discarding)
        if self.unsent():
            raise Refused("unsent")

    def say_ready(self, discarding: Iterable[Draft] = ()) -> None:
        with self._store.writing():
            self._role.require(("discussion", "waiting", "validation"))
            self._require_all_sent(discarding)
            self._role.say("ready", "yes")
            progress.open_where_ready(self._store)

    def answers_mark(self) -> int:
        """Changes whenever one of their validation answers does, by whichever way."""
        return slots.answers_mark(self._store, self._role.own_list("validation"))

    def hand_in(self, as_shown: int | None = None, discarding: Iterable[Draft] = ()) -> None:
        """Fixes the answers. `as_shown` is the `answers_mark` of those that they have looked over."""
        owner = self._role.own_list("validation")
        with self._store.writing():
            self._role.require(["validation"])
            if slots.next_open(self._store, owner) is not None:
                raise Refused("unanswered")
            if as_shown not in (None, self.answers_mark()):
                raise Refused("changed_elsewhere")
            self._require_all_sent(discarding)
            slots.fix_list(self._store, owner)
            self._role.say("handed_in", "yes")
            self.go_to(None)
