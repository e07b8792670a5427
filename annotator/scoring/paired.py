"""Tests and intervals for the difference between two scores on the same items."""

import math
from collections.abc import Sequence

import numpy as np

from annotator.scoring.arrays import Floats, Ints
from annotator.scoring.intervals import Z, passage_sums

_FLIPS = 20_000
_EXACT_UP_TO = 16
_NORMAL_FROM = 5_000


def mcnemar(only_first: int, only_second: int) -> float:
    """Exact and two-sided."""
    total = only_first + only_second
    tail = math.fsum(
        math.exp(math.lgamma(total + 1) - math.lgamma(k + 1) - math.lgamma(total - k + 1) - total * math.log(2))
        for k in range(min(only_first, only_second) + 1)
    )
    return 1.0 if abs(only_first - only_second) <= 1 else min(2 * tail, 1.0)


def sign_flip(differences: Floats, passages: Ints, seed: int) -> float:
    """Two-sided. The items of one passage flip together."""
    sums, _ = passage_sums(differences, passages)
    sums = sums[np.abs(sums) > 1e-12]
    seen = abs(float(sums.sum())) - 1e-9
    sizes = np.sort(np.abs(sums))
    if len(sizes) == 0 or sizes[-1] - sizes[0] < 1e-12:
        return mcnemar(int((sums > 0).sum()), int((sums < 0).sum()))
    if len(sizes) >= _NORMAL_FROM:
        return math.erfc(max(seen, 0) / math.sqrt(2 * float(sizes @ sizes)))
    if len(sizes) <= _EXACT_UP_TO:
        flips = np.arange(2 ** len(sizes))[:, None] >> np.arange(len(sizes)) & 1
        return float((np.abs((2 * flips - 1) @ sizes) >= seen).mean())
    dice = np.random.RandomState(seed % 2**32)
    batches = (dice.randint(2, size=(1000, len(sizes)), dtype=np.int8) * 2 - 1 for _ in range(_FLIPS // 1000))
    return (1 + sum(int((np.abs(signs @ sizes) >= seen).sum()) for signs in batches)) / (1 + _FLIPS)


def difference_interval(differences: Floats, passages: Ints) -> tuple[float, float]:
    """Bonett and Price's interval, which adds one passage won by each side, here with passages as units."""
    sums, sizes = passage_sums(differences, passages)
    usual = float(sizes.mean())
    sums, sizes = np.append(sums, [usual, -usual]), np.append(sizes, [usual, usual])
    centre = float(sums.sum() / sizes.sum())
    residuals = sums - centre * sizes
    half = Z * math.sqrt(float(residuals @ residuals)) / float(sizes.sum())
    return max(centre - half, -1.0), min(centre + half, 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
