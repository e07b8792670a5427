"""Metrics: the only scorer, for a panel, its members and models alike.

Every metric gives a score for each item whose weighted mean is its value. Intervals and paired tests need nothing else.
"""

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


class Metric(ABC):
    """A headline's values run from `worst` to 1, and are printed times `scale`. One that has no value gives NaN."""

    name: str
    worst = 0.0
    scale = 100

    @abstractmethod
    def value(self, sheet: Sheet) -> float: ...

    @abstractmethod
    def item_scores(self, sheet: Sheet) -> Floats: ...

    @abstractmethod
    def by_person(self, sheet: Sheet) -> dict[int, float]: ...

    @abstractmethod
    def estimate(self, sheet: Sheet, item_scores: Floats, seed: int) -> Estimate: ...


class MeanMetric(Metric):
    """A mean over items of `score(answer, gold)`, from 0 to 1. With `right_or_wrong`, it is always 0 or 1.

    An answer that scores `close_enough` is not called a mistake.
    """

    def __init__(
        self, name: str, score: Callable[[Answer, Gold], float], *, right_or_wrong: bool, close_enough: float = 1
    ) -> None:
        self.name, self.right_or_wrong = name, right_or_wrong
        self._score, self._close_enough = cache(score), close_enough

    def score(self, answer: Answer | None, gold: Gold) -> float:
        return 0.0 if answer is None else float(self._score(answer, gold))

    def is_mistake(self, answer: Answer | None, gold: Gold) -> bool:
        return self.score(answer, gold) < self._close_enough - 1e-9

    def entry_scores(self, sheet: Sheet) -> Floats:
        pairs, index = sheet.pairs
        return np.array([self.score(*pair) for pair in pairs], float)[index]

    def item_scores(self, sheet: Sheet) -> Floats:
        points = sheet.items.sums(sheet.item, self.entry_scores(sheet))
        return points / np.maximum(np.bincount(sheet.item, minlength=len(sheet.items)), 1)

    def value(self, sheet: Sheet) -> float:
        return sheet.items.mean(self.item_scores(sheet))

    def by_person(self, sheet: Sheet) -> dict[int, float]:
        weights = sheet.items.weights[sheet.item]
        points, counts = (
            np.bincount(sheet.people, weights * self.entry_scores(sheet)),
            np.bincount(sheet.people, weights),
        )
        return {person: float(points[person] / counts[person]) for person in np.flatnonzero(counts).tolist()}

    def estimate(self, sheet: Sheet, item_scores: Floats, seed: int) -> Estimate:
        passages, weights = sheet.items.passages, sheet.items.weights
        if not self.right_or_wrong:
            return intervals.bootstrapped(item_scores, passages, seed, weights)
        return (intervals.accuracy if sheet.person is None else intervals.mean)(item_scores, passages, weights)


class Cases(NamedTuple):
    """Each different pair of an answer and a gold that each person has. An abstention's answer is None.

    `person` and `pair` have an entry for each case.
    """

    pairs: Sequence[tuple[Answer | None, Gold]]
    person: Ints
    pair: Ints

    def sums(self, values: Floats) -> Floats:
        """For each person."""
        return np.bincount(self.person, values).astype(float)


# From the cases' weights to each person's value.
Scorer = Callable[[Floats], Floats]


class WholeMetric(Metric):
    """One that is not a mean over items, such as macro-F1 or a correlation. Its scorer is run under many weights.

    Several people's score is the mean of their own, each weighed by their number of answers.
    Where a few items carry much of the weight, `most_items` says how many equal items the golds are worth.
    """

    def __init__(
        self,
        name: str,
        scorer: Callable[[Cases], Scorer],
        *,
        worst: float = 0.0,
        scale: int = 100,
        most_items: Callable[[Sequence[Gold]], float] | None = None,
    ) -> None:
        self.name, self.worst, self.scale = name, worst, scale
        self._scorer, self._most_items = scorer, most_items

    def _own_values(self, sheet: Sheet) -> Callable[[Floats], tuple[Floats, Floats]]:
        """Under any weights of the items: each person's value, and their weight."""
        pairs, pair = sheet.pairs
        keys, case = distinct(sheet.people * len(pairs) + pair)
        cases = Cases(pairs, *np.divmod(keys, len(pairs)))
        scorer = self._scorer(cases)

        def under(item_weights: Floats) -> tuple[Floats, Floats]:
            weights = np.bincount(case, sheet.weight * item_weights[sheet.item]).astype(float)
            return scorer(weights), cases.sums(weights)

        return under

    def value(self, sheet: Sheet) -> float:
        return _mean(*self._own_values(sheet)(sheet.items.weights))

    def by_person(self, sheet: Sheet) -> dict[int, float]:
        values, sizes = self._own_values(sheet)(sheet.items.weights)
        return {person: float(values[person]) for person in np.flatnonzero(sizes).tolist()}

    def item_scores(self, sheet: Sheet) -> Floats:
        """The jackknife's pseudo-values: the value, plus on one item of each group how far that group pulls it."""
        under, count, weights = self._own_values(sheet), len(sheet.items), sheet.items.weights
        value, group = _mean(*under(weights)), _groups(sheet.items.passages)
        scores, sizes = np.full(count, value), np.bincount(group, weights)
        if len(sizes) > 1:
            without = np.array([_mean(*under(np.where(group == each, 0, weights))) for each in range(len(sizes))])
            pulls, first = (count - sizes) * (value - without), np.unique(group, return_index=True)[1]
            scores[first] += (pulls - pulls.sum() * sizes / count) / weights[first]
        return scores

    def estimate(self, sheet: Sheet, item_scores: Floats, seed: int) -> Estimate:
        items, shares = sheet.items, (item_scores - self.worst) / (1 - self.worst)
        # A right answer's pseudo-value can be under 1, and would pass for an error. `most_items` is caution enough.
        errors = len(items) if self._most_items else _passages_with_errors(sheet)
        share, count, *_ = intervals.mean(shares, items.passages, items.weights, errors)
        if self._most_items:
            count = min(count, self._most_items(items.golds))
        return Estimate(self.worst + share * (1 - self.worst), count, self.worst)


def _mean(values: Floats, sizes: Floats) -> float:
    return float(np.average(values[sizes > 0], weights=sizes[sizes > 0]))


def _passages_with_errors(sheet: Sheet) -> int:
    pairs, pair = sheet.pairs
    is_wrong = np.array([answer not in gold for answer, gold in pairs])[pair]
    return int(np.count_nonzero(np.bincount(sheet.items.passages[sheet.item[is_wrong]])))


def _groups(passages: Ints) -> Ints:
    return distinct(passages)[1] % (_GROUPS if len(passages) <= _LARGE else _GROUPS_IF_LARGE)
