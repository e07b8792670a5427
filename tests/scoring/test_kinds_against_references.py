"""The figures of strata, sets and ratings beside SciPy's, statsmodels' and their plain definitions."""

import json
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import proportion

from annotator import api
from annotator.scoring import intervals, paired
from annotator.scoring.ballots import Items

ITEMS, PEOPLE, LABELS = 30, 4, "abcd"
pytestmark = pytest.mark.parametrize("seed", range(3))


def responses(dice, answer):
    """For each item, by person. Some are missing and some abstain (None), as everyone does on the first item."""
    return [
        {
            who: answer(item) if item and dice.random() < 0.9 else None
            for who in range(PEOPLE)
            if who == 0 or dice.random() < 0.8
        }
        for item in range(ITEMS)
    ]


def scored(by_item, golds, cell, **settings):
    rows = [
        (item, who, "" if each is None else cell(each)) for item, own in enumerate(by_item) for who, each in own.items()
    ]
    return api.aggregate(rows, dict(enumerate(map(cell, golds))), empty="abstain", **settings).tasks[0]


def cast(by_item):
    return [[each for each in own.values() if each is not None] for own in by_item]


def mean_individual(by_item, golds, metric):
    pairs = [[(own[who], golds[item]) for item, own in enumerate(by_item) if who in own] for who in range(PEOPLE)]
    return 100 * np.average(list(map(metric, pairs)), weights=list(map(len, pairs)))


def alpha(units, distance):
    units = [unit for unit in units if len(unit) > 1]
    values = [each for unit in units for each in unit]
    observed = sum(distance(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2))
    return 1 - observed * (len(values) - 1) / sum(distance(*pair) for pair in permutations(values, 2))


def micro_f1(pairs):
    pairs = [(given or set(), wanted) for given, wanted in pairs]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def macro_f1(pairs):
    """Each thing starts with its label."""

    def only(label, things):
        return {each for each in things or () if each[0] == label}

    used = {each[0] for pair in pairs for things in pair for each in things or ()}
    return np.mean([micro_f1([(only(label, a), only(label, b)) for a, b in pairs]) for label in used])


def voted(by_item, golds):
    """Each item twice: without the parts that exactly half chose, and with them."""
    return [
        ({part for part in set().union(*own) if 2 * sum(part in each for each in own) >= len(own) + more}, gold)
        for own, gold in zip(cast(by_item), golds, strict=True)
        for more in (0, 1)
    ]


def test_ratings(seed):
    dice = np.random.default_rng(seed)
    golds = (dice.integers(11, size=ITEMS) / 2).tolist()
    by_item = responses(dice, lambda item: int(np.clip(round(golds[item] + dice.normal()), 0, 5)))
    task, units = scored(by_item, golds, str, kind="rating"), cast(by_item)

    def correlation(pairs, form=np.array):
        answers, wanted = np.array(pairs, float).T
        return stats.pearsonr(form(np.where(np.isnan(answers), 5 * (wanted <= 2.5), answers)), form(wanted)).statistic

    means = [(np.mean(own) if own else None, gold) for own, gold in zip(units, golds, strict=True)]
    assert task.metrics["pearson"] == pytest.approx(100 * correlation(means))
    assert task.metrics["spearman"] == pytest.approx(100 * correlation(means, stats.rankdata))
    errors = [max(gold, 5 - gold) if mean is None else abs(mean - gold) for mean, gold in means]
    assert task.metrics["mean_error"] == pytest.approx(np.mean(errors))
    assert task.mean_individual == pytest.approx(mean_individual(by_item, golds, correlation))

    counts = np.bincount([each for unit in units if len(unit) > 1 for each in unit], minlength=6).tolist()

    def ordinal(a, b):
        return (sum(counts[min(a, b) : max(a, b) + 1]) - (counts[a] + counts[b]) / 2) ** 2

    assert task.alpha == pytest.approx(alpha(units, lambda a, b: (a - b) ** 2))
    assert task.alpha_ordinal == pytest.approx(alpha(units, ordinal))


def test_sets_of_labels(seed):
    dice = np.random.default_rng(seed)

    def some(rate):
        return {label for label in LABELS if dice.random() < rate}

    def masi(a, b):
        return 0 if a == b else 1 - len(a & b) / len(a | b) * (2 / 3 if a < b or b < a else 1 / 3)

    golds = [some(0.3) for _ in range(ITEMS)]
    by_item = responses(dice, lambda item: golds[item] ^ some(0.2))
    task = scored(by_item, golds, lambda each: json.dumps(sorted(each)), kind="multi-label")
    assert task.ties
    assert task.metrics["macro_f1"] == pytest.approx(100 * macro_f1(voted(by_item, golds)))
    assert task.metrics["micro_f1"] == pytest.approx(100 * micro_f1(voted(by_item, golds)))
    assert task.mean_individual == pytest.approx(mean_individual(by_item, golds, macro_f1))
    assert task.alpha == pytest.approx(alpha(cast(by_item), masi))


def test_entities(seed):
    dice, passage = np.random.default_rng(seed), "北京上海北京"

    def some(rate):
        return {(label, start) for label in LABELS for start in (0, 2, 4) if dice.random() < rate}

    def cell(found):
        return json.dumps(
            [{"label": label, "start": at, "end": at + 2, "text": passage[at : at + 2]} for label, at in sorted(found)]
        )

    golds = [some(0.2) for _ in range(ITEMS)]
    by_item = responses(dice, lambda item: golds[item] ^ some(0.1))
    task, pairs = scored(by_item, golds, cell, kind="entities"), voted(by_item, golds)
    texts = [[{(label, passage[at : at + 2]) for label, at in found} for found in pair] for pair in pairs]
    assert task.ties
    assert task.metrics["strict_f1"] == pytest.approx(100 * micro_f1(pairs))
    assert task.metrics["strict_macro_f1"] == pytest.approx(100 * macro_f1(pairs))
    assert task.metrics["cluener"] == pytest.approx(100 * macro_f1(texts))
    assert task.mean_individual == pytest.approx(mean_individual(by_item, golds, micro_f1))
    assert task.pairwise_f1 == pytest.approx(micro_f1([pair for own in cast(by_item) for pair in combinations(own, 2)]))


def test_the_mean_over_subjects_with_one_or_two_items_each(seed):
    dice, strata = np.random.default_rng(seed), np.arange(14) % 9
    items = Items([""] * 14, [("a",)] * 14, np.arange(14), strata)
    first, second = (dice.random((2, 14)) < 0.6).astype(float)

    def over_subjects(scores):
        return np.mean([scores[strata == each].mean() for each in range(9)])

    estimate = intervals.accuracy(first, items.passages, items.weights)
    kish = 9**2 / (5 / 2 + 4)
    low, high = proportion.proportion_confint(estimate.value * kish, kish, method="wilson")
    assert estimate.value == pytest.approx(over_subjects(first))
    assert estimate.interval == pytest.approx((low, high), abs=0.02)
    assert estimate.effective_items <= kish + 1e-9

    gaps = paired.gaps(first, second, items.passages, items.weights)
    exact = stats.permutation_test(
        ((first - second) * items.weights,), np.mean, permutation_type="samples", n_resamples=2**14
    )
    assert gaps.mean == pytest.approx(over_subjects(first) - over_subjects(second))
    assert paired.test(gaps, 0).p == pytest.approx(exact.pvalue)


@pytest.mark.parametrize("metric", ["macro_f1", "micro_f1"])
def test_a_tie_between_two_wrong_sets_still_has_a_better_side(seed, metric):
    """One person always finds more of the gold than the other, and neither finds it all."""
    dice, golds = np.random.default_rng(seed), [set(LABELS)] * ITEMS
    orders = [dice.permutation(list(LABELS)).tolist() for _ in golds]
    by_item = [{0: set(order[:1]), 1: set(order[:3])} for order in orders]
    task = scored(by_item, golds, lambda each: json.dumps(sorted(each)), kind="multi-label", metric=metric)
    reference = macro_f1 if metric == "macro_f1" else micro_f1
    assert task.tie_bounds == pytest.approx(
        [100 * reference([(own[who], golds[0]) for own in by_item]) for who in (0, 1)]
    )
