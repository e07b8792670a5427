"""Our statistics beside SciPy's, statsmodels' and published values."""

import json

import numpy as np
import pytest
from scipy import stats as scipy_stats
from statsmodels.stats import contingency_tables, inter_rater, multitest, proportion

from annotator import api
from annotator.scoring import intervals, paired, planning, sheets
from annotator.scoring.ballots import Items
from tests.support import coverage


@pytest.mark.parametrize(("right", "count"), [(71, 100), (0, 10), (10, 10), (1, 3), (7455, 8315)])
def test_wilson(right, count):
    assert intervals.wilson(right / count, count) == pytest.approx(
        proportion.proportion_confint(right, count, method="wilson")
    )


@pytest.mark.parametrize("counts", [(0, 0), (0, 6), (3, 14), (9, 9), (10, 9), (4000, 4200)])
def test_mcnemar(counts):
    expected = contingency_tables.mcnemar([[5, counts[0]], [counts[1], 5]], exact=True).pvalue
    assert paired.mcnemar(*counts) == pytest.approx(expected)


def test_holm():
    p_values = [0.04, 0.001, 0.5, 0.012, 0.04]
    assert paired.holm(p_values) == pytest.approx(multitest.multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(("count", "tolerance"), [(12, 1e-12), (80, 0.015), (5000, 0.03)])
def test_sign_flip(count, tolerance):
    differences = np.random.default_rng(count).normal(1 / count**0.5, 1, count)
    expected = scipy_stats.permutation_test(
        (differences,), np.mean, permutation_type="samples", n_resamples=20_000 if count < 99 else 2000, rng=0
    )
    assert paired.sign_flip(differences, 0) == pytest.approx(expected.pvalue, abs=tolerance)


def test_the_difference_interval_is_bonett_and_prices_for_independent_items():
    differences = np.array([1.0] * 14 + [-1.0] * 3 + [0.0] * 83)
    first, second = 15 / 102, 4 / 102
    half = scipy_stats.norm.ppf(0.975) * ((first + second - (first - second) ** 2) / 102) ** 0.5
    assert paired.difference_interval(paired.gaps(differences, 0 * differences, np.arange(100))) == pytest.approx(
        (first - second - half, first - second + half)
    )


def test_the_planned_number_of_items_gives_the_promised_power():
    dice, count = np.random.default_rng(0), planning.items_for_gap(0.85, 0.15)
    human, model = dice.random((2000, count)) < 0.85, dice.random((2000, count)) < 0.70
    found = [paired.mcnemar(int((h & ~m).sum()), int((m & ~h).sum())) < 0.05 for h, m in zip(human, model, strict=True)]
    assert 0.77 < np.mean(found) < 0.87


def agreement_of(by_item):
    triples = [
        (item, who, label)
        for item, labels in enumerate(by_item)
        for who, label in enumerate(labels)
        if label is not None
    ]
    return api.aggregate(triples).tasks[0]


def test_fleiss_kappa():
    ratings = np.random.default_rng(1).choice(4, (60, 5), p=[0.6, 0.2, 0.1, 0.1])
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings)[0])
    assert agreement_of(ratings.tolist()).fleiss_kappa == pytest.approx(expected)


def test_the_published_cases_of_alpha_and_kappa(shared):
    cases = json.loads((shared / "expected/agreement.json").read_text(encoding="utf-8"))
    for name in ("krippendorff_2011_4x12", "krippendorff_3x15", "krippendorff_2004_binary"):
        assert agreement_of(zip(*cases[name]["coders_by_units"], strict=True)).alpha == pytest.approx(
            cases[name]["recomputed"]["nominal"]
        )
    counts = cases["fleiss_wikipedia"]["subjects_by_category_counts"]
    for name, ratings in (
        ("fleiss_1971", cases["fleiss_1971"]["subjects_by_ratings"]),
        ("fleiss_wikipedia", [np.repeat(range(5), row).tolist() for row in counts]),
    ):
        assert agreement_of(ratings).fleiss_kappa == pytest.approx(cases[name]["recomputed"]["kappa"])


@pytest.mark.parametrize(
    ("ratings", "reason"), [([["a", None], [None, "b"]], "two people"), ([["a", "a"], ["a", "a"]], "one label")]
)
def test_undefined_agreement_is_null_with_its_reason(ratings, reason):
    result = agreement_of(ratings)
    assert (result.alpha, result.fleiss_kappa) == (None, None) and reason in result.undefined["alpha"]


def test_the_alphas_of_ratings_are_krippendorffs():
    """His 2011 example of four coders and twelve units, for which he gives 0.849 and 0.815."""
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    triples = [(unit, who, each) for who, row in enumerate(coders) for unit, each in enumerate(row) if each != "."]
    [task] = api.aggregate(triples, kind="rating").tasks
    assert (task.alpha, task.alpha_ordinal) == pytest.approx((0.849, 0.815), abs=5e-4)


def test_a_paired_test_of_macro_f1_rarely_tells_equals_apart():
    dice, kind = np.random.default_rng(0), coverage.BY_MACRO_F1
    shares, alarms = [0.6, 0.25, 0.1, 0.05], []
    for _ in range(300):
        gold = dice.choice(4, 100, p=shares)
        people, model = np.where(dice.random((2, 100)) < 0.7, gold, dice.choice(4, (2, 100), p=shares))
        items = Items([""] * 100, [(each,) for each in gold.tolist()], np.arange(100))
        human, other = (
            kind.headline.item_scores(sheets.of_lists(items, zip(each.tolist()))) for each in (people, model)
        )
        alarms.append(paired.sign_flip(human - other, 0) < 0.05)
    assert np.mean(alarms) <= 0.07


def test_macro_f1_is_as_uncertain_as_its_rarest_label():
    answers = [(item, name, "罕见" if item < 3 else "常见") for item in range(100) for name in "abc"]
    result = api.aggregate(answers, {item: answer for item, _, answer in answers}, metric="macro_f1")
    assert result.score == 100 and result.ci[0] < 80  # three right out of three prove little
