"""How far apart two answers are, from 0 to 1. Agreement is built on this."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import chain
from typing import Any

from annotator.core.records import Answer
from annotator.scoring.arrays import Floats, Ints, distinct, np
from annotator.scoring.ballots import Ballots
from annotator.scoring.correlation import mid_ranks

# Gives one value for the spellings of one answer.
Same = Callable[[Answer], Hashable]
NOMINAL = "nominal"


class Undefined(Exception):
    """Agreement has no value here; the message says why."""


class Distance(ABC):
    name = NOMINAL

    @abstractmethod
    def to_colleagues(self, ballots: Ballots) -> Floats:
        """For each entry of the tally, its summed distance to the item's other votes."""

    @abstractmethod
    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        """For each answer, its mean distance to answers that are given in these shares."""


class Nominal(Distance):
    """Answers are the same or they are not. This takes time linear in the answers."""

    def __init__(self, same: Same | None = None) -> None:
        self._same = same

    def _classes(self, answers: Sequence[Answer], same: Same) -> Ints:
        codes: dict[object, int] = {}
        return np.array([codes.setdefault(same(answer), len(codes)) for answer in answers], np.intp)

    def to_colleagues(self, ballots: Ballots) -> Floats:
        tally = ballots.tally
        alike = tally.votes.astype(float)
        if self._same:
            _, group = distinct(
                tally.item * len(ballots.answers) + self._classes(ballots.answers, self._same)[tally.answer]
            )
            alike = np.bincount(group, alike)[group].astype(float)
        apart: Floats = ballots.items.sums(tally.item, tally.votes)[tally.item] - alike
        return apart

    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        if not self._same:
            return 1 - shares
        classes = self._classes(answers, self._same)
        far: Floats = 1 - np.bincount(classes, shares)[classes].astype(float)
        return far


class Interval(Distance):
    """The squared difference of two numbers, as a share of the range of all that were given."""

    name = "interval"

    def _points(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        values = np.array(answers, float)
        points: Floats = (values - values.min()) / (np.ptp(values) or 1)
        return points

    def to_colleagues(self, ballots: Ballots) -> Floats:
        items, (item, answer, votes, _) = ballots.items, ballots.tally
        if not len(item):
            return np.zeros(0)
        size = items.sums(item, votes)[item]
        pairable = np.bincount(answer, votes * (size >= 2), len(ballots.answers))
        own = self._points(ballots.answers, pairable / max(pairable.sum(), 1))[answer]
        off = own - items.sums(item, votes * own)[item] / size
        apart: Floats = size * off**2 + items.sums(item, votes * off**2)[item]
        return apart

    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        points = self._points(answers, shares)
        off = points - shares @ points
        far: Floats = off**2 + shares @ off**2
        return far


class Ordinal(Interval):
    """Krippendorff's: the interval distance between ranks."""

    name = "ordinal"

    def _points(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        return mid_ranks(np.unique(np.array(answers, float), return_inverse=True)[1], shares)


class WithinItems(Distance):
    """For answers that can be compared only with those to the same item, so that there is no chance to allow for."""

    def __init__(self, name: str, between: Callable[[Answer, Answer], float]) -> None:
        self.name, self._between = name, cache(between)

    def to_colleagues(self, ballots: Ballots) -> Floats:
        return np.array(
            [
                math.fsum(votes * self._between(answer, other) for other, votes in counts.items() if other != answer)
                for counts in ballots.counts()
                for answer in counts
            ]
        )

    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        raise Undefined("such answers have no fixed units, so chance agreement is unknown")


def _masi(shared: Any, first: Any, second: Any) -> Any:
    """Passonneau's, from the sizes of two sets and of their overlap. It takes numbers or arrays."""
    is_equal, is_nested = (shared == first) & (shared == second), (shared == first) | (shared == second)
    return 1 - shared / (first + second - shared) * (1 + 1 * is_nested + 1 * is_equal) / 3


class Masi(WithinItems):
    """Between sets. The empty set is taken to have one member of its own."""

    _BLOCK = 1000

    def __init__(self) -> None:
        super().__init__("MASI", lambda a, b: _masi(len(set(a) & set(b)), len(a) or 1, len(b) or 1))

    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        columns = {member: n for n, member in enumerate(dict.fromkeys(chain([None], *answers)))}
        has = np.zeros((len(answers), len(columns)))
        for row, answer in enumerate(answers):
            has[row, [columns[member] for member in answer or [None]]] = 1
        sizes = has.sum(axis=1)
        blocks = (slice(start, start + self._BLOCK) for start in range(0, len(answers), self._BLOCK))
        return np.concatenate([_masi(has[each] @ has.T, sizes[each, None], sizes) @ shares for each in blocks])


class NoDistance(Distance):
    def __init__(self, reason: str) -> None:
        self._reason = reason

    def to_colleagues(self, ballots: Ballots) -> Floats:
        raise Undefined(self._reason)

    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        raise Undefined(self._reason)
