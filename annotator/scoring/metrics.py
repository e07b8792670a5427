"""Metrics: the only scorer, for a panel, its members and models alike.

Every metric gives a score for each item whose mean is its value. Intervals and paired tests need nothing else.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from annotator.core.records import Answer, Gold
from annotator.scoring import intervals
from annotator.scoring.arrays import Floats, Ints, distinct, np
from annotator.scoring.intervals import Estimate
from annotator.scoring.sheets import Sheet

# The jackknife leaves out one group of passages at a time. Large studies get fewer, as each takes a pass over them.
_GROUPS, _GROUPS_IF_LARGE, _LARGE = 200, 30, 5000


class Case(NamedTuple):
    """An answer to items with this gold, and how many items that stands for. An abstention's answer is None."""

    answer: Answer | None
    gold: Gold
    weight: float


class Metric(ABC):
    """Its values run from `worst` to 1."""

    name: str
    worst = 0.0

    @abstractmethod
    def value(self, sheet: Sheet) -> float: ...

    @abstractmethod
    def item_scores(self, sheet: Sheet) -> Floats: ...

    @abstractmethod
    def by_person(self, sheet: Sheet) -> dict[int, float]: ...

    @abstractmethod
    def estimate(self, sheet: Sheet, item_scores: Floats, seed: int) -> Estimate: ...


class MeanMetric(Metric):
    """A mean over items of `score(answer, gold)`, from 0 to 1. With `right_or_wrong`, it is always 0 or 1."""

    def __init__(self, name: str, score: Callable[[Answer, Gold], float], *, right_or_wrong: bool) -> None:
        self.name, self.right_or_wrong = name, right_or_wrong
        self._score = cache(score)

    def score(self, answer: Answer | None, gold: Gold) -> float:
        return 0.0 if answer is None else float(self._score(answer, gold))

    def entry_scores(self, sheet: Sheet) -> Floats:
        pairs, index = sheet.pairs
        return np.array([self.score(*pair) for pair in pairs], float)[index]

    def item_scores(self, sheet: Sheet) -> Floats:
        points = sheet.items.sums(sheet.item, self.entry_scores(sheet))
        return points / np.maximum(np.bincount(sheet.item, minlength=len(sheet.items)), 1)

    def value(self, sheet: Sheet) -> float:
        return float(self.item_scores(sheet).mean())

    def by_person(self, sheet: Sheet) -> dict[int, float]:
        points, counts = np.bincount(sheet.people, self.entry_scores(sheet)), np.bincount(sheet.people)
        return {person: float(points[person] / counts[person]) for person in np.flatnonzero(counts).tolist()}

    def estimate(self, sheet: Sheet, item_scores: Floats, seed: int) -> Estimate:
        passages = sheet.items.passages
        if not self.right_or_wrong:
            return intervals.bootstrapped(item_scores, passages, seed)
        return (intervals.accuracy if sheet.person is None else intervals.mean)(item_scores, passages)


class WholeMetric(Metric):
    """One that is not a mean over items, such as macro-F1 or a correlation.

    Several people's score is the mean of their own, each weighed by their number of answers.
    Where a few items carry much of the weight, `most_items` says how many equal items the golds are worth.
    """

    def __init__(
        self,
        name: str,
        compute: Callable[[Sequence[Case]], float],
        *,
        worst: float = 0.0,
        most_items: Callable[[Sequence[Gold]], float] | None = None,
    ) -> None:
        self.name, self.worst = name, worst
        self._compute, self._most_items = compute, most_items

    def _cases(self, sheet: Sheet) -> Callable[[Floats], dict[int, list[Case]]]:
        """Each person's, under any weights of the entries."""
        pairs, pair = sheet.pairs
        keys, case = distinct(sheet.people * len(pairs) + pair)
        people = [divmod(key, len(pairs)) for key in keys.tolist()]

        def under(weights: Floats) -> dict[int, list[Case]]:
            cases: dict[int, list[Case]] = {}
            for (person, index), weight in zip(people, np.bincount(case, weights).tolist(), strict=True):
                if weight:
                    cases.setdefault(person, []).append(Case(pairs[index][0], pairs[index][1], weight))
            return cases

        return under

    def _mean(self, cases: dict[int, list[Case]]) -> float:
        sizes = [math.fsum(each.weight for each in own) for own in cases.values()]
        scores = map(self._compute, cases.values())
        return math.fsum(size * score for size, score in zip(sizes, scores, strict=True)) / math.fsum(sizes)

    def value(self, sheet: Sheet) -> float:
        return self._mean(self._cases(sheet)(sheet.weight))

    def by_person(self, sheet: Sheet) -> dict[int, float]:
        return {person: self._compute(own) for person, own in self._cases(sheet)(sheet.weight).items()}

    def item_scores(self, sheet: Sheet) -> Floats:
        """The jackknife's pseudo-values: the value, plus on one item of each group how far that group pulls it."""
        cases_under, count = self._cases(sheet), len(sheet.items)
        value, group = self._mean(cases_under(sheet.weight)), _groups(sheet.items.passages)
        scores, sizes = np.full(count, value), np.bincount(group)
        if len(sizes) > 1:
            weights = (np.where(group[sheet.item] == each, 0, sheet.weight) for each in range(len(sizes)))
            without = np.array([self._mean(cases_under(each)) for each in weights])
            pulls = (count - sizes) * (value - without)
            scores[np.unique(group, return_index=True)[1]] += pulls - pulls.sum() * sizes / count
        return scores

    def estimate(self, sheet: Sheet, item_scores: Floats, seed: int) -> Estimate:
        share, count = intervals.mean((item_scores - self.worst) / (1 - self.worst), sheet.items.passages)[:2]
        if self._most_items:
            count = min(count, self._most_items(sheet.items.golds))
        return Estimate(self.worst + share * (1 - self.worst), count, self.worst)


def _groups(passages: Ints) -> Ints:
    return distinct(passages)[1] % (_GROUPS if len(passages) <= _LARGE else _GROUPS_IF_LARGE)
