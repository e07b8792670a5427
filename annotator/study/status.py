"""Where a study stands. It holds no accuracy on validation."""

from statistics import median

from msgspec import Struct

from annotator.core.lazy import lazy_module
from annotator.core.records import Phase
from annotator.labelling import progress
from annotator.labelling.progress import Count, Progress
from annotator.protocol.phases import Stage
from annotator.results import log
from annotator.store import answers, events, golds, panel
from annotator.store.flags import Flag, flags
from annotator.store.panel import Member
from annotator.store.study_file import Store

snapshot = lazy_module("annotator.results.snapshot")  # it needs NumPy
_PACE_OVER = 20


class AnnotatorStatus(Struct, frozen=True):
    """`pace` is the median seconds of their recent answers, and `minutes_left` is the whole task at that pace."""

    annotator: str
    phase: Stage
    training: Count
    validation: Count
    pace: float | None
    minutes_left: float | None
    last_answer: str | None
    below_pass_mark: bool


class TaskStatus(Struct, frozen=True):
    task: str
    open: bool
    waiting_for: list[str]
    annotators: list[AnnotatorStatus]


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
        protocol=store.setup.protocol.name,
        simulated=any(member.simulated for member in members),
        finished=not any(each.validation.left and each.phase != "barred" for task in tasks for each in task.annotators),
        panel=members,
        tasks=tasks,
        flags=flags(store),
        log=[LogEntry(at, log.in_full(entry)) for at, entry in events.logged(store)],
    )


def _task_status(store: Store, task: str, members: list[Member]) -> TaskStatus:
    pass_mark, failed = store.setup.protocol.pass_mark, set[str]()
    if pass_mark is not None and not store.setup.protocol.pass_mark_binds:
        scores = snapshot.training_scores(store, store.tasks[task])
        failed = {name for name, score in scores.items() if score < pass_mark}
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
    return AnnotatorStatus(
        annotator=member.name,
        phase="validation" if own.stage == "training" and own.validation.done else own.stage,  # from a workbook
        training=own.retry if own.retry.total else own.training,
        validation=own.validation,
        pace=pace,
        minutes_left=None if pace is None else pace * (own.training.left + own.validation.left) / 60,
        last_answer=max((at for _, at in recent), default=None),
        below_pass_mark=failed,
    )
