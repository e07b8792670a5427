"""A team labels rows with no gold, and starts a second round from its dataset."""

import json
from pathlib import Path

from tests.support.project import read_lines, write_csv

OWN = ("--text", "句子", "--kind", "multi-label", "--labels", "喜,怒,哀,乐")


def start(project, file, numbers, *options):
    write_csv(file, [{"句子": f"第{n}句话"} for n in numbers])
    return project.run("init", "--data", file, *OWN, "--annotators", "a,b,c,d", "--per-item", 4, *options)


def dataset(project):
    project.run("export", "--format", "dataset", "--out", "dataset.jsonl")
    return read_lines("dataset.jsonl")


def test_a_lot_decides_only_the_parts_that_are_tied(project):
    start(project, "first.csv", range(8))
    given = {"a": "喜、哀", "b": "喜、哀", "c": "喜、乐", "d": "乐"}
    project.give(lambda item, number, name: given[name], panel="abcd")
    assert {json.dumps(row["answer"], ensure_ascii=False) for row in dataset(project)} == {
        '["喜", "哀"]',
        '["喜", "乐"]',
    }


def test_a_settled_item_is_exported_without_its_quorum(project):
    start(project, "first.csv", range(3))
    project.run("review", "--item", project.items()[0]["item"], "--settle", "怒", "--reason", "plain")
    assert [(row["answer"], row["settled_by"]) for row in dataset(project)] == [(["怒"], "review")]


def test_a_second_round_trains_on_what_the_first_agreed_on_and_keeps_its_guidelines(project):
    Path("rules.txt").write_text("只标明显的情绪。", encoding="utf-8")
    start(project, "first.csv", range(6), "--guidelines", "rules.txt")
    project.give(lambda item, number, name: "怒" if number < 2 and name in "ab" else "喜", panel="abcd")
    agreed = {row["句子"] for row in dataset(project) if not row["needs_review"]}
    second = "--study", "second.db"
    start(
        project, "new.csv", range(10), "--gold", "answer", "--examples", "dataset.jsonl", "--after", "study.db", *second
    )
    assert len(agreed) == 4
    assert {item["fields"]["句子"] for item in project.items(*second, phase="training")} == agreed
    assert len(project.items(*second)) == 4
    assert "只标明显的情绪。" in project.run("amend", "guidelines", *second)


def test_offsets_count_the_spaces_that_a_cell_starts_with(project):
    Path("rows.csv").write_text("id,句子\n1,  李四在北京。\n2,张三在上海。\n", encoding="utf-8")
    project.run(
        "init", "--data", "rows.csv", "--text", "句子", "--kind", "entities", "--labels", "人名", "--annotators", "a"
    )
    assert {item["fields"]["句子"] for item in project.items()} == {"  李四在北京。", "张三在上海。"}
