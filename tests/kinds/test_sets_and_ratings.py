"""Multi-label, rating and entities tasks, from a table through workbooks and models to the exports."""

import json

import pytest

from tests.study.test_workbooks import filled
from tests.support.project import PANEL, write_csv, write_lines

TEXT = "😀北京大学在北京"
SCHOOL, CITY, INNER = [1, 5, "机构"], [6, 8, "地点"], [1, 3, "地点"]


def make(project, golds, *options, text="第{}句"):
    rows = [{"text": text.format(n), "gold": gold} for n, gold in enumerate(golds)]
    counts = "--training", 0, "--validation", "all", "--annotators", ",".join(PANEL)
    return project.attempt(
        "init", "--data", write_lines("d.jsonl", rows), "--text", "text", "--gold", "gold", *counts, *options
    )


def entities(project, count=4):
    assert make(project, [[SCHOOL, CITY]] * count, "--kind", "entities", text=TEXT + "{}").status == 0


def dataset(project):
    return [json.loads(line) for line in project.run("export", "--format", "dataset").splitlines()]


def through_a_workbook(project, *cells):
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    project.run("merge", filled(lambda item, row: cells[row - 2], task="d"))
    return sorted(row["answer"] for row in project.answers())


@pytest.mark.parametrize(
    ("golds", "advice"),
    [
        ([["喜", "怒"], ["喜"]], "--kind multi-label"),
        ([1, 2, 3, 4, 5], "--kind rating"),
        ([0.2, 1.4, 3.1, 4.8], "--kind rating"),
        ([[SCHOOL], [CITY]], "--kind entities"),
    ],
)
def test_init_asks_for_the_kind_where_labels_would_give_a_wrong_score(project, golds, advice):
    outcome = make(project, golds)
    assert outcome.status and advice in outcome.err


def test_each_label_is_voted_on_by_itself_and_none_is_an_answer(project):
    make(project, [["喜", "怒"], ["哀"], []], "--kind", "multi-label")
    given = {"mei": "喜、怒", "jun": "怒, 哀", "lan": '["喜"]'}
    project.give(lambda item, _, name: given[name] if item["gold"] else "无")
    assert sorted(map(set, (row["answer"] for row in dataset(project))), key=len) == [set(), {"喜", "怒"}, {"喜", "怒"}]
    [task] = project.json("aggregate")["tasks"]
    assert task["metrics"] == pytest.approx({"macro_f1": 400 / 9, "micro_f1": 400 / 7, "exact": 200 / 3})
    assert task["abstentions"] == 0


def test_a_workbook_takes_sets_of_labels(project):
    make(project, [["喜", "怒"], ["哀"], []], "--kind", "multi-label", "--labels", "喜,怒,哀")
    assert through_a_workbook(project, "怒，喜", "哀", "无") == ['["哀"]', '["喜","怒"]', "[]"]


def test_a_workbook_takes_named_points(project):
    make(project, ["差", "中", "好"], "--kind", "rating", "--labels", "差,中,好")
    assert through_a_workbook(project, "好", 2, "1 差") == ["1", "2", "3"]


def test_a_workbook_takes_entities_by_their_words(project):
    entities(project, 3)
    answers = map(json.loads, through_a_workbook(project, "北京大学（机构）、北京（地点）", "北京#1（地点）", "无"))
    assert [[[e["start"], e["end"], e["label"]] for e in each] for each in answers] == [[], [INNER], [SCHOOL, CITY]]


def test_the_panels_rating_is_the_mean_and_a_point_off_the_scale_is_refused(project):
    make(project, [1, 2, 4, 5], "--scale", "1:5")
    bad = [{"item": project.items()[0]["item"], "annotator": "mei", "answer": 6}]
    assert "not on the scale" in project.refusal("import", write_csv("bad.csv", bad))
    project.give(lambda item, _, name: 3 if name == "lan" else item["gold"])
    assert sorted(row["answer"] for row in dataset(project)) == pytest.approx([5 / 3, 7 / 3, 11 / 3, 13 / 3])
    [task] = project.json("aggregate")["tasks"]
    assert (task["score"], task["metrics"]["mean_error"]) == pytest.approx((100, 0.5))


def test_entities_export_as_offsets_in_code_points_and_as_bio(project):
    entities(project, 1)
    given = {"mei": [SCHOOL, INNER, CITY], "jun": [SCHOOL, INNER], "lan": [CITY, [5, 8, "地点"]]}
    project.give(lambda item, _, name: json.dumps(given[name]))
    [row] = dataset(project)
    assert [[e["start"], e["end"], e["label"]] for e in row["answer"]] == [INNER, SCHOOL, CITY]
    assert [row["text"][e["start"] : e["end"]] for e in row["answer"]] == ["北京", "北京大学", "北京"]
    outcome = project.attempt("export", "--format", "bio")
    assert outcome.out.split()[1::2] == ["O", "B-机构", "I-机构", "I-机构", "I-机构", "O", "B-地点", "I-地点", "O"]
    assert "Left out 1 span" in outcome.err


def test_review_says_what_was_missed_extra_or_cut_differently(project):
    entities(project, 1)
    project.give(lambda *_: json.dumps([[1, 4, "机构"], [0, 1, "地点"]]))
    [case] = project.json("review")
    assert [each["sort"] for each in case["differences"]] == ["cut_differently", "missed", "extra"]


def test_a_models_reply_is_read_by_its_words_and_made_up_ones_count_against_it(project):
    entities(project)
    project.give(lambda item, *_: json.dumps(item["gold"]))
    reply = '```json\n[{"text": "北京大学", "type": "机构"}, {"text": "上海", "type": "地点"}]\n```'
    rows = [{"item": item["item"], "reply": reply} for item in project.items()]
    assert project.json("compare", write_lines("m.jsonl", rows), "--name", "m")["overall"]["model"] == pytest.approx(50)
