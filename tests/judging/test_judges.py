"""Models as judges of a study with no gold, or against plain tables."""

import json
import re

import pytest

from annotator.comparison.answers import read_reply
from annotator.core.records import Item
from annotator.core.spec import Task
from annotator.kinds import kind_of
from tests.support.judging import by_quality, judge, make
from tests.support.project import PANEL, reviews, write_csv, write_lines


@pytest.fixture
def requests(project):
    make(project, "--question", "哪个更有用？")
    for name in PANEL:
        judge(project, name)
    return [json.loads(line) for line in project.run("export", "--format", "prompts").splitlines()]


def compare(project, requests, reply, *options):
    def output(request):
        texts = re.findall(r"<输出 \d>\n(.*)", request["body"]["messages"][-1]["content"])
        body = {"choices": [{"message": {"content": reply(texts, request["custom_id"])}}]}
        return {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}}

    return project.json("compare", write_lines("out.jsonl", map(output, requests)), "--name", "m", *options)["tasks"][0]


def rightly(texts, request):
    return f"输出 1 较短，输出 2 较长。\n答案：{'1' if by_quality(texts) == 'left' else '2'}"


def test_a_judge_is_asked_blind_in_both_orders_and_a_good_one_passes(project, requests):
    assert (
        len(requests) == 72
        and "哪个更有用" in json.dumps(requests, ensure_ascii=False)
        and "Zebra" not in str(requests)
    )
    own = compare(project, requests, rightly)
    figures = "agreement", "human_agreement", "winning_rate", "advantage", "swayed", "verdict"
    assert [own[key] for key in figures] == [100, 100, 1, 1, 0, "passes"]
    assert "m passes the alternative annotator test" in project.run("export", "--format", "report")
    project.run("compare", "--remove", "--name", "m")
    assert "No model has been compared" in project.refusal("compare")


def test_a_judge_that_always_picks_the_first_gives_ties_and_fails(project, requests):
    own = compare(project, requests, lambda *_: "[[A]]", "--epsilon", 0.2)
    assert (own["agreement"], own["swayed"], own["winning_rate"], own["verdict"]) == (0, 100, 0, "fails")
    assert project.json("aggregate")["tasks"][0]["judges"][0]["epsilon"] == 0.2
    assert compare(project, requests[::2], rightly)["agreement"] == 100


def test_an_unclear_reply_is_ruled_on_in_its_own_order(project, requests):
    doubted = {each["custom_id"] for each in requests[1:20:2]}
    own = compare(
        project, requests, lambda texts, request: "各有千秋" if request in doubted else rightly(texts, request)
    )
    assert (own["unclear"], own["verdict"]) == (10, "depends on unclear replies")
    listed = project.json("unclear", "--name", "m")
    rulings = [{**each, "means": by_quality(each["text"].split("\n")[1:])} for each in listed]
    project.run("unclear", "--rule", write_csv("r.csv", rulings))
    assert project.json("compare")["tasks"][0]["agreement"] == 100


def test_any_study_with_no_gold_can_test_a_judge(project):
    table = write_csv("raw.csv", reviews(40))
    project.run("init", "--data", table, "--text", "评论", "--labels", "甲,乙", "--annotators", ",".join(PANEL))
    project.give(lambda item, n, name: "甲乙"[n % 2 or name == "lan"])
    rows = [{"item": each["item"], "prediction": "甲乙"[n % 2]} for n, each in enumerate(project.items())]
    [own] = project.json("compare", write_csv("m.csv", rows), "--name", "m")["tasks"]
    assert (own["agreement"], own["human_agreement"], own["advantage"]) == pytest.approx((250 / 3, 200 / 3, 1))
    project.run("export", "--format", "answers", "--out", "answers.csv")
    assert project.json("compare", "m.csv", "--answers", "answers.csv")["tasks"][0] == own
    assert "lacks 1 item" in project.refusal("compare", write_csv("m.csv", rows[1:]), "--answers", "answers.csv")


@pytest.mark.parametrize(
    ("reply", "meaning"),
    {
        "2": "right", "[[B]]": "right", "My verdict: [[C]]": "tie", "答案：平局": "tie", "輸出 1 較好": "left",
        "输出1有错字，输出2更好。": "right", "Output 1 is worse.": None, "输出1漏译了。": None, "答案：1或2": None,
        "输出 1：准确\n输出 2：啰嗦\n结论：输出 1": "left", "输出 1：准确\n输出 2：啰嗦": None,
        "Output 2 is better because Output 1 is wrong.": "right", '{"winner": "model_a"}': "left",
        "在流畅度方面，输出1更好。": None, "如果看长度，答案：1 个字都没错": None, "1\n因为输出2有错": "left",
        "输出1更好，但两者差不多。": None, "Answer: a bit hard to say": None, "答案：输出 1 比输出 2 更好": "left",
        "输出1比输出2更好。": "left", "Answer: 2 < 1": "left", "答案：输出1优于输出2": "left",
        "我认为输出2更好。": "right",
        "答案：输出 1 和输出 2 差不多": "tie", "答案：输出1不如输出2": "right", "输出1并没有比输出2更好。": None,
        "输出1在各方面都比输出2更好。": None, "Overall, Output 1 is better than Output 2.": "left",
    }.items(),
)  # fmt: skip
def test_only_a_verdict_is_read_as_a_preference(reply, meaning):
    assert read_reply(kind_of(Task("t", [], kind="preference")), reply, Item("", {}), {}) == (meaning, not meaning)
