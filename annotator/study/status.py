"""Where a study stands. It holds no accuracy on validation."""

from statistics import median

from msgspec import Struct

from annotator import progress
from annotator.progress import Progress
from annotator.protocol.phases import Stage
from annotator.records import Phase
from annotator.store import answers, events, golds, panel
from annotator.store.panel import Member
from annotator.store.study_file import Store
from annotator.study import log

_PACE_OVER = 20


class Tally(Struct, frozen=True):
    done: int
    total: int


class AnnotatorStatus(Struct, frozen=True):
    """`pace` is the median seconds of their recent answers, and `minutes_left` is the whole task at that pace."""

    annotator: str
    phase: Stage
    training: Tally
    validation: Tally
    pace: float | None
    minutes_left: float | None
    last_answer: str | None
    below_pass_mark: bool


class TaskStatus(Struct, frozen=True):
    task: str
    open: bool
    waiting_for: list[str]
    annotators: list[AnnotatorStatus]


class Flag(Struct, frozen=True):
    task: str
    item: str
    annotator: str
    comment: str
    at: str


class LogEntry(Struct, frozen=True):
    at: str
    text: str


class Status(Struct, frozen=True):
    protocol: str
    simulated: bool
    finished: bool
    panel: list[Member]
    tasks: list[TaskStatus]
    flags: list[Flag]
    log: list[LogEntry]


def status(store: Store) -> Status:
    golds.require_study(store)
    members = panel.members(store)
    tasks = [_task_status(store, name, members) for name in store.tasks]
    return Status(
        store.setup.protocol.name,
        any(member.simulated for member in members),
        all(each.validation.done == each.validation.total for task in tasks for each in task.annotators),
        members,
        tasks,
        flags(store),
        [LogEntry(at, log.in_full(entry)) for at, entry in events.logged(store)],
    )


def flags(store: Store) -> list[Flag]:
    """Oldest first."""
    raised = sorted(events.standing(store, "flag"), key=lambda event: event.at)
    return [Flag(event.task, event.key, event.actor, event.value, event.at) for event in raised]


def _task_status(store: Store, task: str, members: list[Member]) -> TaskStatus:
    failed: set[str] = set()
    if (pass_mark := store.setup.protocol.pass_mark) is not None:
        from annotator.analysis.snapshot import training_scores

        failed = {name for name, score in training_scores(store, store.tasks[task]).items() if score < pass_mark}
    with store.reading():
        people = [
            _annotator_status(store, task, member, progress.progress(store, task, member), member.name in failed)
            for member in members
            if member.active
        ]
        return TaskStatus(task, progress.is_open(store, task), progress.waiting_for(store, task), people)


def _annotator_status(store: Store, task: str, member: Member, own: Progress, failed: bool) -> AnnotatorStatus:
    store.give_way()
    phase: Phase = "validation" if own.validation.done else "training"
    recent = answers.recent(store, store.task_ids[task], phase, member.id, _PACE_OVER)
    times = [seconds for seconds, _ in recent if seconds is not None]
    pace = median(times) if times else None
    left = sum(count.total - count.done for count in (own.training, own.validation))
    return AnnotatorStatus(
        member.name,
        own.stage,
        Tally(*own.training),
        Tally(*own.validation),
        pace,
        None if pace is None else pace * left / 60,
        max((at for _, at in recent), default=None),
        failed,
    )
