"""The alternative annotator test (Calderon, Reichart and Dror, 2025): could a judge stand in for one of the panel?"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from annotator.core.records import Answer
from annotator.scoring import intervals, student
from annotator.scoring.arrays import Floats, Ints, Mask, np
from annotator.scoring.ballots import ABSTAINED, Ballots

EPSILON = 0.1
LEAST_ITEMS = 30
_FALSE_DISCOVERIES = 0.05


class Duels(NamedTuple):
    """For each answer that has a colleague's beside it: how it and the judge's measure against the colleagues'."""

    ballots: Ballots
    own: Floats
    judges: Floats


class Outcome(NamedTuple):
    """`p` has an entry for each person with enough items. With no such person, there is no winning rate."""

    winning_rate: float | None
    advantage: float
    p: list[float]


def shared(ballots: Ballots) -> Ballots:
    """The answers that have a colleague's beside them."""
    cast = ballots.of_responses(ballots.answer != ABSTAINED)
    return cast.of_responses(cast.responses[cast.item] > 1)


def duels(ballots: Ballots, judged: Sequence[Answer | None], measure: Callable[[Answer, Answer], float]) -> Duels:
    """Of `shared` ballots. Where the judge gave no answer, its measure is NaN."""
    between, means = cache(measure), []
    for counts, given in zip(ballots.counts(), judged, strict=True):
        for answer in counts:
            others, size = counts | {answer: counts[answer] - 1}, sum(counts.values()) - 1
            means += [
                np.nan if each is None else sum(votes * between(each, other) for other, votes in others.items()) / size
                for each in (answer, given)
            ]
    return Duels(ballots, *np.array(means).reshape(-1, 2).round(9)[ballots.tally.entry].T)


def alt_test(misfits: Duels, epsilon: float, granted: Mask) -> Outcome:
    """The judge wins the `granted` items, and loses any other that it did not answer."""
    ballots = misfits.ballots
    theirs = np.where(granted[ballots.item], -np.inf, np.nan_to_num(misfits.judges, nan=np.inf))
    as_good, behind = theirs <= misfits.own, np.sign(theirs - misfits.own)
    by_person = np.split(np.argsort(ballots.annotator, kind="stable"), np.cumsum(np.bincount(ballots.annotator)))
    tested = [own for own in by_person if len(own) >= LEAST_ITEMS]
    advantage = float(np.mean([as_good[own].mean() for own in tested or filter(len, by_person)]))
    p = [_p_value(behind[own] - epsilon, ballots.items.passages[ballots.item[own]]) for own in tested]
    return Outcome(_discoveries(p) / len(p) if p else None, advantage, p)


def _p_value(values: Floats, passages: Ints) -> float:
    """A t-test of their mean being under 0. Items on one passage are one unit."""
    sums, _ = intervals.passage_sums(values - values.mean(), passages)
    if len(sums) < 2:
        return 1.0
    t = values.mean() / max(intervals.variance_of_mean(sums, len(values)) ** 0.5, 1e-12)
    return float(student.below(np.array([t]), np.array([len(sums) - 1.0]))[0])


def _discoveries(p: Sequence[float]) -> int:
    """By Benjamini and Yekutieli's method."""
    step = _FALSE_DISCOVERIES / len(p) / sum(1 / rank for rank in range(1, len(p) + 1))
    return max((rank for rank, each in enumerate(sorted(p), 1) if each <= rank * step), default=0)
