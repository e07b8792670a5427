import json
from collections import Counter
from pathlib import Path

import pytest

from annotator.scoring.planning import items_for_gap
from tests.support.project import answer_all, read_lines, reviews, write_csv

FIVE = ("a", "b", "c", "d", "e")
UNLABELLED = ("init", "--data", "raw.csv", "--text", "评论", "--annotators", ",".join(FIVE))


def loads(project):
    return {each["annotator"]: each["validation"]["total"] for each in project.json("status")["tasks"][0]["annotators"]}


def test_init_says_what_its_items_can_resolve(project):
    said = " ".join(project.init("--gap", 10, rows=reviews(140), validation=100).split())
    assert (
        "(a guess) and you compare 1 model (try --models): On 100 items: The 95% interval will be about 77 to 91"
        in said
    )
    assert f"A gap of 10 points needs {items_for_gap(0.85, 0.1)} items" in said


def test_the_written_protocol_makes_the_same_study_and_can_be_checked(project):
    Path("protocols").mkdir()
    project.init("--write-protocol", "protocols/mine.toml", "--question", "好不好？", "--text", "id")
    project.run("init", "--protocol", "protocols/mine.toml", "--annotators", "a", "--study", "again.db")
    assert project.items(phase=None) == project.items("--study", "again.db", phase=None)
    preview = project.run("check", "protocols/mine.toml")
    assert all(
        text in preview for text in ("条评论，东西还行", "好不好？", "1 中评", "Gold, which annotators do not see")
    )


def test_without_gold_the_panel_builds_a_data_set_that_init_takes_as_gold(project):
    write_csv("raw.csv", [{"评论": row["评论"]} for row in reviews(50)])
    assert "--labels" in project.refusal(*UNLABELLED)
    project.run(*UNLABELLED, "--labels", "好,坏")
    assert loads(project) == dict.fromkeys(FIVE, 30)
    for name in FIVE:
        with project.work(name) as work:
            answer_all(
                work,
                "validation",
                lambda card, name=name: "坏" if name == "a" or "1" in card.item.fields["评论"] else "好",
            )
    result = project.json("aggregate")
    assert (result["complete"], result["score"]) == (True, None) and 0 < result["tasks"][0]["alpha"] < 1
    project.run("export", "--format", "dataset", "--out", "set.jsonl")
    rows = read_lines("set.jsonl")
    assert {row["评论"]: row["answer"] for row in rows} == {
        r["评论"]: "坏" if "1" in r["评论"] else "好" for r in reviews(50)
    }
    assert {sum(vote["count"] for vote in row["votes"]) for row in rows} == {3}
    counts = ("--training", 0, "--validation", "all", "--study", "next.db")
    project.run("init", "--data", "set.jsonl", "--text", "评论", "--gold", "answer", "--annotators", "a", *counts)
    assert Counter(item["gold"] for item in project.items("--study", "next.db")) == {"好": 36, "坏": 14}


def test_training_runs_on_whatever_labelled_examples_there_are(project):
    write_csv("raw.csv", [row | {"标签": row["标签"] if row["id"] < 4 else ""} for row in reviews(50)])
    assert "--unlabelled" in project.refusal(*UNLABELLED, "--gold", "标签")
    project.run(*UNLABELLED, "--gold", "标签", "--unlabelled")
    assert (len(project.items(phase="training")), len(project.items())) == (4, 46)
    write_csv("raw.csv", [{"评论": row["评论"]} for row in reviews(50)])
    project.run(
        *UNLABELLED, "--gold", "标签", "--examples", write_csv("known.csv", reviews(55)[50:]), "--study", "two.db"
    )
    assert len(project.items("--study", "two.db", phase="training")) == 5


def test_a_drop_outs_share_goes_to_the_others_and_a_latecomer_gets_one(project):
    write_csv("raw.csv", reviews(50))
    project.run(*UNLABELLED, "--labels", "好,坏", "--per-item", 2)
    with project.work("e") as work:
        answer_all(work, "validation", most=4)
    project.run("panel", "withdraw", "e")
    assert sum(loads(project).values()) == 96
    project.run("panel", "add", "f")
    assert loads(project)["f"] == 20
    for name in "abcd":
        with project.work(name) as work:
            answer_all(work, "validation")
    assert project.json("aggregate")["complete"]


def test_a_later_round_sees_through_spacing_punctuation_and_script_and_carries_notes(project):
    Path("guide.txt").write_text("只看态度", encoding="gbk")
    project.init("--study", "one.db", "--guidelines", "guide.txt")
    project.train("mei", study="one.db")
    with project.work("mei", "one.db") as work:
        work.discussion.write_note("", "小心反话，jun 也这么说")
    respelled = [row | {"评论": f"第 {row['id']} 條評論, 東西還行！"} for row in reviews(60)]
    assert "13 shown in an earlier round" in project.init("--study", "two.db", "--after", "one.db", rows=respelled)
    project.init("--after", "two.db")
    drawn = [
        item["source_id"] for s in ("one.db", "two.db", "study.db") for item in project.items("--study", s, phase=None)
    ]
    assert len(set(drawn)) == 39
    with project.work("jun") as work:
        assert work.spec.guidelines == "只看态度"
    for study, wrong_on in (("one.db", 1), ("study.db", 3)):
        project.give_golds("--study", study, wrong_on=wrong_on)
        lines = [
            json.dumps({"item": item["item"], "prediction": item["gold"]}) for item in project.items("--study", study)
        ]
        Path("model.jsonl").write_text("\n".join(lines), encoding="utf-8")
        project.run("compare", "model.jsonl", "--task", "reviews", "--name", "M", "--study", study)
    across = project.run("export", "--format", "report", "--real-names").partition("<h2>Across rounds")[2]
    assert across.index("-10.0") < across.index("-30.0") and "小心反话，jun 也这么说" in across


@pytest.mark.parametrize("passage", ['passage = "context"', 'passage = "document"', ""])
def test_a_later_round_repeats_no_passage_with_a_new_question(project, passage):
    rows = [
        {"context": f"第{n // 4}篇文章{'很长' * 10 * (not passage)}", "question": f"问题{n}", "document": n // 4}
        for n in range(120)
    ]
    toml = f'fields = ["context", "question"]\nlabels = ["a", "b"]\n[data]\n{passage}'
    shown = []
    for study, after in (("1.db", ()), ("2.db", ("--after", "1.db")), ("3.db", ("--after", "2.db"))):
        project.init_task(toml, rows, "--study", study, *after, validation=8)
        shown += {item["fields"]["context"] for item in project.items("--study", study)}
    assert len(set(shown)) == len(shown) > 12


def test_a_chinese_column_of_ids_is_kept_as_the_sources_id(project):
    project.init(rows=[{"编号": f"R{row.pop('id')}"} | row for row in reviews(60)])
    assert all(each["fields"]["评论"].startswith(f"第{each['source_id'][1:]}条") for each in project.items())
