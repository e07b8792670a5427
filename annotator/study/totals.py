"""A status summed up for each person."""

from datetime import UTC, datetime
from typing import NamedTuple

from annotator.study.status import AnnotatorStatus, Status, TaskStatus


class Total(NamedTuple):
    """Over all tasks."""

    name: str
    done: int
    total: int
    last_task: str
    last_answer: str | None
    pace: float | None
    minutes_left: float | None


def totals(status: Status) -> list[Total]:
    found = []
    for entries in zip(*(task.annotators for task in status.tasks), strict=True):
        going_on = [each for each in entries if each.phase != "barred"]
        counts = [*(each.training for each in entries), *(each.validation for each in going_on)]
        done, total = sum(count.done for count in counts), sum(count.total for count in counts)
        latest, task = max(zip(entries, status.tasks, strict=True), key=lambda pair: pair[0].last_answer or "")
        # A task that they have not begun is taken at the pace of their latest.
        left = sum(_minutes_left(each, latest.pace or 0) for each in going_on)
        found.append(
            Total(
                name=latest.annotator,
                done=done,
                total=total,
                last_task=task.task if latest.last_answer else "",
                last_answer=latest.last_answer,
                pace=latest.pace,
                minutes_left=left if latest.pace is not None and done < total else None,
            )
        )
    return found


def _minutes_left(entry: AnnotatorStatus, usual_pace: float) -> float:
    if entry.minutes_left is not None:
        return entry.minutes_left
    return (entry.training.left + entry.validation.left) * usual_pace / 60


def holding_up(task: TaskStatus, everyone: str) -> list[str]:
    """Nobody holds the others up while all are equally far, so one word then stands for their names."""
    behind = task.waiting_for or [
        each.annotator
        for each in task.annotators
        if each.phase == "validation" or (each.validation.left and each.phase != "barred")
    ]
    return [everyone] if len(behind) == len(task.annotators) > 1 else behind


def minutes_since(at: str) -> float:
    return (datetime.now(UTC) - datetime.fromisoformat(at)).total_seconds() / 60
