"""How far each annotator has come. It reads counts, never an answer or a gold."""

from msgspec import Struct

from annotator.core.records import Phase
from annotator.protocol.phases import Stage, stage_of
from annotator.store import events, passing, slots
from annotator.store.panel import Member
from annotator.store.study_file import Store


class Count(Struct, frozen=True):
    done: int
    total: int

    @property
    def left(self) -> int:
        return self.total - self.done


class Progress(Struct, frozen=True):
    stage: Stage
    training: Count
    validation: Count
    retry: Count = Count(0, 0)

    @property
    def current(self) -> Count:
        return {"training": self.training, "retry": self.retry, "barred": self.retry}.get(self.stage, self.validation)


def list_id(store: Store, task: str, phase: Phase, member: Member) -> slots.ListId:
    return slots.ListId(store.task_ids[task], phase, member.id)


def is_open(store: Store, task: str) -> bool:
    return bool(events.current(store, "opened", task=task))


def has_handed_in(store: Store, task: str, member: Member) -> bool:
    """Someone can be given more items after they handed in, or be let to revise. They then hand in again."""
    said = events.current(store, "handed_in", task=task, actor=member.name)
    return bool(said) and slots.all_final(store, list_id(store, task, "validation", member))


def stage(store: Store, task: str, member: Member) -> Stage:
    with store.reading():
        return stage_of(
            training=passing.standing(store, task, member.id),
            ready=bool(events.current(store, "ready", task=task, actor=member.name)),
            opened=is_open(store, task),
            handed_in=has_handed_in(store, task, member),
        )


def count(store: Store, task: str, phase: Phase, member: Member) -> Count:
    owner = list_id(store, task, phase, member)
    total = slots.size(store, owner)
    return Count(total - slots.unanswered(store, owner), total)


def progress(store: Store, task: str, member: Member) -> Progress:
    now = stage(store, task, member)
    counts = count(store, task, "training", member), count(store, task, "validation", member)
    return Progress(now, *counts, count(store, task, "retry", member) if now in ("retry", "barred") else Count(0, 0))


def waiting_for(store: Store, task: str) -> list[str]:
    """Who has yet to say that they are ready."""
    if is_open(store, task):
        return []
    said = events.standing(store, "ready", task=task) + events.standing(store, "handed_in", task=task)
    ready = {event.actor for event in said}
    return [member.name for member in passing.members(store, task) if member.active and member.name not in ready]


def open_where_ready(store: Store) -> list[str]:
    """Open validation wherever the whole panel is ready. Only the study decides this, never a packet."""
    if store.setup.owner is not None:
        return []
    with store.writing():
        opening = [task for task in store.task_ids if not is_open(store, task) and not waiting_for(store, task)]
        for task in opening:
            events.record(store, "opened", "the panel was ready", task=task)
    return opening
