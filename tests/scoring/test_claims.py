"""The overall test, the verdicts' intervals, and the interval for people like these."""

import csv
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator import api
from annotator.exports.numbers import signed_interval
from annotator.scoring import intervals, planning
from annotator.scoring.verdicts import Side, judge
from tests.support.claims import false_alarms, population_coverage


@pytest.mark.parametrize(
    "design", [{"sizes": (30,) * 9}, {"sizes": (20, 200)}, {"sizes": (30,), "skill": 0.95}], ids=str
)
def test_equals_are_told_apart_overall_at_most_55_times_in_1000(design):
    assert max(false_alarms(1000, **design)) <= 5.5


@pytest.mark.parametrize("spread", [0, 5, 10])
@pytest.mark.parametrize("people", [3, 5, 10])
def test_the_interval_for_people_like_these_covers_at_least_90_times_in_100(people, spread):
    covered, over_items_alone, _ = population_coverage(250, people, spread, tasks=2)
    assert covered >= 90
    assert over_items_alone < 90 or not spread


def panel(skills, items):
    dice = random.Random(0)
    answers = [(item, who, "ab"[dice.random() > skill]) for item in range(items) for who, skill in enumerate(skills)]
    return api.aggregate(answers, dict.fromkeys(range(items), "a"))


def test_it_says_whether_more_people_or_more_items_would_narrow_it_more():
    assert panel([0.6, 0.75, 0.9], 1000).narrowing.better == "people"
    hard_or_easy = [(item, who, "ab"[item < 4]) for item in range(20) for who in range(10)]
    assert api.aggregate(hard_or_easy, dict.fromkeys(range(20), "a")).narrowing.better == "items"


def test_a_small_task_with_no_error_still_widens_the_overall_interval():
    dice = np.random.default_rng(0)
    studies = ([intervals.Estimate(dice.binomial(n, 0.86) / n, n) for n in (400, 10)] for _ in range(1000))
    assert np.mean([low <= 0.86 <= high for low, high in (intervals.overall(each).interval for each in studies)]) > 0.92


def test_one_person_has_no_such_interval():
    result = panel([0.8], 50)
    assert result.population_ci is None and "one person" in result.tasks[0].undefined["population_ci"]


@settings(max_examples=300)
@given(st.integers(0, 2**32 - 1), st.integers(1, 5), st.lists(st.integers(1, 60), min_size=1, max_size=3))
def test_an_interval_leaves_out_zero_exactly_when_a_side_is_ahead(seed, models, sizes):
    dice = np.random.default_rng(seed)
    steps, passage_size = dice.choice([1, 1, 3, 1000]), dice.choice([1, 1, 4])

    def side(size, steps, skill):
        scores = dice.binomial(steps, skill, size) / steps
        at_best = np.maximum(scores, dice.random(size) < 0.1) if dice.random() < 0.2 else None
        return Side(scores, np.arange(size) // passage_size, at_best)

    skills = dice.uniform(0.4, 0.9, models)
    contests = [[(side(n, steps, 0.85), side(n, 1000 if steps > 3 else 1, skill)) for n in sizes] for skill in skills]
    for found in judge(contests, seed):
        low, high = found.interval
        assert (found.outcome == "first ahead", found.outcome == "second ahead") == (low > 0, high < 0)
        assert low <= found.difference <= high and (found.p_holm < 0.05) == (low > 0 or high < 0)


def test_an_end_close_to_zero_is_printed_on_its_own_side():
    assert signed_interval((0.004, 12.34)) == "+0.004 to +12.3"


def test_nine_tasks_of_the_planned_size_show_the_planned_gap_among_five_models():
    gap, dice = planning.resolvable_gap(0.85, planning.items_overall([100] * 9), models=5), np.random.default_rng(0)

    def contest(gap):
        scores = (dice.random((9, 2, 100)) < [[0.85], [0.85 - gap]]).astype(float)
        return [(Side(human, np.arange(100)), Side(model, np.arange(100))) for human, model in scores]

    shown = [judge([contest(gap), *map(contest, [0] * 4)], 0)[0].outcome == "first ahead" for _ in range(200)]
    assert gap < planning.resolvable_gap(0.85, 100) / 2 and 0.72 < np.mean(shown) < 0.88


def test_on_real_crowd_data_one_more_worker_trails_the_vote_but_not_one_person(shared):
    def rows(name):
        with (shared / f"data/crowd/possent/{name}.csv").open(encoding="utf-8") as lines:
            return list(csv.reader(lines))[1:]

    gold, by_item, dice = dict(rows("truth")), {}, random.Random(0)
    for item, _, answer in rows("answer"):
        by_item.setdefault(item, []).append(answer == gold[item])
    behind = []
    for _ in range(300):
        right = np.array([dice.sample(by_item[item], 4) for item in dice.sample(sorted(by_item), 100)], float)
        people, fourth = right[:, :3].mean(axis=1), Side(right[:, 3], np.arange(100))
        sides = (Side(scores, np.arange(100)) for scores in (people.round(), people))
        behind.append([judge([[(side, fourth)]], 0)[0].outcome == "first ahead" for side in sides])
    the_vote, one_person = np.mean(behind, axis=0)
    assert the_vote > 0.1 and one_person <= 0.04
