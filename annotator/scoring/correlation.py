"""Correlations of numbers with their golds. No answer counts as the end of the scale that is further from the gold."""

from annotator.core.spec import Scale
from annotator.scoring.arrays import Floats, Ints, distinct, np, ratio
from annotator.scoring.metrics import Cases, Scorer


def _numbers(scale: Scale, cases: Cases) -> tuple[Floats, Floats]:
    """Each case's answer and gold."""
    answers, golds = np.array([(answer, gold[0]) for answer, gold in cases.pairs], float)[cases.pair].T
    furthest = np.where(golds - scale.low > scale.high - golds, scale.low, scale.high)
    return np.where(np.isnan(answers), furthest, answers), golds


def _correlation(cases: Cases, answers: Floats, golds: Floats, weights: Floats) -> Floats:
    """It is 0 where either side never varies."""
    x, y = (each - ratio(cases.sums(weights * each), cases.sums(weights))[cases.person] for each in (answers, golds))
    spread = np.sqrt(cases.sums(weights * x * x) * cases.sums(weights * y * y))
    return np.clip(ratio(cases.sums(weights * x * y), np.where(spread > 1e-9, spread, 0)), -1, 1)


def pearson(scale: Scale, cases: Cases) -> Scorer:
    answers, golds = _numbers(scale, cases)
    return lambda weights: _correlation(cases, answers, golds, weights)


def spearman(scale: Scale, cases: Cases) -> Scorer:
    by_answer, by_gold = (_places(cases, each) for each in _numbers(scale, cases))
    return lambda weights: _correlation(cases, mid_ranks(by_answer, weights), mid_ranks(by_gold, weights), weights)


def _places(cases: Cases, values: Floats) -> Ints:
    """In order of person, and then of value."""
    different, place = np.unique(values, return_inverse=True)
    return distinct(cases.person * len(different) + place)[1]


def mid_ranks(places: Ints, weights: Floats) -> Floats:
    """Entries with one place are tied."""
    sizes = np.bincount(places, weights)
    ranks: Floats = (np.cumsum(sizes) - sizes / 2)[places]
    return ranks


def mean_error(scale: Scale, cases: Cases) -> Scorer:
    errors = np.abs(np.subtract(*_numbers(scale, cases)))
    return lambda weights: ratio(cases.sums(weights * errors), cases.sums(weights))
