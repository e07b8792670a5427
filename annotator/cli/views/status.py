"""A study's status, printed once or kept live."""

from collections.abc import Iterator
from datetime import UTC, datetime

from rich.console import RenderableType

from annotator.cli.views.grid import grid, plain
from annotator.core.text import counted, listed, shortened
from annotator.store.flags import Flag
from annotator.study.status import AnnotatorStatus, Status, TaskStatus

_STYLES = {"training": "cyan", "discussion": "yellow", "waiting": "dim", "validation": "bold", "done": "green"}
_MOST_FLAGS = 3
_MOST_COLUMNS, _MOST_WIDE_COLUMNS = 5, 3


def status_view(status: Status, seen: frozenset[Flag] | None = None) -> Iterator[RenderableType]:
    """`seen` makes it the live view, in which other flags are new. They come first, as a small window cuts the end."""
    title = f"{status.protocol} (with simulated annotators)" if status.simulated else status.protocol
    yield plain(title if seen is None else f"{title}   Ctrl+C closes this view", "bold")
    yield from _flags(status.flags, seen)
    yield _people(status)
    yield ""
    yield _tasks(status)
    if away := [f"{m.name} ({'excluded' if m.excluded else 'withdrawn'})" for m in status.panel if not m.active]:
        yield plain(f"No longer on the panel: {listed(away)}")
    for task in status.tasks:
        if failed := [each.annotator for each in task.annotators if each.below_pass_mark]:
            yield plain(f"Under the training pass mark in {task.task}: {listed(failed)}", "yellow")


def _flags(flags: list[Flag], seen: frozenset[Flag] | None) -> Iterator[RenderableType]:
    if flags:
        yield plain(f"{counted(len(flags), 'flag')}; `annotate review` has them all. The newest:")
    for flag in flags[: -_MOST_FLAGS - 1 : -1]:
        text = f"{flag.item}, {flag.annotator}: {shortened(flag.comment, 20)}"
        yield plain(f"  {text}") if seen is None or flag in seen else plain(f"  NEW {text}", "yellow")


def _people(status: Status) -> RenderableType:
    rows = []
    for entries in zip(*(task.annotators for task in status.tasks), strict=True):
        name = entries[0].annotator
        counts = [count for each in entries for count in (each.training, each.validation)]
        done, total = sum(count.done for count in counts), sum(count.total for count in counts)
        latest, task = max(zip(entries, status.tasks, strict=True), key=lambda pair: pair[0].last_answer or "")
        # A task that they have not begun is taken at the pace of their latest.
        left = sum(_minutes_left(each, latest.pace or 0) for each in entries)
        rows.append(
            [
                name,
                f"{done:,}/{total:,}",
                task.task if latest.last_answer else "",
                _ago(latest.last_answer),
                "" if latest.pace is None else f"{latest.pace:.1f} s",
                f"{left:,.0f} min" if latest.pace is not None and done < total else "",
            ]
        )
    return grid(["Annotator", ">Answered", "Last task", "Last answer", ">Pace", ">Time left"], rows)


def _minutes_left(entry: AnnotatorStatus, usual_pace: float) -> float:
    if entry.minutes_left is not None:
        return entry.minutes_left
    return sum(count.total - count.done for count in (entry.training, entry.validation)) * usual_pace / 60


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
    count = {"training": entry.training, "validation": entry.validation}.get(entry.phase)
    if count is None:
        return "ready" if entry.phase == "waiting" else entry.phase
    word = {"training": "train ", "validation": ""}[entry.phase] if short else f"{entry.phase} "
    return f"{word}{count.done}/{count.total}"


def _tally(task: TaskStatus) -> str:
    phases = [each.phase for each in task.annotators]
    return ", ".join(f"{phases.count(phase)} {phase}" for phase in _STYLES if phase in phases)


def _holding_up(task: TaskStatus) -> list[str]:
    """Nobody holds the others up while all are equally far."""
    behind = task.waiting_for or [
        each.annotator for each in task.annotators if each.validation.done < each.validation.total
    ]
    return ["everyone"] if len(behind) == len(task.annotators) > 1 else behind


def _ago(at: str | None) -> str:
    if at is None:
        return "none yet"
    minutes = (datetime.now(UTC) - datetime.fromisoformat(at)).total_seconds() / 60
    if minutes < 1:
        return "just now"
    return f"{minutes:.0f} min ago" if minutes < 120 else f"{minutes / 60:.0f} h ago"
