"""A study's status, printed once."""

from collections.abc import Iterator

from rich.console import RenderableType

from annotator.cli.views.grid import grid, plain
from annotator.core.text import counted, listed, shortened
from annotator.store.flags import Flag
from annotator.study.status import AnnotatorStatus, Status, TaskStatus
from annotator.study.totals import holding_up, minutes_since, totals

_STYLES = {
    "training": "cyan",
    "retry": "cyan",
    "barred": "red",
    "discussion": "yellow",
    "waiting": "dim",
    "validation": "bold",
    "done": "green",
}
_MOST_FLAGS = 3
_MOST_COLUMNS, _MOST_WIDE_COLUMNS = 5, 3


def status_view(status: Status) -> Iterator[RenderableType]:
    title = f"{status.protocol} (with simulated annotators)" if status.simulated else status.protocol
    yield plain(title, "bold")
    yield from _flags(status.flags)
    yield _people(status)
    yield ""
    yield _tasks(status)
    if away := [f"{m.name} ({'excluded' if m.excluded else 'withdrawn'})" for m in status.panel if not m.active]:
        yield plain(f"No longer on the panel: {listed(away)}")
    for task in status.tasks:
        if failed := [each.annotator for each in task.annotators if each.below_pass_mark]:
            yield plain(f"Under the training pass mark in {task.task}: {listed(failed)}", "yellow")


def _flags(flags: list[Flag]) -> Iterator[RenderableType]:
    if flags:
        yield plain(f"{counted(len(flags), 'flag')}; `annotate review` has them all. The newest:")
    for flag in flags[: -_MOST_FLAGS - 1 : -1]:
        yield plain(f"  {flag.item}, {flag.annotator}: {shortened(flag.comment, 20)}")


def _people(status: Status) -> RenderableType:
    rows = (
        [
            each.name,
            f"{each.done:,}/{each.total:,}",
            each.last_task,
            _ago(each.last_answer),
            "" if each.pace is None else f"{each.pace:.1f} s",
            "" if each.minutes_left is None else f"{each.minutes_left:,.0f} min",
        ]
        for each in totals(status)
    )
    return grid(["Annotator", ">Answered", "Last task", "Last answer", ">Pace", ">Time left"], rows)


def _tasks(status: Status) -> RenderableType:
    names = [each.annotator for each in status.tasks[0].annotators]
    if len(names) > _MOST_COLUMNS:
        return grid(
            ["Task", "Phases", "Waiting for"], ([t.task, _tally(t), listed(_holding_up(t), 4)] for t in status.tasks)
        )
    rows = (
        [
            task.task,
            *(
                plain(_phase(each, short=len(names) > _MOST_WIDE_COLUMNS) + " ", _STYLES[each.phase])
                for each in task.annotators
            ),
            listed(_holding_up(task), 3),
        ]
        for task in status.tasks
    )
    return grid(["Task", *names, "Waiting for"], rows)


def _phase(entry: AnnotatorStatus, *, short: bool) -> str:
    count = {"training": entry.training, "retry": entry.training, "validation": entry.validation}.get(entry.phase)
    if count is None:
        return "ready" if entry.phase == "waiting" else entry.phase
    word = {"training": "train ", "retry": "retry ", "validation": ""}[entry.phase] if short else f"{entry.phase} "
    return f"{word}{count.done}/{count.total}"


def _tally(task: TaskStatus) -> str:
    phases = [each.phase for each in task.annotators]
    return ", ".join(f"{phases.count(phase)} {phase}" for phase in _STYLES if phase in phases)


def _holding_up(task: TaskStatus) -> list[str]:
    return holding_up(task, "everyone")


def _ago(at: str | None) -> str:
    if at is None:
        return "none yet"
    minutes = minutes_since(at)
    if minutes < 1:
        return "just now"
    return f"{minutes:.0f} min ago" if minutes < 120 else f"{minutes / 60:.0f} h ago"
