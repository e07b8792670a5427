"""What one annotator may see and do. The app talks to nothing else."""

from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from annotator import progress
from annotator.errors import UserError
from annotator.kinds import Kind, kind_of
from annotator.labelling.drafts import Draft, Drafts
from annotator.progress import Count, Progress
from annotator.protocol import aids
from annotator.protocol.phases import Stage
from annotator.records import Gold, Item, Phase, Response
from annotator.spec import Task
from annotator.store import answers, events, panel, slots
from annotator.store.study_file import Store
from annotator.text import digest, printable

MAX_NOTE = 20_000
_BRIEF_WAIT_SECONDS = 0.02
Reason = Literal[
    "withdrawn",
    "wrong_stage",
    "notes_frozen",
    "unanswered",
    "too_long",
    "final",
    "unsent",
    "changed_elsewhere",
    "answered_elsewhere",
]


class Refused(UserError):
    """The protocol does not allow this now. The app says `reason` in the annotator's language."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(f"Not allowed now: {reason.replace('_', ' ')}.")
        self.reason = reason


class Card(Struct, frozen=True):
    """An item in an annotator's list. It has no gold. `filled` holds their choices for the passage's other blanks."""

    position: int
    item: Item
    passage: int
    response: Response | None
    flag: str
    final: bool
    draft: Response | None
    flag_unsent: bool
    filled: dict[int, str] = {}


class Feedback(Struct, frozen=True):
    gold: Gold
    answer: str | None
    score: float


class Note(NamedTuple):
    author: str
    text: str


class Topic(Struct, frozen=True):
    """A training item in the discussion, with the answers of those who have finished training."""

    item: Item
    gold: Gold
    answers: dict[str, Feedback]

    @property
    def missed(self) -> float:
        return sum(1 - each.score for each in self.answers.values())


def same_answer(first: Response, second: Response | None) -> bool:
    """As they look in a text box."""
    texts = (first.value, second.value if second else None)
    return len({printable(text or "").strip() for text in texts}) == 1


def possible_names(store: Store) -> list[str]:
    """Who might be opening this file."""
    if store.setup.owner is not None:
        return [store.setup.owner]
    present = [member for member in panel.members(store) if not member.withdrawn]
    return [member.name for member in present if not member.simulated] or [member.name for member in present]


class Worklist:
    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self._me = panel.member(store, name)
        self.name = self._me.name
        self.setup = store.setup
        self.path = store.path
        if self.setup.owner not in (None, self.name):
            raise UserError(f"{store.path} is {self.setup.owner}'s packet.", "Ask the coordinator for your own.")
        if self._me.withdrawn:
            raise UserError(
                f"{self.name} has withdrawn from this study.",
                f"The coordinator can undo that: annotate panel add {name}",
            )

    @property
    def tasks(self) -> list["Assignment"]:
        return [self.task(name) for name in self._store.tasks]

    def task(self, name: str) -> "Assignment":
        return Assignment(self._store, self._me, self._store.task(name))

    @cached_property
    def has_colleagues(self) -> bool:
        return sum(member.active for member in panel.members(self._store)) > 1

    def recall(self, key: str) -> str:
        """Settings, drafts and the place in the app: private, and never merged."""
        return panel.recall(self._store, self._me.id, key)

    def remember(self, key: str, value: str) -> None:
        panel.remember(self._store, self._me.id, key, value)

    def briefly(self) -> AbstractContextManager[None]:
        """For work that can be put off: it fails at once where it would have to wait for another program."""
        return self._store.waiting_at_most(_BRIEF_WAIT_SECONDS)

    def needs_consent(self) -> bool:
        return self.setup.ask_consent and not events.current(self._store, "profile", actor=self.name, key="consent")

    def give_consent(self, background: dict[str, str]) -> None:
        with self._store.writing():
            for key, value in (background | {"consent": "yes"}).items():
                events.record(self._store, "profile", value.strip()[:MAX_NOTE], actor=self.name, key=key)

    def record_time(self, task: str, seconds: float) -> None:
        """Active time that went on something other than an answer, for the timesheet."""
        events.record(self._store, "time", f"{seconds:.1f}", task=task, actor=self.name)


class Assignment:
    """One annotator's part in one task."""

    def __init__(self, store: Store, me: panel.Member, task: Task) -> None:
        self._store, self._me = store, me
        self.spec = task
        self.name = task.name
        self.kind: Kind = kind_of(task)
        self.drafts = Drafts(store, me.id, task.name)

    def stage(self) -> Stage:
        return progress.stage(self._store, self.name, self._me)

    def progress(self) -> Progress:
        with self._store.reading():
            return progress.progress(self._store, self.name, self._me)

    def count(self, phase: Phase) -> Count:
        return progress.count(self._store, self.name, phase, self._me)

    def waiting_for(self) -> list[str]:
        return progress.waiting_for(self._store, self.name)

    def _list(self, phase: Phase, member: panel.Member | None = None) -> slots.ListId:
        return progress.list_id(self._store, self.name, phase, member or self._me)

    def _require(self, stages: Collection[Stage], reason: Reason = "wrong_stage") -> None:
        if events.current(self._store, "withdrawn", key=self._me.name):
            raise Refused("withdrawn")
        if self.stage() not in stages:
            raise Refused(reason)

    # Answering

    def position(self, phase: Phase) -> int | None:
        """Where to go on: None once training is over, or when validation only waits to be handed in."""
        place = panel.recall(self._store, self._me.id, f"position:{self.name}") if phase == "validation" else ""
        return int(place) if place else slots.next_open(self._store, self._list(phase))

    def go_to(self, position: int | None) -> None:
        panel.remember(self._store, self._me.id, f"position:{self.name}", "" if position is None else str(position))

    def cards(self, phase: Phase, start: int, stop: int) -> list[Card]:
        with self._store.reading():
            if phase == "validation":
                self._require(("validation", "done"))
            return [self._card(phase, slot) for slot in slots.between(self._store, self._list(phase), start, stop)]

    def card(self, phase: Phase, position: int) -> Card:
        return self.cards(phase, position, position + 1)[0]

    def _card(self, phase: Phase, slot: slots.Slot) -> Card:
        filled: dict[int, str] = {}
        if any(each.role == "other-blank" for each in slot.item.highlights):
            for other in slots.on_passage(self._store, self._list(phase), slot.passage):
                if other.response and other.response.value is not None and other.item.fields == slot.item.fields:
                    chosen = self.kind.shown(other.response.value, other.item.options)
                    filled |= {each.start: chosen for each in other.item.highlights if each.role == "blank"}
        flag, flag_draft = self.flag_on(slot.item.id), self.drafts.get("flag", slot.item.id)
        draft = None if slot.final else self.drafts.get("answer", slot.item.id)
        return Card(
            position=slot.position,
            item=aids.without_readings(slot.item, self._asked_characters) if slot.item.analyses else slot.item,
            passage=slot.passage,
            response=slot.response,
            flag=flag,
            final=slot.final,
            draft=draft if draft and not same_answer(draft, slot.response) else None,
            flag_unsent=bool(flag_draft and not same_answer(flag_draft, Response(flag))),
            filled=filled,
        )

    @cached_property
    def _asked_characters(self) -> set[str]:
        """Those whose reading some task asks for. A study of format 1 still holds their readings."""
        asking = (self._store.task_ids[name] for name, task in self._store.tasks.items() if aids.tests_reading(task))
        return aids.asked_characters(item for task in asking for item in slots.shown_items(self._store, task).values())

    def item(self, item: str) -> Item:
        phase, found = slots.shown_item(self._store, self._me.id, item)
        if phase == "validation":
            self._require(("validation", "done"))
        return found

    def go_to_item(self, item: str) -> None:
        self.go_to(slots.position_of(self._store, self._list("validation"), item))

    def answer(self, phase: Phase, position: int, response: Response, as_shown: Card | None = None) -> None:
        """On disk when this returns, with the place to go on from. A second training answer does not count."""
        owner = self._list(phase)
        with self._store.writing():
            self._require([phase])
            [slot] = slots.between(self._store, owner, position, position + 1)
            if slot.final:
                raise Refused("final")
            if as_shown and phase == "validation" and as_shown.response != slot.response:
                raise Refused("answered_elsewhere")
            if response.value is not None:
                response = structs.replace(response, value=self.kind.check(response.value, slot.item.options))
            answers.record(self._store, self._me.id, slot.number, response)
            self.drafts.keep("answer", slot.item.id, None)
            if phase == "validation":
                self.go_to(slots.next_open(self._store, owner, position))

    def feedback(self, position: int) -> Feedback:
        """The gold of a training item, once it has been answered."""
        [slot] = slots.between(self._store, self._list("training"), position, position + 1)
        if slot.response is None:
            raise Refused("unanswered")
        return self._feedback(slot.response.value, self._golds()[slot.number])

    def training_points(self) -> float:
        golds = self._golds()
        given = slots.training_answers(self._store, self._list("training"))
        return sum(self.kind.score(value, golds[number]) for number, value in given.items())

    def _golds(self) -> dict[int, Gold]:
        return slots.training_golds(self._store, self._store.task_ids[self.name])

    def _feedback(self, answer: str | None, gold: Gold) -> Feedback:
        return Feedback(gold, answer, self.kind.score(answer, gold))

    def flag_on(self, item: str) -> str:
        return events.current(self._store, "flag", task=self.name, actor=self._me.name, key=item)

    def flag(self, item: str, comment: str) -> None:
        """Only the coordinator sees it. An empty comment takes the flag away."""
        with self._store.writing():
            self._write("flag", comment, item)
            self.drafts.keep("flag", item, None)

    def unsent(self) -> list[Draft]:
        """The drafts that differ from what was sent, and can still be sent."""
        with self._store.reading():
            return [each for each in self.drafts.all() if self._is_unsent(each)]

    def _is_unsent(self, draft: Draft) -> bool:
        if draft.sort == "flag":
            return not same_answer(draft.content, Response(self.flag_on(draft.item)))
        if draft.sort == "note":
            return self._may_write_note(draft.item) and not same_answer(draft.content, self._own_note(draft.item))
        position = slots.position_of(self._store, self._list("validation"), draft.item)
        return position is not None and self.card("validation", position).draft is not None

    def discard(self, drafts: Iterable[Draft]) -> None:
        with self._store.writing():
            for each in drafts:
                self.drafts.keep(each.sort, each.item, None)

    def answers_mark(self) -> int:
        """Changes whenever one of their validation answers does, by whichever way."""
        return slots.answers_mark(self._store, self._list("validation"))

    def hand_in(self, as_shown: int | None = None, discarding: Iterable[Draft] = ()) -> None:
        """Fixes the answers. `as_shown` is the `answers_mark` of those that they have looked over."""
        with self._store.writing():
            self._require(["validation"])
            if slots.next_open(self._store, self._list("validation")) is not None:
                raise Refused("unanswered")
            if as_shown not in (None, self.answers_mark()):
                raise Refused("changed_elsewhere")
            self.discard(discarding)
            if self.unsent():
                raise Refused("unsent")
            slots.fix_list(self._store, self._list("validation"))
            self._write("handed_in", "yes")
            self.go_to(None)

    # Discussing

    def topics(self) -> list[Topic]:
        """The training items, most missed first."""
        with self._store.reading():
            self._require(("discussion", "waiting", "validation", "done"))
            golds = self._golds()
            given = {
                member.name: slots.training_answers(self._store, self._list("training", member))
                for member in panel.members(self._store)
            }
            own = slots.between(self._store, self._list("training"), 0, len(golds))
        finished = {name: values for name, values in given.items() if len(values) == len(golds)}
        topics = [
            Topic(
                slot.item,
                golds[slot.number],
                {name: self._feedback(values[slot.number], golds[slot.number]) for name, values in finished.items()},
            )
            for slot in own
        ]
        return sorted(topics, key=lambda topic: (-topic.missed, topic.item.id))

    def notes(self) -> dict[str, list[Note]]:
        """By item id; those on the whole task are under "". Hidden until one's own training is over."""
        found: dict[str, list[Note]] = {}
        if self.stage() != "training":
            for event in sorted(events.standing(self._store, "note", task=self.name), key=lambda each: each.actor):
                found.setdefault(event.key, []).append(Note(event.actor, event.value))
        return found

    def colleagues_notes_mark(self) -> str:
        """Changes whenever a colleague's notes do; empty while there are none."""
        theirs = [
            (item, note) for item, notes in self.notes().items() for note in notes if note.author != self._me.name
        ]
        return digest(sorted(theirs)).hex() if theirs else ""

    def _own_note(self, item: str) -> Response:
        return Response(events.current(self._store, "note", task=self.name, actor=self._me.name, key=item))

    def _may_write_note(self, item: str) -> bool:
        """Notes freeze so that none tells of a validation item. One that was begun in time can still be finished."""
        stage = self.stage()
        if stage == "validation" and self.drafts.get("note", item):
            return not slots.answered_in_app(self._store, self._list("validation"))
        return stage in ("discussion", "waiting")

    def begin_note(self, item: str) -> tuple[str, str]:
        """Their note as it is posted, and as they left it."""
        with self._store.writing():
            if not self._may_write_note(item):
                raise Refused("notes_frozen")
            posted = self._own_note(item)
            draft = self.drafts.get("note", item) or posted
            self.drafts.keep("note", item, draft)
        return posted.value or "", draft.value or ""

    def write_note(self, item: str, text: str) -> None:
        with self._store.writing():
            self._require(("discussion", "waiting", "validation"), "notes_frozen")
            if not self._may_write_note(item):
                raise Refused("notes_frozen")
            self._write("note", text, item)
            self.drafts.keep("note", item, None)

    def say_ready(self, discarding: Iterable[Draft] = ()) -> None:
        with self._store.writing():
            self._require(("discussion", "waiting", "validation"))
            self.discard(discarding)
            if self.unsent():
                raise Refused("unsent")
            self._write("ready", "yes")
            progress.open_where_ready(self._store)

    def _write(self, kind: events.Kind, value: str, key: str = "") -> None:
        if len(value) > MAX_NOTE:
            raise Refused("too_long")
        events.record(self._store, kind, value.strip(), task=self.name, actor=self._me.name, key=key)
