"""95% intervals for scores from 0 to 1. All are Wilson's, on an effective number of items."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from annotator.scoring.arrays import Floats, Ints, np

Z = 1.959963984540054
# How many passages' worth of weight the worst case has against the variance that was seen.
_CAUTION = 3
_RESAMPLES = 1000
# One item that is wrong leaves a chance of up to this in its stratum, by the exact binomial interval.
_ONE_ITEM_ALLOWS = 0.975


class Estimate(NamedTuple):
    """The value lies between `worst` and 1. The interval reaches at least `sway` below and above it."""

    value: float
    effective_items: float
    worst: float = 0.0
    sway: tuple[float, float] = (0.0, 0.0)

    @property
    def share(self) -> float:
        return (self.value - self.worst) / (1 - self.worst)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = (self.worst + end * (1 - self.worst) for end in wilson(self.share, self.effective_items))
        down, up = self.sway
        return max(min(low, self.value - down), self.worst), min(max(high, self.value + up), 1.0)


def wilson(share: float, count: float) -> tuple[float, float]:
    spread = Z * Z / count
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(max(share * (1 - share), 0) * spread + spread * spread / 4) / (1 + spread)
    return (max(centre - half, 0.0) if share > 0 else 0.0), (min(centre + half, 1.0) if share < 1 else 1.0)


def passage_sums(values: Floats, passages: Ints, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The weighted sum and the weight of each passage that has any items."""
    sizes = np.bincount(passages, weights).astype(float)
    sums = np.bincount(passages, values if weights is None else values * weights).astype(float)
    return sums[sizes > 0], sizes[sizes > 0]


def are_equal(weights: Floats | None) -> bool:
    return weights is None or bool((weights == weights[0]).all())


def effective_items(
    share: float, variance: float, sums: Floats, sizes: Floats, most_evidence: float = math.inf
) -> float:
    """How many independent right-or-wrong items would give this variance.

    Few errors say little about how errors cluster, so the design effect is drawn towards its worst case,
    in which a passage is all right or all wrong.
    """
    count = float(sizes.sum())
    worst = float(sizes @ sizes) / count
    evidence = min(int((sums > 1e-12).sum()), int((sums < sizes - 1e-12).sum()), len(sizes) - 1, most_evidence)
    if not 0 < share < 1:
        evidence = 0
    seen = variance * count / (share * (1 - share)) if evidence else worst
    return count * (evidence + _CAUTION) / (evidence * seen + _CAUTION * worst)


def variance_of_mean(residuals: Floats, count: float) -> float:
    """From each passage's summed departure from the mean."""
    passages = len(residuals)
    return float(residuals @ residuals) / count**2 * passages / max(passages - 1, 1)


def mean(values: Floats, passages: Ints, weights: Floats | None = None, most_evidence: float = math.inf) -> Estimate:
    share = _mean(values, weights)
    sums, sizes = passage_sums(values, passages, weights)
    variance = variance_of_mean(sums - share * sizes, len(values))
    count = effective_items(share, variance, sums, sizes, min(most_evidence, _freedom(sizes, weights)))
    return Estimate(share, count, sway=_sway(values, weights))


def _freedom(sizes: Floats, weights: Floats | None) -> float:
    """Satterthwaite's degrees of freedom: a variance that rests on a few heavy items is little evidence."""
    return math.inf if are_equal(weights) else max(float((sizes @ sizes) ** 2 / (sizes**4).sum()) - 1, 0)


def _sway(values: Floats, weights: Floats | None) -> tuple[float, float]:
    """How far down and up one item could move the mean. Wilson's interval can miss that for a very heavy item."""
    if weights is None or are_equal(weights):
        return 0.0, 0.0
    scores, reach = np.clip(values, 0, 1), _ONE_ITEM_ALLOWS * weights / weights.sum()
    return float((reach * scores).max()), float((reach * (1 - scores)).max())


def _mean(values: Floats, weights: Floats | None) -> float:
    return float(np.average(values, weights=None if are_equal(weights) else weights))


def accuracy(values: Floats, passages: Ints, weights: Floats | None = None) -> Estimate:
    """Plain Wilson where items weigh the same and share no passage. It is never narrower than on Kish's size."""
    share, count, _, sway = mean(values, passages, weights)
    if weights is not None and not are_equal(weights):
        return Estimate(share, min(count, len(values) ** 2 / float(weights @ weights)), sway=sway)
    shared = np.bincount(passages).max() > 1
    return Estimate(share, min(count, len(values)) if shared else len(values))


def bootstrapped(values: Floats, passages: Ints, seed: int, weights: Floats | None = None) -> Estimate:
    """For graded scores: the variance comes from resampling passages."""
    share = _mean(values, weights)
    sums, sizes = passage_sums(values, passages, weights)
    dice = np.random.RandomState(seed % 2**32)  # its stream is frozen across NumPy's versions
    batch = max(min(1_000_000 // len(sums), _RESAMPLES), 1)
    draws = (dice.randint(len(sums), size=(batch, len(sums))) for _ in range(0, _RESAMPLES, batch))
    variance = float(
        np.var(np.concatenate([sums[each].sum(axis=1) / sizes[each].sum(axis=1) for each in draws]), ddof=1)
    )
    count = effective_items(share, variance, sums, sizes, _freedom(sizes, weights))
    return Estimate(share, count, sway=_sway(values, weights))


def overall(tasks: Sequence[Estimate]) -> Estimate:
    """The plain mean of independent tasks."""
    if len(tasks) == 1:
        return tasks[0]
    value, worst = (math.fsum(each) / len(tasks) for each in zip(*((t.value, t.worst) for t in tasks), strict=True))
    squared, spread = len(tasks) ** 2, (value - worst) * (1 - value)
    if_alike = squared / math.fsum(1 / task.effective_items for task in tasks)
    seen = math.fsum(map(_variance, tasks))
    down, up = (max(each) / len(tasks) for each in zip(*(task.sway for task in tasks), strict=True))
    if seen < 1e-12:
        return Estimate(value, if_alike, worst, (down, up))
    # A task that is much smaller than the rest is not known exactly just because it has no error.
    most = max(task.effective_items for task in tasks)
    cautious = math.fsum(
        _variance(task, 2 / len(tasks) * max(1 - 2 * task.effective_items / most, 0)) for task in tasks
    )
    return Estimate(value, min(spread * squared / seen, max(spread * squared / cautious, if_alike)), worst, (down, up))


def _variance(task: Estimate, least_errors: float = 0) -> float:
    least = least_errors / (task.effective_items + 2 * least_errors)
    share = min(max(task.share, least), 1 - least)
    return (1 - task.worst) ** 2 * share * (1 - share) / task.effective_items
