"""Rankings of systems: against other tools, at the edges, and in simulation."""

import json

import msgspec
import numpy as np
import pytest
import statsmodels.api as sm
from msgspec import structs
from scipy import stats
from statsmodels.stats.multitest import multipletests

from annotator import api
from annotator.scoring import alt_test, bradley_terry, rater_effects, student
from tests.support.rankings import Preferences, Ratings, judgements, simulate

MERITS = (0.8, 0.4, 0.3, 0.0)
STUDIES = [Preferences(MERITS, 40), Preferences(MERITS, 40, lean=1, sides=0.8), Ratings(MERITS, 40, uneven=True)]


def study(design, seed=0):
    return design.study(np.random.default_rng(seed))


def dummies(codes):
    return np.eye(codes.max() + 1)[codes]


def ranked(tmp_path, kind, rows):
    """Each system's figures by name, and the tests, from rows of prompt, annotator, systems and answer."""
    header = "prompt,annotator," + ("left,right,winner" if kind == "preference" else "system,score")
    path = tmp_path / "judged.csv"
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]), encoding="utf-8")
    [task] = api.aggregate(path, kind=kind).tasks
    json.dumps(msgspec.to_builtins([task.systems, task.judging]), allow_nan=False)
    assert all(each.ci[0] <= each.score <= each.ci[1] for each in task.systems if each.ci)
    return {each.system: each for each in task.systems}, task.judging


def told_apart(judging):
    return {(each.first, each.second) for each in judging.pairs if each.verdict == "first ahead"}


def votes(left, right, wins, losses=0):
    return [(n, "ann", left, right, "left" if n < wins else "right") for n in range(wins + losses)]


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 9, 333, 1e6])
def test_students_t_is_scipys(freedom):
    t = np.array([-9, -2, 0, 0.3, 2, 5, 30.0])
    assert student.below(t, np.full(7, freedom)) == pytest.approx(stats.t.cdf(t, freedom), rel=1e-4)
    assert student.for_95_percent(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-4)


def test_judges_discoveries_are_benjamini_and_yekutielis():
    for p in np.random.default_rng(0).random((40, 8)) ** 5:
        assert alt_test._discoveries(list(p)) == multipletests(p, method="fdr_by")[0].sum()


def test_the_test_of_a_judge_is_a_t_test():
    values = np.random.default_rng(0).integers(-1, 2, 50) - 0.1
    expected = stats.ttest_1samp(values, 0, alternative="less").pvalue
    assert alt_test._p_value(values, np.arange(50)) == pytest.approx(expected)


def test_strengths_and_their_errors_are_those_of_a_logistic_regression():
    judged = study(Preferences(MERITS, 300))
    design = (dummies(judged.shown[:, 0]) - dummies(judged.shown[:, 1]))[:, 1:]
    model = sm.GLM(judged.value, design, sm.families.Binomial())
    theirs, ours = model.fit(cov_type="cluster", cov_kwds={"groups": judged.prompt}), bradley_terry.fit(judged, 0)
    assert np.log(ours.strengths[1:] / ours.strengths[0]) == pytest.approx(theirs.params, abs=1e-6)
    drawn = np.random.default_rng(0).multivariate_normal(theirs.params, theirs.cov_params(), 5000)
    drawn = np.pad(drawn, ((0, 0), (1, 0)))
    rates = (stats.logistic.cdf(drawn[:, :, None] - drawn[:, None]).sum(axis=2) - 0.5) / 3
    assert ours.high - ours.low == pytest.approx(2 * 196 * rates.std(axis=0), rel=0.1)


@pytest.mark.parametrize("raters", [1, 40], ids=["few raters", "a crowd"])
def test_adjusted_means_and_their_tests_are_those_of_weighted_least_squares(raters):
    judged, dice = study(Ratings(MERITS, 120, uneven=True)), np.random.default_rng(0)
    judged = structs.replace(judged, annotator=judged.annotator * raters + dice.integers(raters, size=1440))
    judged = judged.only(dice.random(1440) < 0.8)
    system, output = judged.shown[:, 0], judged.prompt * 4 + judged.shown[:, 0]
    rater = np.unique(judged.annotator, return_inverse=True)[1]
    design = np.hstack([dummies(system)[:, 1:], dummies(rater)[:, 1:], dummies(judged.prompt)])
    model = sm.WLS(judged.value, design, 1 / np.bincount(output)[output])
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": judged.prompt, "use_correction": False})
    ours = rater_effects.fit(judged, 0)
    assert ours.scores[1:] - ours.scores[0] == pytest.approx(theirs.params[:3], abs=1e-7)
    # Ours allows for the terms that were fitted, so it is a little more cautious.
    shares = stats.t.isf(ours.p[0, 1:] / 2, 100) / np.abs(theirs.tvalues[:3])
    assert (shares > 0.8).all() and (shares < 1).all()


@pytest.mark.parametrize("design", STUDIES, ids=["balanced", "lopsided", "ratings"])
@pytest.mark.parametrize("seed", range(3))
def test_row_order_sides_and_names_change_nothing(design, seed):
    judged, dice = study(design, seed), np.random.default_rng(seed)
    code, fit = dice.permutation(4), design.fit(judged, 0)
    other = judged.only(dice.permutation(len(judged.value)))
    other = structs.replace(other, shown=code[other.shown], annotator=other.annotator.max() - other.annotator)
    if isinstance(design, Preferences):
        other = structs.replace(other, shown=other.shown[:, ::-1], value=1 - other.value)
    again = design.fit(other, 0)
    for name in ("scores", "plain", "low", "high", "strengths"):
        assert getattr(again, name)[code] == pytest.approx(getattr(fit, name), abs=1e-4, nan_ok=True)
    assert again.p[np.ix_(code, code)] == pytest.approx(fit.p, abs=1e-4)


def test_strata_weigh_the_same_whatever_their_size():
    won, stratum = np.arange(100) < 90, (np.arange(100) >= 90).astype(int)
    preferences = judgements([(0, 1)] * 100, won, np.arange(100), stratum=stratum)
    assert bradley_terry.fit(preferences, 0).scores == pytest.approx([50, 50])
    ratings = judgements([0] * 100, 1 + 4 * won, np.arange(100), stratum=stratum)
    assert rater_effects.fit(ratings, 0).scores == pytest.approx([3])


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("preference", votes("a", "b", 1)),
        ("preference", [(0, n, *pair, "left") for n in range(9) for pair in ("ab", "bc", "ac")]),
        ("preference", [(n, "ann", *pair, "tie") for n in range(9) for pair in ("ab", "bc", "ca")]),
        ("rating", [(0, "ann", "a", 2), (0, "ann", "b", 5)]),
        ("rating", [(0, n, name, score) for n in range(9) for name, score in (("a", 1), ("b", 5))]),
        ("rating", [(n, "ann", name, 3) for n in range(9) for name in "abc"]),
        ("rating", [(n, "ann", "a", n % 5) for n in range(9)]),
        ("rating", [(n, n, "a", n % 5) for n in range(9)]),
        ("rating", [(n, name, name, n % 5) for n in range(9) for name in "ab"]),
    ],
    ids=["one vote", "one prompt", "ties", "two ratings", "one rated prompt", "equal", "alone", "crowd", "own raters"],
)
def test_tables_that_show_no_gap_get_no_verdict(tmp_path, kind, rows):
    systems, judging = ranked(tmp_path, kind, rows)
    assert not told_apart(judging) and all(each.ci or each.lack for each in systems.values())


def test_unbeaten_systems_have_no_strength_and_are_not_told_apart(tmp_path):
    systems, judging = ranked(tmp_path, "preference", votes("a", "c", 40) + votes("b", "c", 40) + votes("c", "d", 9, 9))
    assert [(systems[name].lack, systems[name].strength) for name in "ab"] == [("unbeaten", None)] * 2
    assert told_apart(judging) == {(first, second) for first in "ab" for second in "cd"}
    assert systems["a"].ci[0] < 70 and systems["a"].ci[1] > 95  # it might always beat b, or never


@pytest.mark.parametrize(("wins", "pairs"), [(2, 0), (4, 0), (30, 4)])
def test_a_few_votes_between_two_groups_do_not_put_them_in_order(tmp_path, wins, pairs):
    rows = votes("a", "b", 50, 50) + votes("c", "d", 50, 50) + votes("a", "c", wins)
    assert len(told_apart(ranked(tmp_path, "preference", rows)[1])) == pairs


def test_of_two_unconnected_groups_the_one_with_more_votes_is_ranked(tmp_path):
    systems, _ = ranked(tmp_path, "preference", votes("a", "b", 2, 1) + votes("c", "d", 20, 10))
    assert [(systems[name].lack, systems[name].score, systems[name].rank) for name in "ab"] == [
        ("unconnected", None, None)
    ] * 2
    assert systems["c"].strength == pytest.approx(2 / 3)


@pytest.mark.parametrize("design", [STUDIES[0], STUDIES[2]], ids=["preferences", "ratings"])
def test_a_system_that_was_never_judged_changes_nothing(design):
    judged = study(design)
    fit = design.fit(structs.replace(judged, systems=["absent", *judged.systems], shown=judged.shown + 1), 0)
    assert fit.lacks == {0: "unjudged"} and fit.scores[1:] == pytest.approx(design.fit(judged, 0).scores)


def test_a_long_chain_of_systems_is_fitted_to_its_ends(monkeypatch):
    monkeypatch.setattr(bradley_terry, "RESAMPLES", 4)
    link, prompt = np.divmod(np.arange(149 * 100), 100)
    fit = bradley_terry.fit(judgements(np.stack([link, link + 1], 1), prompt > 0, prompt), 0)
    assert fit.strengths[:-1] / fit.strengths[1:] == pytest.approx(99, rel=1e-3)
    assert np.isfinite([fit.low, fit.high]).all() and np.isfinite(fit.p).all()


def test_one_persons_two_answers_to_a_pair_count_once_for_agreement(tmp_path):
    path = tmp_path / "twice.csv"
    rows = ["1,ann,x,y,x", "1,ann,y,x,y", "1,bo,y,x,tie", "2,ann,x,y,y", "2,bo,y,x,y"]
    path.write_text("\n".join(["prompt,annotator,left,right,winner", *rows]), encoding="utf-8")
    [task] = api.aggregate(path, kind="preference").tasks
    assert (task.answers, task.alpha, task.systems[0].system, task.systems[0].score) == (4, 1, "y", 70)


@pytest.mark.parametrize(
    "design",
    [
        Preferences((0.0,) * 2, 30, lean=1.5),
        Preferences((0.0,) * 3, 10, lean=1.5, sides=0.8),
        Ratings((0.0,) * 2, 10, people=1, uneven=True),
        Ratings((0.0,) * 3, 10, people=1, skewed=True),
    ],
    ids=["left favoured", "sides 80/20", "uneven raters", "skewed"],
)
def test_equal_systems_are_seldom_told_apart(design):
    found = simulate(design, 200)
    assert found.false_alarms <= 5.5 and found.intervals >= 92 and found.ranks >= 94.5


@pytest.mark.parametrize("design", [Preferences((0.7, 0), 100), Ratings((0.4, 0), 100)], ids=["preferences", "ratings"])
def test_a_moderate_gap_is_shown_on_100_prompts(design):
    assert simulate(design, 30).power >= 90
