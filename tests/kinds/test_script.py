"""Script is not meaning."""

import pytest

from annotator.core.errors import UserError
from annotator.core.spec import Field, Task
from annotator.kinds import kind_of
from tests.support.project import PANEL

GOLD = "佢話：「呢間餐廳嘅麵好好食！」"


def figures(project, toml, gold, answers):
    project.init_task(f'{toml}\nfields = ["q"]\n[data]\ngold = "a"', [{"q": GOLD, "a": gold}, {"q": "二", "a": "二"}])
    project.give(lambda item, _, name: "二" if item["gold"] == ["二"] else answers[PANEL.index(name)])
    return project.json("aggregate")["tasks"][0]


def test_a_perfect_translation_is_perfect_in_either_script_and_width(project):
    task = figures(project, 'kind = "text"\nmetric = "chrf"', GOLD, ['佢话:"呢间餐厅嘅面好好食!"'] * 3)
    assert task["score"] == pytest.approx(100) and task["metrics"]["chrf_unfolded"] < 70


def test_two_scripts_vote_together_and_agree(project):
    task = figures(project, 'kind = "text"', "餐廳", ["餐厅", "餐廳。", "餐厅"])
    assert (task["score"], task["ties"], task["metrics"]["em_unfolded"]) == (100, 0, 50)
    assert task["alpha"] == pytest.approx(1)


def test_a_span_keeps_its_benchmarks_rule_with_the_folded_figure_beside_it(project):
    task = figures(project, 'kind = "span"', "餐廳", ["餐厅"] * 3)
    assert (task["score"], task["metrics"]["em_folded"]) == (50, 100)


def test_jyutping_golds_may_list_variants():
    jyutping = kind_of(Task("t", [Field("q")], kind="text", metric="jyutping")).answer
    for cell in ("nei5 hou2/lei5 hou2", "nei5/lei5 hou2", '["nei5 hou2", "lei5 hou2"]'):
        assert jyutping.read_gold(cell, ()) == ("nei5 hou2", "lei5 hou2")
    with pytest.raises(UserError, match="where each reading starts"):
        jyutping.read_gold("ngo5 nei5/lei5 hou2", ())
