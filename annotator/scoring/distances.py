"""How far apart two answers are, from 0 to 1. Agreement is built on this."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cache

from annotator.core.records import Answer
from annotator.scoring.arrays import Floats, Ints, distinct, np
from annotator.scoring.ballots import Ballots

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


class Graded(Distance):
    """`between` is asked about every two different answers that were given. Reports give the `name`."""

    def __init__(self, name: str, between: Callable[[Answer, Answer], float]) -> None:
        self.name, self._between = name, cache(between)

    def _summed(self, answer: Answer, weights: Sequence[tuple[Answer, float]]) -> float:
        return math.fsum(weight * self._between(answer, other) for other, weight in weights if other != answer)

    def to_colleagues(self, ballots: Ballots) -> Floats:
        return np.array([self._summed(each, list(counts.items())) for counts in ballots.counts() for each in counts])

    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        given = [(answer, share) for answer, share in zip(answers, shares.tolist(), strict=True) if share]
        return np.array([self._summed(answer, given) for answer in answers])


class NoDistance(Distance):
    def __init__(self, reason: str) -> None:
        self._reason = reason

    def to_colleagues(self, ballots: Ballots) -> Floats:
        raise Undefined(self._reason)

    def to_everyone(self, answers: Sequence[Answer], shares: Floats) -> Floats:
        raise Undefined(self._reason)
