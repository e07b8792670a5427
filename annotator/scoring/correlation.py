"""Correlations of numbers with their golds. No answer counts as the person's mean, and so tells nothing."""

from annotator.scoring.arrays import Floats, Ints, distinct, np, ratio
from annotator.scoring.metrics import Cases, Scorer


def _numbers(cases: Cases) -> tuple[Floats, Floats, Floats]:
    """For each case: the answer, the gold, and 1 if there is an answer."""
    rows = [(answer or 0, gold[0], answer is not None) for answer, gold in cases.pairs]
    answers, golds, answered = np.array(rows, float)[cases.pair].T
    return answers, golds, answered


def _correlation(cases: Cases, answers: Floats, golds: Floats, answered: Floats, weights: Floats) -> Floats:
    """It is 0 where either side never varies."""

    def centred(values: Floats, own: Floats) -> Floats:
        return values - ratio(cases.sums(own * values), cases.sums(own))[cases.person]

    x, y = answered * centred(answers, weights * answered), centred(golds, weights)
    spread = np.sqrt(cases.sums(weights * x * x) * cases.sums(weights * y * y))
    return np.clip(ratio(cases.sums(weights * x * y), np.where(spread > 1e-9, spread, 0)), -1, 1)


def pearson(cases: Cases) -> Scorer:
    answers, golds, answered = _numbers(cases)
    return lambda weights: _correlation(cases, answers, golds, answered, weights)


def spearman(cases: Cases) -> Scorer:
    answers, golds, answered = _numbers(cases)
    by_answer, by_gold = (_places(cases, each) for each in (answers, golds))
    return lambda weights: _correlation(
        cases, mid_ranks(by_answer, weights * answered), mid_ranks(by_gold, weights), answered, weights
    )


def _places(cases: Cases, values: Floats) -> Ints:
    """In order of person, and then of value."""
    different, place = np.unique(values, return_inverse=True)
    return distinct(cases.person * len(different) + place)[1]


def mid_ranks(places: Ints, weights: Floats) -> Floats:
    """Entries with one place are tied."""
    sizes = np.bincount(places, weights)
    ranks: Floats = (np.cumsum(sizes) - sizes / 2)[places]
    return ranks


def mean_error(cases: Cases) -> Scorer:
    """Over the items that were answered."""
    answers, golds, answered = _numbers(cases)
    errors = answered * np.abs(answers - golds)
    return lambda weights: ratio(cases.sums(weights * errors), cases.sums(weights * answered), float("nan"))
