"""The `judgements` export, scored as a plain table, gives what the study gives."""

import random

import pytest

from annotator.core.outputs import id_with_turn
from tests.support import judging
from tests.support.project import PANEL, write_csv

ANSWERS = {"preference": ["left", "left", "right", "tie"], "rating": list("12345")}


@pytest.mark.parametrize("kind", ANSWERS)
def test_agreement_and_a_judges_figures_are_the_studys(project, kind):
    dice, rows = random.Random(1), judging.outputs(16)
    rows[0]["Xerus"] = rows[0]["Yak_2"]
    judging.make(project, rows=rows, kind=kind)
    for name in PANEL:
        judging.judge(project, name, lambda *_: dice.choice(ANSWERS[kind]))
    turns = range(2 if kind == "preference" else 1)
    ids = [id_with_turn(each["item"], turn) for each in project.items() for turn in turns]
    write_csv("judge.csv", [{"item": own, "prediction": dice.choice(ANSWERS[kind])} for own in ids])
    project.run("export", "--format", "judgements", "--out", "panel.csv")
    as_table = "--answers", "panel.csv", "--kind", kind

    [study], [table] = (project.json("aggregate", *options)["tasks"] for options in ((), as_table))
    assert (table["alpha"], table["items"]) == (pytest.approx(study["alpha"]), study["items"])
    [study], [table] = (project.json("compare", "judge.csv", *options)["tasks"] for options in ((), as_table))
    for key in ("agreement", "agreement_ci", "human_agreement", "advantage", "p_values", "swayed"):
        assert table[key] == pytest.approx(study[key]), key

    project.run("export", "--format", "answers", "--out", "panel.csv")
    [table] = project.json("compare", "judge.csv", *as_table)["tasks"]
    assert table["agreement"] == pytest.approx(study["agreement"])


def test_a_judge_that_names_no_sides_is_refused_where_the_panels_sides_vary(project):
    rows = [
        {"item": 1, "annotator": name, "left": left, "right": right, "winner": "left"}
        for name, left, right in (("mei", "x", "y"), ("jun", "y", "x"))
    ]
    judge = write_csv("judge.csv", [{"item": 1, "prediction": "left"}])
    assert "orders" in project.refusal("compare", judge, "--answers", write_csv("p.csv", rows), "--kind", "preference")


def test_an_import_keeps_the_sides_that_its_ids_name(project):
    judging.make(project)
    given = [
        {"item": id_with_turn(each["item"], (number + place) % 2), "annotator": name, "answer": "left"}
        for number, each in enumerate(project.items())
        for place, name in enumerate(PANEL)
    ]
    project.run("import", write_csv("given.csv", given))
    assert project.json("aggregate")["tasks"][0]["judging"]["first_chosen"]["share"] == 100


def test_an_import_follows_its_rows_left_and_right_and_a_judge_with_them_is_sent_to_the_table(project):
    judging.make(project, rows=judging.outputs(12, judging.SYSTEMS[:2]))
    sides = {"left": "yak_2", "right": "Zebra-7B", "winner": "left"}
    rows = [{"item": each["item"], "annotator": name, **sides} for each in project.items() for name in PANEL]
    assert "not the systems" in project.refusal("import", write_csv("bad.csv", [rows[0] | {"left": "Xerus"}]))
    project.run("import", write_csv("votes.csv", rows))
    assert judging.by_system(project.json("aggregate")["tasks"][0])["Yak_2"] == 100
    judge = write_csv("judge.csv", [{"item": each["item"], **sides} for each in project.items()])
    assert "--answers" in project.refusal("compare", judge, "--column", "winner", "--name", "judge")


def test_attention_checks_are_marked_in_the_answers_and_are_not_scored_from_them(project):
    checks = write_csv("checks.csv", [{"prompt": "一加一", "better": "质量9", "worse": "质量0"}])
    judging.make(project, "--checks", checks)
    for name in PANEL:
        judging.judge(project, name)
    assert len(project.answers(phase="check")) == len(PANEL)
    project.run("export", "--format", "answers", "--out", "answers.csv")
    table = project.json("aggregate", "--answers", "answers.csv", "--kind", "preference")
    assert table["tasks"][0]["items"] == project.json("aggregate")["tasks"][0]["items"]
