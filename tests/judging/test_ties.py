"""Identical outputs, which count as ties and are shown to nobody."""

import pytest

from annotator.sampling.outputs.blinding import HIDDEN_NAME, Hider
from tests.support import judging
from tests.support.project import PANEL, write_csv


def make(project, prompts):
    rows = [{"q": f"问{n}", "ours": f"好{n}", "base": f"{'好' if n % 2 else '差'}{n}"} for n in range(40)]
    options = "--data", write_csv("o.csv", rows), "--text", "q", "--outputs", "ours,base", "--kind", "preference"
    project.run("init", *options, "--training", 0, "--validation", prompts, "--annotators", ",".join(PANEL))


def prefer_ours(project, abstaining=(), panel=PANEL):
    rows = [
        {
            "item": item["item"],
            "annotator": name,
            "answer": "" if name in abstaining else "first" if "好" in item["fields"]["output_1"] else "second",
        }
        for item in project.items()
        for name in panel
    ]
    project.run("import", write_csv("given.csv", rows), "--empty", "abstain")


def win_rate(project):
    return project.json("aggregate")["tasks"][0]["systems"][0]["score"]


@pytest.mark.parametrize("abstaining", [(), ("lan",)])
def test_abstentions_give_them_no_more_weight(project, abstaining):
    make(project, "all")
    prefer_ours(project, abstaining)
    assert win_rate(project) == pytest.approx(75)


def test_prompts_that_are_added_move_nothing_until_they_are_judged(project):
    make(project, 9)
    prefer_ours(project)
    before = project.run("export", "--format", "judgements")
    project.run("amend", "items", "all")
    assert project.run("export", "--format", "judgements") == before
    prefer_ours(project, panel=["mei"])
    assert "incomplete" in project.refusal("export", "--format", "judgements")
    prefer_ours(project)
    assert win_rate(project) == pytest.approx(75)


def test_an_introduction_that_is_translated_keeps_its_name():
    hider = Hider(["ours", "base"])
    assert hider.output("I am Gemini, from Paris.", "我係Claude，住喺巴黎。") == "I am Gemini, from Paris."
    assert HIDDEN_NAME in hider.output("我是Claude。", "我是ChatGPT的用户。你是谁？")


def test_abstentions_on_one_pair_of_three_give_its_ties_no_more_weight(project):
    rows = [{"q": f"问{n}", "A": f"优{n}", "B": f"{'优' if n < 12 else '良'}{n}", "C": f"差{n}"} for n in range(20)]
    options = "--data", write_csv("o.csv", rows), "--text", "q", "--outputs", "A,B,C", "--kind", "preference"
    project.run("init", *options, "--training", 0, "--validation", 20, "--annotators", ",".join(PANEL))
    given = []
    for item in project.items():
        first, second = ("优良差".index(item["fields"][f"output_{n}"][0]) for n in (1, 2))
        answer = "first" if first < second else "second"
        abstaining = PANEL[1:] if {first, second} == {0, 1} else ()
        given += [{"item": item["item"], "annotator": n, "answer": "" if n in abstaining else answer} for n in PANEL]
    project.run("import", write_csv("given.csv", given), "--empty", "abstain")
    assert [each["score"] for each in project.json("aggregate")["tasks"][0]["systems"]] == pytest.approx([85, 65, 0])


def test_prompts_that_nobody_judged_are_said_to_be_left_out(project):
    judging.make(project, rows=judging.outputs(6, judging.SYSTEMS[:2]))
    given = [{"item": item["item"], "annotator": name, "answer": ""} for item in project.items() for name in PANEL]
    project.run("import", write_csv("given.csv", given), "--empty", "abstain")
    assert "table: every answer is an abstention." in project.json("aggregate")["notes"]
    project.run("import", write_csv("given.csv", [row | {"answer": "first"} for row in given[6:]]))
    assert "table: left out 2 prompts on which everyone abstained." in project.json("aggregate")["notes"]
