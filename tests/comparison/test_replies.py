"""Replies from harnesses and batches: the join, the two bounds, rulings and prompts."""

import csv
import json
from pathlib import Path

import pytest

from tests.support.project import read_lines, reviews, right, write_csv, write_lines, wrong

FIXTURES = Path(__file__).parent.parent / "fixtures"
REPLIES = ("--task", "reviews", "--name", "m")


def compare(project, *paths, task="reviews"):
    return project.json("compare", *paths, "--task", task, "--name", "m")["tasks"][0]


def opencompass(path, rows, lead=""):
    records = (
        {"origin_prompt": f"{lead}评论：{row['评论']}\n情感是？", "prediction": row["标签"], "gold": row["标签"]}
        for row in rows
    )
    return write_lines(path, [dict(enumerate(records))])


def test_shifted_rows_and_shards_are_joined_by_text(project):
    rows = reviews(30)
    project.init(rows=rows, training=0, validation="all")
    project.give_golds()
    shots = "".join(f"评论：{row['评论']}\n情感是？{row['标签']}\n" for row in rows[:2])
    opencompass("run/r_0.json", rows[:9:-1], shots)
    opencompass("run/r_1.json", rows[9::-1], shots)
    assert compare(project, "run")["model"] == compare(project, "run/r_*.json")["model"] == 100
    stranger = {"评论": "别的", "标签": "好评"}
    only_an_example = opencompass("r.json", [stranger, *rows[1:]], shots)
    assert "lacks 1 of" in project.refusal("compare", only_an_example, *REPLIES)
    assert "lacks 10 of the study's 30 items" in project.refusal("compare", "run/r_0.json", *REPLIES)


def test_an_item_inside_anothers_text_does_not_take_its_reply(project):
    rows = [*reviews(12), {"id": 12, "评论": "很好", "标签": "好评"}, {"id": 13, "评论": "不是很好", "标签": "差评"}]
    project.init(rows=rows[:13], training=0, validation="all")
    project.give_golds()
    assert compare(project, opencompass("all.json", rows[::-1]))["model"] == 100
    assert "lacks 1 of" in project.refusal("compare", opencompass("r.json", [rows[13], *rows[:12]]), *REPLIES)


def test_opencompass_results_show_its_own_score_beside_ours(project):
    rows = reviews(10)
    project.init(rows=rows, training=0, validation="all")
    project.give_golds()
    details = {
        str(n): {
            "prompt": row["评论"],
            "origin_prediction": f"我觉得是{row['标签']}",
            "predictions": "",
            "correct": n > 2,
        }
        for n, row in enumerate(rows)
    }
    task = compare(project, write_lines("r.json", [{"accuracy": 70.0, "details": {"type": "GEN"} | details}]))
    assert (task["model"], task["harness"]["score"], len(task["harness"]["differs_on"])) == (100, 70, 3)
    assert "predictions/" in project.refusal("compare", write_lines("s.json", [{"accuracy": 70.0}]), *REPLIES)


@pytest.mark.parametrize("log", ["inspect.eval", "inspect.json"])
def test_inspects_logs(project, log):
    """Inspect AI 0.3.299 wrote these with its mock model, in the reverse of our order."""
    case = FIXTURES / "cases/reply-think"
    project.run("init", "--protocol", case / "t.toml", "--annotators", "mei,jun,lan")
    project.run("import", case / "a.csv")
    task = compare(project, FIXTURES / log, task="t")
    assert (task["model_bounds"], task["unclear"], task["harness"]["score"]) == ([50, 75], 1, 25)


def with_unclear(project, count):
    project.init(training=0, validation=40)
    project.give_golds()
    items = project.items()
    rows = [{"item": each["item"], "reply": "好评或差评" if n < count else right(each)} for n, each in enumerate(items)]
    return items, write_csv("replies.csv", rows)


def test_a_verdict_must_hold_at_both_bounds_until_the_coordinator_rules(project):
    items, replies = with_unclear(project, 12)
    task = compare(project, replies)
    assert (task["model"], task["model_bounds"], task["verdict"]) == (70, [70, 100], "depends on unclear replies")
    assert "m (at least)" in project.run("export", "--format", "leaderboard") and "≥70.0" in project.run("aggregate")
    assert all("gold" not in each for each in project.json("unclear"))
    project.run("unclear", "--out", "unclear.csv")
    with Path("unclear.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.DictReader(sheet))
    by_id = {each["item"]: each for each in items}
    filled = [row | {"means": wrong(by_id[row["item"]])} for row in rows]
    assert "not a label" in project.refusal(
        "unclear", "--rule", write_csv("bad.csv", [*filled, rows[0] | {"means": "?"}])
    )
    assert "has changed" in project.refusal(
        "unclear", "--rule", write_csv("old.csv", [filled[0] | {"reply": "中评吧"}])
    )
    assert "Still unclear: 0" in project.run("unclear", "--rule", write_csv("ruled.csv", filled, "gbk"))
    project.run("unclear", "--name", "m", "--item", items[0]["item"], "--means", right(items[0]))
    task = compare(project, replies)  # rulings outlast reading the same replies again
    assert (task["model_bounds"], task["ruled"], task["verdict"]) == ([72.5, 72.5], 12, "panel ahead")
    assert f"unclear reply to {items[0]['item']} means" in project.run("export", "--format", "report")


@pytest.mark.parametrize("with_training", [[], ["--with-training"]])
def test_prompts_hold_what_people_got_and_their_batch_output_is_compared(project, with_training):
    Path("rules.txt").write_text("看整体态度。", encoding="utf-8")
    project.init("--question", "这是什么评价？", "--guidelines", "rules.txt")
    project.give_golds()
    project.run("export", "--format", "prompts", "--model", "x", "--out", "requests.jsonl", *with_training)
    requests, golds = read_lines("requests.jsonl"), {each["item"]: each for each in project.items()}
    system, *examples, last = requests[0]["body"]["messages"]
    assert (
        "看整体态度" in system["content"] and "- 中评" in system["content"] and len(examples) == 6 * len(with_training)
    )
    assert last["content"] == f"{golds[requests[0]['custom_id']]['fields']['评论']}\n这是什么评价？"

    def output(request):
        message = {"content": f"答案：{right(golds[request['custom_id']])}", "reasoning_content": "答案：不知道"}
        return {
            "custom_id": request["custom_id"],
            "response": {"status_code": 200, "body": {"choices": [{"message": message}]}},
        }

    outputs = list(map(output, requests))
    assert compare(project, write_lines("out.jsonl", outputs[::-1]))["model"] == 100
    failed = write_lines("failed.jsonl", [*outputs[1:], outputs[0] | {"response": {"status_code": 500}}])
    assert "lacks 1 of" in project.refusal("compare", failed, *REPLIES)


def test_an_option_whose_text_is_a_letter_does_not_change_the_golds(project):
    rows = [{"q": f"第{n}题", "o": ["C", "H", "O", "N"], "key": "C"} for n in range(3)]
    project.init_task('fields = ["q"]\n[data]\noptions = "o"\ngold = "key"\ngold_form = "position"', rows)
    project.give(lambda *_: "O")
    records = {
        n: {"origin_prompt": json.dumps(row, ensure_ascii=False), "prediction": "C", "gold": "C"}
        for n, row in enumerate(rows)
    }
    assert compare(project, write_lines("p.json", [records]), task="own")["model"] == 100
