"""The mean individual's interval for people like these: over annotators as well as items."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.scoring import student
from annotator.scoring.arrays import Floats, np
from annotator.scoring.intervals import Estimate, Z
from annotator.scoring.sheets import Sheet


class Spread(NamedTuple):
    """How one task's mean individual score rests on each person, by name.

    `shares` sum to 1, and `pulls` say how far each person moves the score. `noise` is the part of its variance
    that comes from people differing on the same item, which more people and more items both reduce.
    """

    shares: dict[str, float]
    pulls: dict[str, float]
    noise: float


def spread(sheet: Sheet, names: Sequence[str], own_scores: Mapping[int, float], marks: Floats) -> Spread | None:
    """`marks` has a score for each of the sheet's entries. There is no spread in one person."""
    if len(own_scores) < 2:
        return None
    responses = np.bincount(sheet.item, minlength=len(sheet.items))
    item_shares = sheet.items.weights / len(responses)
    weights = np.bincount(sheet.people, (item_shares / responses)[sheet.item]).tolist()
    mean = math.fsum(weights[person] * score for person, score in own_scores.items())
    # People lie closer to their own mean than to that of everyone like them.
    correction = math.sqrt(1 - math.fsum(weight**2 for weight in weights))
    squares = sheet.items.sums(sheet.item, marks**2) - sheet.items.sums(sheet.item, marks) ** 2 / responses
    return Spread(
        shares={names[person]: weights[person] for person in own_scores},
        pulls={names[person]: weights[person] * (score - mean) / correction for person, score in own_scores.items()},
        noise=max(float(item_shares**2 @ (squares / (responses * np.maximum(responses - 1, 1)))), 0),
    )


def interval(on_items: Estimate, tasks: Sequence[Spread], *, people: int = 1, items: int = 1) -> tuple[float, float]:
    """`on_items` is the mean over these tasks. `people` and `items` ask what so many times as many would give.

    A person who is good at one task is often good at the next, so their pulls are summed before they are squared.
    """
    shares: dict[str, float] = defaultdict(float)
    pulls: dict[str, float] = defaultdict(float)
    for task in tasks:
        for name, share in task.shares.items():
            shares[name] += share / len(tasks)
            pulls[name] += task.pulls[name] / len(tasks)
    variance = (on_items.value - on_items.worst) * (1 - on_items.value) / on_items.effective_items
    if variance < 1e-12:
        return on_items._replace(effective_items=on_items.effective_items * items).interval
    noise = min(math.fsum(task.noise for task in tasks) / len(tasks) ** 2, variance)
    skill = max(math.fsum(pull**2 for pull in pulls.values()) - noise, 0)
    panel = people / math.fsum(share**2 for share in shares.values())
    t = student.for_95_percent(max(panel - 1, 1))
    widened = (variance - noise) / items + (t / Z) ** 2 * (skill + noise / items) / people
    return on_items._replace(effective_items=on_items.effective_items * variance / widened).interval
