"""Tests and intervals for the difference between two scores on the same items."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from annotator.scoring.arrays import Floats, Ints, np
from annotator.scoring.intervals import are_equal, passage_sums

LEVEL = 0.05
_FLIPS = 20_000
_EXACT_UP_TO = 16
_NORMAL_FROM = 5_000


class Gaps(NamedTuple):
    """One score minus another, summed over each passage. `sizes` counts the passages' items.

    `usual` is the size of a passage, with items weighed as those are that make up the variance.
    `largest` is the most by which an item can be won, as far as the scores show.
    `wins` has the items that only the first got right and those that only the second did, if both are right or wrong.
    """

    sums: Floats
    sizes: Floats
    usual: float
    largest: float
    wins: tuple[int, int] | None = None

    @property
    def mean(self) -> float:
        return math.fsum(self.sums) / float(self.sizes.sum())


class Test(NamedTuple):
    """A verdict rests on `cautious`, which allows for what the named test does not."""

    name: str
    p: float
    cautious: float


def gaps(first: Floats, second: Floats, passages: Ints, weights: Floats | None = None) -> Gaps:
    differences = first - second
    right_or_wrong = [bool(((scores == 0) | (scores == 1)).all()) for scores in (first, second)]
    can_be_counted = all(right_or_wrong) and are_equal(weights)
    wins = (int((differences > 0).sum()), int((differences < 0).sum())) if can_be_counted else None
    largest = 1.0 if any(right_or_wrong) else min(float(np.abs(differences).max()), 1.0) or 1.0
    sums, sizes = passage_sums(differences, passages, weights)
    heavy = 1.0 if weights is None else float((weights**3).sum() / (weights @ weights) / weights.mean())
    return Gaps(sums, sizes, heavy * float(sizes.mean()), largest, wins)


def over_tasks(tasks: Sequence[Gaps]) -> Gaps:
    """Each task weighs the same, whatever its number of items."""
    if len(tasks) == 1:
        return tasks[0]
    counts = np.array([task.sizes.sum() for task in tasks])
    weighted = list(zip(tasks, counts.mean() / counts, strict=True))
    return Gaps(
        np.concatenate([task.sums * weight for task, weight in weighted]),
        np.concatenate([task.sizes * weight for task, weight in weighted]),
        max(task.usual * weight for task, weight in weighted),
        max(task.largest for task in tasks),
    )


def test(seen: Gaps, seed: int) -> Test:
    """McNemar's test ignores passages. Flipping signs ignores that a mean of people loses often, but by little."""
    by_passage = sign_flip(seen.sums, seed)
    if seen.wins is None:
        centre, error = _centre_and_error(seen)
        return Test("sign-flip", by_passage, max(by_passage, math.erfc(abs(centre) / error / math.sqrt(2))))
    p = mcnemar(*seen.wins)
    return Test("exact McNemar", p, max(p, by_passage))


def mcnemar(only_first: int, only_second: int) -> float:
    """Exact and two-sided."""
    total = only_first + only_second
    tail = math.fsum(
        math.exp(math.lgamma(total + 1) - math.lgamma(k + 1) - math.lgamma(total - k + 1) - total * math.log(2))
        for k in range(min(only_first, only_second) + 1)
    )
    return 1.0 if abs(only_first - only_second) <= 1 else min(2 * tail, 1.0)


def _signs(count: int) -> Ints:
    """A row for every way to flip so many."""
    return 2 * (np.arange(2**count)[:, None] >> np.arange(count) & 1) - 1


def sign_flip(sums: Floats, seed: int) -> float:
    """Two-sided, from each passage's summed difference."""
    sums = sums[np.abs(sums) > 1e-12]
    seen = max(abs(float(sums.sum())) - 1e-9, 0)
    sizes = np.sort(np.abs(sums))
    if len(sizes) == 0 or sizes[-1] - sizes[0] < 1e-12:
        return mcnemar(int((sums > 0).sum()), int((sums < 0).sum()))
    if len(sizes) <= _EXACT_UP_TO:
        return float((np.abs(_signs(len(sizes)) @ sizes) >= seen).mean())
    distance = seen / math.sqrt(2 * float(sizes @ sizes))
    if len(sizes) >= _NORMAL_FROM:
        return math.erfc(distance)
    # Eight passages at a time, so that one random byte flips them all.
    tables = np.pad(sizes, (0, -len(sizes) % 8)).reshape(-1, 8) @ _signs(8).T
    dice, totals = np.random.RandomState(seed % 2**32), np.zeros(_FLIPS)
    for table in tables:
        totals += table.take(np.frombuffer(dice.bytes(_FLIPS), np.uint8))
    sampled = (1 + int((np.abs(totals) >= seen).sum())) / (1 + _FLIPS)
    return min(sampled, 2 * math.exp(-(distance**2)))  # Hoeffding's bound reaches below the flips' least p


def z_of(p: float) -> float:
    """The normal deviate with this two-sided p."""
    return -NormalDist().inv_cdf(min(max(p, 1e-300), 0.999) / 2)


def _centre_and_error(seen: Gaps) -> tuple[float, float]:
    """Bonett and Price's, who add one passage won by each side."""
    won = seen.usual * seen.largest
    sums, sizes = np.append(seen.sums, [won, -won]), np.append(seen.sizes, [seen.usual, seen.usual])
    centre = float(sums.sum() / sizes.sum())
    residuals = sums - centre * sizes
    return centre, math.sqrt(float(residuals @ residuals)) / float(sizes.sum())


def difference_interval(seen: Gaps, level: float = LEVEL) -> tuple[float, float]:
    centre, error = _centre_and_error(seen)
    return max(centre - z_of(level) * error, -1.0), min(centre + z_of(level) * error, 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
