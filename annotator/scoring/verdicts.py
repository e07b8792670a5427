"""Verdicts on a family of comparisons, each with an interval that leaves out zero exactly when a side is ahead."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from annotator.scoring import paired
from annotator.scoring.arrays import Floats, Ints
from annotator.scoring.paired import LEVEL, Gaps

Outcome = Literal["first ahead", "second ahead", "not distinguishable", "depends on unclear replies"]


class Side(NamedTuple):
    """Its score on each item of a task. `at_best` counts unclear replies as right, and is None if there are none."""

    scores: Floats
    passages: Ints
    at_best: Floats | None = None
    weights: Floats | None = None


class Finding(NamedTuple):
    """The first side minus the second. The interval and `p_holm` hold however the unclear replies fall."""

    difference: float
    interval: tuple[float, float]
    test: str
    p: float
    p_holm: float
    outcome: Outcome


# The two sides, on each of the tasks that they are compared on.
Contest = Sequence[tuple[Side, Side]]


class _Tested(NamedTuple):
    gaps: Gaps
    test: paired.Test


def judge(contests: Sequence[Contest], seed: int) -> list[Finding]:
    """With Holm's correction across the contests. Each interval has the level that its test was held to."""
    tested = [_scenarios(each, seed) for each in contests]
    p_values = [_least_favourable(each) for each in tested]
    adjusted = paired.holm(p_values)
    decided = sum(p < LEVEL for p in adjusted)
    ranks = list(map(sorted(p_values).index, p_values))  # equal contests share the stricter level
    return [
        _finding(own, adjusted[index], LEVEL / (len(tested) - min(ranks[index], decided)))
        for index, own in enumerate(tested)
    ]


def _scenarios(contest: Contest, seed: int) -> list[_Tested]:
    """First with every unclear reply wrong, and then with those of each side right."""

    def best(side: Side) -> Floats:
        return side.scores if side.at_best is None else side.at_best

    scenarios = [[paired.gaps(a.scores, b.scores, a.passages, a.weights) for a, b in contest]]
    if any(a.at_best is not None for a, _ in contest):
        scenarios.append([paired.gaps(best(a), b.scores, a.passages, a.weights) for a, b in contest])
    if any(b.at_best is not None for _, b in contest):
        scenarios.append([paired.gaps(a.scores, best(b), a.passages, a.weights) for a, b in contest])
    return [_Tested(gaps, paired.test(gaps, seed)) for gaps in map(paired.over_tasks, scenarios)]


def _least_favourable(scenarios: list[_Tested]) -> float:
    is_one_way = len({each.gaps.mean > 0 for each in scenarios}) == 1
    return max(each.test.cautious for each in scenarios) if is_one_way else 1.0


def _finding(scenarios: list[_Tested], p_holm: float, level: float) -> Finding:
    (gaps, test), ends = scenarios[0], [end for each in scenarios for end in _interval(each, level)]
    outcome: Outcome = "not distinguishable"
    if p_holm < LEVEL:
        outcome = "first ahead" if gaps.mean > 0 else "second ahead"
    elif any(each.test.cautious < level for each in scenarios):
        outcome = "depends on unclear replies"
    return Finding(gaps.mean, (min(ends), max(ends)), test.name, test.p, p_holm, outcome)


def _interval(tested: _Tested, level: float) -> tuple[float, float]:
    """Where the usual interval and the exact test disagree, the end near zero is Miettinen's, from the test's p."""
    gap, p = tested.gaps.mean, tested.test.cautious
    low, high = paired.difference_interval(tested.gaps, level)
    if (low > 0 or high < 0) != (p < level):
        near = gap * (1 - paired.z_of(level) / paired.z_of(p))
        low, high = (max(near, -1.0), high) if gap > 0 else (low, min(near, 1.0))
    return min(low, gap), max(high, gap)
