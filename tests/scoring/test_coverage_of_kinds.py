"""A few seeded studies of each sort. So few can only catch a large fault; the support module prints the full table."""

import pytest
from scipy.stats import binom

from tests.support import coverage_of_kinds as simulated
from tests.support.coverage_of_kinds import DESIGNS, METRICS, SKILLS, UNEVEN_DRAWS


def assert_covered(found, studies):
    """Fails on a count that a coverage of 95% would give less than once in a thousand."""
    least = 100 * binom.ppf(0.001, studies, 0.95) / studies
    assert {name: share for name, share in found.items() if share < least - 1e-9} == {}


@pytest.mark.parametrize("design", DESIGNS)
def test_the_mean_over_subjects_is_covered(design):
    assert min(simulated.stratified(design, SKILLS["middle"], 300).values()) >= 92


@pytest.mark.parametrize("skill", ["low", "high"])
def test_a_subject_of_one_item_beside_large_ones_is_covered(skill):
    assert min(simulated.stratified(next(iter(UNEVEN_DRAWS)), SKILLS[skill], 300).values()) >= 92


@pytest.mark.parametrize("design", ["67 subjects", "subjects of 4, 48 and 48"])
def test_the_weighted_test_rarely_tells_equals_apart_and_agrees_with_its_interval(design):
    alarms = simulated.false_alarms(design, SKILLS["middle"], 600)
    assert alarms.pop("interval disagrees") == 0
    assert max(alarms.values()) <= 5.5


@pytest.mark.parametrize(("kind", "metric"), [(kind, metric) for kind in METRICS for metric in METRICS[kind]])
def test_a_whole_sample_metric_is_covered(kind, metric):
    assert_covered(simulated.of_metric(kind, metric, SKILLS["high"], 50), 50)


@pytest.mark.parametrize("kind", ["rating", "multi-label"])
def test_alpha_is_covered(kind):
    assert min(simulated.of_alpha(kind, SKILLS["high"], 300).values()) >= 92
