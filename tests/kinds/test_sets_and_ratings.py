"""Multi-label, rating and entities tasks, from a table through workbooks and models to the exports."""

import json

import pytest

from annotator.comparison.answers import read_reply
from annotator.core.records import Item
from annotator.core.spec import Field, Label, Scale, Task
from annotator.kinds import kind_of
from tests.study.test_workbooks import filled
from tests.support.project import PANEL, write_csv, write_lines

RATING = Task("t", [Field("text")], kind="rating", scale=Scale(1, 5))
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


def read(task, reply, text=""):
    value, unclear = read_reply(kind_of(task), reply, Item("", {"text": text}), {})
    return "unclear" if unclear else value


@pytest.mark.parametrize(
    "reply",
    [
        "评分：4\n理由：有2处错误", "Score: 4\nBoth mention 2 dogs.", "评分：4。两句话都提到了3个人。",
        "分數：4\n原因：有3個錯字", "我给4分。扣1分是因为用词。", "**4**\n理由：见第2句",
        "4分。如果更通顺可以给5分。", "Rating: [[4]]\nSentence 2 is longer", '{"score": 4, "confidence": 1}',
        "4/5", "评分：4/5，有2处错误", "1. 意思相近\n2. 用词不同\n因此评分为4", "在1到5分中，我认为值4分",
        "评分：4（1-5）", "4分，因为有1处不同", "答案是4，有2处错误", "四分",
    ],
)  # fmt: skip
def test_a_rating_is_not_confused_with_the_numbers_in_its_reasons(reply):
    assert read(RATING, reply) == 4


@pytest.mark.parametrize(
    "reply", ["3或4分", "评分：3-4", "有2处错误", "评分：8", "评分：4/10", "流畅度得分：4\n准确度得分：2", "扣1分"]
)
def test_a_rating_that_is_not_plain_is_unclear(reply):
    assert read(RATING, reply) == "unclear"


@pytest.mark.parametrize(
    "reply", ["张三（人名）和刘华（人名）", "張三（人名）、劉華（人名）", "人名：张三、刘华\n地点：无"]
)
def test_entities_are_read_as_models_list_them(reply):
    task = Task("t", [Field("text")], kind="entities", labels=[Label("人名"), Label("地点")])
    assert [each.text for each in read(task, reply, "张三见了刘华")] == ["张三", "刘华"]


def test_no_rating_is_the_worst_one_so_that_a_models_lower_bound_holds(project):
    make(project, [1, 2, 3, 4, 5], "--scale", "1:5")
    assert project.json("aggregate", "--detail")["score"] is None
    project.give(lambda item, *_: "（弃答）" if item["gold"] == 3 else item["gold"])
    assert project.json("aggregate")["tasks"][0]["metrics"]["mean_error"] == pytest.approx(0.4)
    rows = [
        {"item": each["item"], "reply": "不好说" if each["gold"] == 5 else each["gold"]} for each in project.items()
    ]
    low, high = project.json("compare", write_csv("m.csv", rows), "--name", "m")["overall"]["model_bounds"]
    for means in range(1, 6):
        project.run(
            "unclear",
            "--name",
            "m",
            "--item",
            next(e["item"] for e in rows if e["reply"] == "不好说"),
            "--means",
            means,
        )
        assert low - 1e-9 <= project.json("compare")["overall"]["model"] <= high + 1e-9


def test_ties_between_sets_are_bounded_label_by_label(project):
    make(project, [["喜"], ["怒"]], "--kind", "multi-label")
    project.give(lambda item, _, name: {"mei": "喜", "jun": "怒", "lan": "（弃答）"}[name])
    [task] = project.json("aggregate")["tasks"]
    assert (task["score"], task["tie_bounds"]) == (50, [0, 100])
    rows = [{"item": each["item"], "prediction": "null"} for each in project.items()]
    assert project.json("compare", write_csv("m.csv", rows), "--name", "m")["overall"]["model_bounds"] == [0, 0]


def test_an_input_methods_full_stop_is_a_decimal_point():
    assert kind_of(Task("t", [], kind="rating", scale=Scale(0, 5, 0.1))).answer.parse("3。5", ()) == 3.5
