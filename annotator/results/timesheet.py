"""Each person's active time in the app."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from annotator.core.records import TRAINING_PHASES
from annotator.store import answers, events, golds, panel
from annotator.store.study_file import Store


class TimeSpent(NamedTuple):
    """Other minutes went on guidelines, feedback and discussion. Imported ones are not in the total."""

    annotator: str
    answers: int
    training_minutes: float
    validation_minutes: float
    other_minutes: float
    total_minutes: float
    imported_minutes: float
    excluded: bool
    untimed_answers: int  # those of `answers` that came in workbooks


def timesheet(store: Store, tasks: Collection[str] = ()) -> list[TimeSpent]:
    answered: Counter[int] = Counter()
    untimed: Counter[int] = Counter()
    seconds: dict[tuple[object, str], float] = defaultdict(float)
    chosen = {golds.require_study(store).task_ids[task] for task in tasks or store.tasks}
    for annotator, task, phase, source, count, total in answers.time_spent(store):
        if task in chosen:
            answered[annotator] += count if source != "imported" else 0
            untimed[annotator] += count if source == "workbook" else 0
            phase = "training" if phase in TRAINING_PHASES else phase
            seconds[annotator, phase if source == "app" else source] += total
    for event in events.history(store, "time"):
        if len(chosen) == len(store.tasks) or event.task in tasks:
            seconds[event.actor, "other"] += store.decode(event.value, float)
    rows = []
    for member in panel.members(store):
        parts = [seconds[member.id, "training"], seconds[member.id, "validation"], seconds[member.name, "other"]]
        minutes = (round(each / 60, 1) for each in (*parts, sum(parts), seconds[member.id, "imported"]))
        rows.append(
            TimeSpent._make((member.name, answered[member.id], *minutes, bool(member.excluded), untimed[member.id]))
        )
    return rows
