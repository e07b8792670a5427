"""Exams: an even draw over subjects, a score weighted as the benchmark's is, and annotators with their own subjects."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.made_up import exam_rows
from tests.support.project import PANEL, right, write_csv, write_lines

SIZES = {"arts": 40, "law": 20, "logic": 2}
OWN = "--text", "question", "--options", "A,B,C,D", "--gold", "answer", "--stratify", "file"


def make(project, *options, sizes=SIZES, panel=PANEL):
    for split in ("test", "dev"):
        Path(split).mkdir(exist_ok=True)
        for subject, size in sizes.items():
            write_csv(f"{split}/{subject}.csv", exam_rows(subject, range(size) if split == "test" else (100, 101)))
    return project.run("init", "--data", "test", *OWN, "--examples", "dev", "--annotators", ",".join(panel), *options)


def right_in(*subjects):
    return lambda item, *_: right(item) if item["tags"]["file"] in subjects else str((int(right(item)) + 1) % 4)


def test_the_draw_is_even_and_training_takes_the_exams_own_examples(project):
    make(project, "--validation", 22)
    assert Counter(item["tags"]["file"] for item in project.items()) == {"arts": 10, "law": 10, "logic": 2}
    assert {item["fields"]["question"][-5:] for item in project.items(phase="training")} == {"第100题", "第101题"}


def test_people_and_models_score_the_mean_over_subjects_wherever_the_answers_go(project):
    make(project, "--validation", 22)
    project.give(right_in("logic"), way="index")
    result = project.json("aggregate", "--detail")
    assert (result["score"], result["mean_individual"]) == pytest.approx((100 / 3, 100 / 3))
    by_subject = {each["value"]: each for each in result["tasks"][0]["detail"]["tags"]}
    assert by_subject["logic"]["score"] == 100 and by_subject["logic"]["ci"][0] < 40

    rows = [
        {"item": item["item"], "prediction": "ABCD"[int(right_in("arts", "law")(item))]} for item in project.items()
    ]
    overall = project.json("compare", write_lines("m.jsonl", rows), "--name", "m")["overall"]
    assert (overall["model"], overall["difference"]) == pytest.approx((200 / 3, -100 / 3))
    # Unweighted, 20 items against 2 would be decisive. Two items carry a third of the score here.
    assert overall["verdict"] == "not distinguishable"

    project.run("export", "--format", "release", "--out", "release")
    assert project.json("aggregate", "--study", "release/study.db")["ci"] == result["ci"]
    project.run("export", "--format", "answers", "--out", "answers.csv")
    project.run("export", "--format", "items", "--out", "items.jsonl")
    assert project.json("aggregate", "--answers", "answers.csv", "--gold", "items.jsonl")["score"] == result["score"]


def test_with_one_or_two_items_a_subject_each_still_weighs_the_same(project):
    make(project, "--validation", 15, sizes={f"s{n}": 5 for n in range(10)})
    counts = Counter(item["tags"]["file"] for item in project.items())
    assert sorted(counts.values()) == [1] * 5 + [2] * 5
    project.give(right_in(*(subject for subject in counts if counts[subject] == 1)), way="index")
    result = project.json("aggregate")
    assert result["score"] == pytest.approx(50) and result["ci"][0] < 30 and result["ci"][1] > 70


def test_each_annotator_can_have_their_own_subjects_and_the_report_says_so(project):
    make(project, "--validation", 12, "--assign", "mei=arts", "--assign", "jun=law,LOGIC")
    project.run("panel", "add", "wei", "--subjects", "logic")
    project.run("advance")
    subject_of = {item["item"]: item["tags"]["file"] for item in project.items()}
    for name, own in {"mei": {"arts"}, "jun": {"law", "logic"}, "lan": set(SIZES), "wei": {"logic"}}.items():
        project.train(name)
        with project.work(name) as work:
            cards = [work.card("validation", n) for n in range(sum(each in own for each in subject_of.values()))]
            assert {subject_of[card.item.id] for card in cards} == own
    takes = {"mei": ["arts"], "jun": ["law", "logic"], "lan": SIZES, "wei": ["logic"]}
    project.give(
        lambda item, _, name: right(item) if item["tags"]["file"] in takes[name] else None, panel=takes, way="index"
    )
    result = project.json("aggregate")
    assert (result["score"], result["complete"]) == (100, True)
    assert "their own subjects" in project.run("export", "--format", "report")


def test_a_subject_that_is_left_with_nobody_is_named_and_can_be_given_to_someone_else(project):
    make(project, "--validation", 12, "--assign", "mei=arts", "--assign", "jun=law,logic", panel=["mei", "jun"])
    assert "Nobody has law, logic now" in project.attempt("panel", "withdraw", "jun").err
    project.run("panel", "add", "mei", "--subjects", "law,logic")
    with project.work("mei") as work:
        assert (work.count("training").total, work.count("validation").total) == (6, 12)


def test_subjects_cannot_be_given_by_the_gold(project):
    make(project, "--study", "first.db", "--validation", 9)
    options = "--annotators", "a,b", "--assign", "a=A", "--training", 0, "--validation", 9
    assert "give it away" in project.refusal("init", "--data", "test", *OWN[:-1], "answer", *options)


@pytest.mark.parametrize(
    ("assigned", "message"),
    [(["mei=artz"], "Did you mean 'arts'"), ([f"{name}=arts" for name in PANEL], "Nobody has the items of law, logic")],
)
def test_a_slip_in_the_subjects_is_refused(project, assigned, message):
    make(project, "--study", "first.db", "--validation", 9)
    given = [part for each in assigned for part in ("--assign", each)]
    options = "--annotators", ",".join(PANEL), "--training", 0, "--validation", 9
    assert message in project.refusal("init", "--data", "test", *OWN, *options, *given)


def test_a_folder_of_several_splits_is_refused(project):
    make(project, "--study", "first.db", "--validation", 9)
    assert "several splits" in project.refusal("init", "--data", "test", "dev", *OWN, "--annotators", "a")


def test_replies_to_a_question_that_is_asked_twice_go_by_the_order_of_its_options(project):
    orders = ["甲乙丙丁", "丁甲乙丙", "丙丁甲乙"]
    rows = [
        {"question": "哪个在先？", **dict(zip("ABCD", own, strict=True)), "answer": "ABCD"[own.index("甲")]}
        for own in orders
    ]
    options = "--annotators", "a", "--training", 0, "--validation", "all"
    project.run("init", "--data", write_csv("d.csv", rows), *OWN[:-2], *options)
    project.give_golds(panel="a")
    replies = [{"prompt": f"哪个在先？{'，'.join(own)}", "reply": "ABCD"[own.index("甲")]} for own in orders[::-1]]
    assert project.json("compare", write_lines("m.jsonl", replies), "--name", "m")["overall"]["model"] == 100


def test_c_eval_is_the_same_study_as_a_folder_a_zip_and_parquet(project, made_up):
    folder = made_up / "exams/ceval"
    for path in folder.glob("*/*.csv"):
        subject, _, split = path.stem.rpartition("_")
        Path("hub", subject).mkdir(parents=True, exist_ok=True)
        rows = exam_rows(subject, range(130) if split == "val" else range(1000, 1035))
        pq.write_table(pa.Table.from_pylist(rows), f"hub/{subject}/{split}-00000-of-00001.parquet")
    drawn = []
    for number, data in enumerate((folder, shutil.make_archive("ceval-exam", "zip", folder), "hub")):
        project.run("init", "--protocol", "ceval", "--data", data, "--annotators", "a", "--study", f"{number}.db")
        drawn.append(project.items("--study", f"{number}.db", phase=None))
    assert len(drawn[0]) == 130 and drawn[0] == drawn[1] == drawn[2]


def test_a_gold_is_cut_out_of_a_longer_cell_and_the_rest_is_never_shown(project):
    rows = [{"q": f"第{n}题", "a": f"先算 SECRET 再算\n#### {n},200"} for n in range(1, 4)]
    options = "--text", "q", "--gold", "a", "--gold-after", "####", "--kind", "number", "--training", 0
    project.run("init", "--data", write_lines("d.jsonl", rows), *options, "--validation", "all", "--annotators", "a")
    assert {item["gold"] for item in project.items()} == {"1200", "2200", "3200"}
    assert b"SECRET" not in Path("study.db").read_bytes()


def cleva(task, rows, **template):
    write_lines(f"cleva/{task}/test.jsonl", rows)
    Path(f"cleva/{task}/prompts.json").write_text(json.dumps([template]), encoding="utf-8")


def test_cleva_runs_only_what_is_scored_as_in_helm(project):
    rows = [{"text": f"第{n}题", "explanation": "因为如此", "label": [str(n)]} for n in range(3)]
    cleva("mathematical_reasoning", rows, input="{text}", label="{explanation}所以答案是{label}")
    cleva("summarization", rows, input="{text}")
    cleva("broken", rows, instruction="no input")
    init = "init", "--protocol", "cleva", "--data", "cleva", "--annotators", "a", "--training", 0, "--validation", "all"
    assert "ROUGE-2" in project.refusal(*init, "--task", "summarization")
    told = project.run(*init)
    assert "Left out: summarization" in told and "Left out: broken" in told
    assert sorted((item["task"], item["gold"]) for item in project.items()) == [
        ("mathematical_reasoning", [str(n)]) for n in range(3)
    ]
