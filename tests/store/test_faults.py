import os
import random

import pytest

from tests.support import faults

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="forks and sends signals"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


@pytest.mark.parametrize("command", ["init", "import", "merge"])
def test_a_killed_command_leaves_all_of_its_work_or_none(project, command):
    assert faults.kill_command(project, command, 6, random.Random(1)).total() == 6


def test_a_killed_app_loses_no_acknowledged_answer(project):
    assert faults.kill_labelling(project, 3, random.Random(1)).total() == 3


@pytest.mark.parametrize(("writers", "each"), [(5, 100), (50, 6)])
def test_many_writers_beside_aggregate_and_backup_meet_no_lock_error(project, writers, each):
    faults.crowd(project, writers, each)
    assert len(project.answers()) == writers * each


@pytest.mark.parametrize("change", faults.CHANGES)
def test_a_killed_change_leaves_all_or_nothing(project, change):
    assert faults.kill_change(project, change, 3, random.Random(1)).total() == 3
