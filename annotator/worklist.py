"""What one annotator may see and do. The app talks to nothing else."""

from collections.abc import Collection
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from annotator import progress
from annotator.errors import UserError
from annotator.kinds import Kind, kind_of
from annotator.progress import Count, Progress
from annotator.protocol.phases import Stage
from annotator.records import Gold, Item, Phase, Response
from annotator.spec import Task
from annotator.store import answers, events, panel, slots
from annotator.store.connection import Store
from annotator.text import digest

MAX_NOTE = 20_000
Reason = Literal["withdrawn", "wrong_stage", "notes_frozen", "unanswered", "too_long"]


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
        flag = events.current(self._store, "flag", task=self.name, actor=self._me.name, key=slot.item.id)
        return Card(slot.position, slot.item, slot.passage, slot.response, flag, filled)

    def answer(self, phase: Phase, position: int, response: Response) -> None:
        """On disk when this returns, with the place to go on from. A second training answer does not count."""
        owner = self._list(phase)
        with self._store.writing():
            self._require([phase])
            [slot] = slots.between(self._store, owner, position, position + 1)
            if response.value is not None:
                response = structs.replace(response, value=self.kind.check(response.value, slot.item.options))
            answers.record(self._store, self._me.id, slot.number, response)
            panel.remember(self._store, self._me.id, f"draft:{slot.item.id}", "")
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

    def flag(self, item: str, comment: str) -> None:
        """Only the coordinator sees it. An empty comment takes the flag away."""
        self._write("flag", comment, item)

    def hand_in(self) -> None:
        with self._store.writing():
            self._require(["validation"])
            if slots.next_open(self._store, self._list("validation")) is not None:
                raise Refused("unanswered")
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

    def write_note(self, item: str, text: str) -> None:
        with self._store.writing():
            self._require(("discussion", "waiting"), "notes_frozen")
            self._write("note", text, item)

    def say_ready(self) -> None:
        with self._store.writing():
            self._require(("discussion", "waiting", "validation"))
            self._write("ready", "yes")
            progress.open_where_ready(self._store)

    def _write(self, kind: events.Kind, value: str, key: str = "") -> None:
        if len(value) > MAX_NOTE:
            raise Refused("too_long")
        events.record(self._store, kind, value.strip(), task=self.name, actor=self._me.name, key=key)
