import json

import pytest

from annotator.core.spec import Field, Task
from annotator.kinds import kind_of
from annotator.kinds.inputs import Stretch

SPAN = kind_of(Task("reading", [Field("context")], kind="span"))


def scores(answer, gold):
    return {metric.name: metric.score(Stretch(answer), tuple(map(Stretch, gold))) for metric in SPAN.metrics[:2]}


def test_marks_and_case_make_no_difference_to_an_exact_match():
    assert scores("《Ω-Force》", ("ωforce",)) == {"em": 1, "f1": 1}


def test_overlap_is_the_longest_common_run_against_the_best_reference():
    assert scores("任天堂游戏谜之村雨城", ("无关", "村雨城")) == {"em": 0, "f1": pytest.approx(6 / 13)}


def test_cmrc2018_scores_are_the_official_scripts(shared):
    expected = json.loads((shared / "expected/cmrc2018_dev.json").read_text(encoding="utf-8"))
    questions = expected["questions"]
    ours = [scores(str(q["answers"][2]), tuple(map(str, q["answers"][:2]))) for q in questions]
    assert len(ours) == 3219
    assert [each["em"] for each in ours] == [q["em"][2] for q in questions]
    assert [each["f1"] for each in ours] == pytest.approx([q["f1"][2] for q in questions])
