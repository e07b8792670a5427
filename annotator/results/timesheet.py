"""Each person's active time in the app."""

from collections import Counter, defaultdict
from typing import NamedTuple

from annotator.store import answers, events, golds, panel
from annotator.store.study_file import Store


class TimeSpent(NamedTuple):
    """Other minutes went on guidelines, feedback and discussion."""

    annotator: str
    answers: int
    training_minutes: float
    validation_minutes: float
    other_minutes: float
    total_minutes: float


def timesheet(store: Store) -> list[TimeSpent]:
    answered: Counter[int] = Counter()
    seconds: dict[tuple[object, str], float] = defaultdict(float)
    for annotator, _, phase, count, total in answers.time_spent(golds.require_study(store)):
        answered[annotator] += count
        seconds[annotator, phase] += total
    for event in events.history(store, "time"):
        seconds[event.actor, "other"] += store.decode(event.value, float)
    rows = []
    for member in panel.members(store):
        parts = [seconds[member.id, "training"], seconds[member.id, "validation"], seconds[member.name, "other"]]
        rows.append(
            TimeSpent(member.name, answered[member.id], *(round(each / 60, 1) for each in (*parts, sum(parts))))
        )
    return rows
