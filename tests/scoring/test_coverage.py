import pytest

from tests.support.coverage import ACCURACIES, PASSAGE_SIZES, coverage


@pytest.mark.parametrize("passage_size", PASSAGE_SIZES)
@pytest.mark.parametrize("accuracy", ACCURACIES[1::2])
def test_each_interval_covers_the_truth_at_least_92_times_in_100(accuracy, passage_size):
    covered = coverage(accuracy, passage_size, studies=600)
    assert {name: share for name, share in covered.items() if share < 92} == {}
