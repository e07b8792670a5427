"""Predictions count only for the items that they were made for, under a name that the user knows of."""

import random
import re

import pytest

from tests.support.project import LABELS, read_lines, reviews, right, write_csv, write_lines

AS_M = ("--task", "reviews", "--name", "m")


def split(seed, count=60):
    dice = random.Random(seed)
    return [row | {"标签": dice.choice(LABELS)} for row in reviews(count)]


def study_of(project, rows):
    project.init(rows=rows, training=0, validation=40)
    project.give_golds()


def benchmarks_file(rows):
    return write_lines("reviews_predict.json", [{"id": row["id"], "label": row["标签"]} for row in rows])


def score(project, *arguments):
    return project.json("compare", *arguments)["overall"]["model"]


def test_a_file_with_no_text_must_fit_the_golds_or_be_confirmed(project):
    ours, other = split(0), split(2)
    study_of(project, ours)
    as_object = write_lines("object.json", [{row["id"]: row["标签"] for row in other}])
    other_texts = write_lines("t.jsonl", [{"id": row["id"], "text": "别的", "pred": row["标签"]} for row in other])
    for file in (as_object, other_texts):
        assert "--same-split" in project.refusal("compare", file, *AS_M)
    for rows in (other, random.Random(0).sample(other, 60)):
        assert "may be for another split" in project.refusal("compare", benchmarks_file(rows), *AS_M)
    assert score(project, benchmarks_file(other), *AS_M, "--same-split") < 50
    assert 50 < score(project, benchmarks_file(ours[:30] + other[30:]), *AS_M) < 100


def test_golds_that_are_sorted_by_label_show_nothing(project):
    rows = [row | {"标签": LABELS[row["id"] // 20]} for row in reviews(60)]
    study_of(project, rows)
    assert "--same-split" in project.refusal("compare", benchmarks_file(rows), *AS_M)


def test_ids_that_do_not_count_the_rows_are_enough_for_a_weak_model(project):
    ids = random.Random(0).sample(range(1000), 60)
    project.init_task(
        f'fields = ["评论"]\nlabels = {list(LABELS)}\n[data]\ngold = "标签"\nid = ["id"]',
        [row | {"id": own} for row, own in zip(reviews(60), ids, strict=True)],
    )
    project.give_golds()
    file = benchmarks_file({"id": own, "标签": "好评"} for own in ids)
    assert score(project, file, "--name", "m") == pytest.approx(100 / 3)


def test_the_real_submission_for_csls_test_file_is_not_scored_on_dev(project, shared):
    options = ("--task", "csl", "--data", shared / "data/clue", "--training", 0, "--seed", 1)
    project.run("init", "--protocol", "clue", "--annotators", "mei", *options)
    file = shared / "data/submissions/clue/csl_predict.json"
    assert "may be for another split" in project.refusal("compare", file, "--name", "m")


def test_text_beside_our_ids_must_be_that_of_their_items(project):
    study_of(project, reviews(60))
    items = project.items()
    texts = [item["fields"]["评论"] for item in items]

    def table(header, cells):
        rows = zip(items, cells, strict=True)
        return write_csv("m.csv", [{"item": each["item"], header: cell, "pred": right(each)} for each, cell in rows])

    for header, cells in [
        ("评论", [*texts[:-1], "别的评论"]),
        ("prompt", [f"请判断：另一轮的第{n}句" for n in range(40)]),
        ("原文", sorted(texts)),
        ("asked", [f"请判断：{text}" for text in [texts[1], texts[0], *texts[2:]]]),
    ]:
        assert re.search(f"its {header} .* is not the text of", project.refusal("compare", table(header, cells), *AS_M))
    for header, cells in [
        ("评论", [text[:6] + "…" for text in texts]),
        ("prompt", [f"例：{texts[0]}\n請判斷：{text.replace('评论', '評論')}" for text in texts]),
        ("prompt", ["零样本"] * 40),
        ("text", [f"Review number {n}" for n in range(40)]),
        ("reasoning", [f"“{text}”是说" if n % 3 else "看语气" for n, text in enumerate(texts)]),
    ]:
        assert score(project, table(header, cells), *AS_M) == 100, header
    project.run("export", "--format", "items", "--out", "items.jsonl")
    exported = [row | {"prediction": row["gold"]} for row in read_lines("items.jsonl")]
    assert score(project, write_lines("m.jsonl", exported), *AS_M) == 100


def test_a_name_from_a_file_is_told_with_the_commands_that_change_it(project):
    study_of(project, reviews(60))
    file = write_csv("wang_secret.csv", [{"item": each["item"], "pred": right(each)} for each in project.items()])
    said = project.attempt("compare", file).err
    assert "Named after a file, folder or column: wang_secret. Models' names are published." in said
    remove, again = re.findall(r"^  annotate (.*)", said, re.M)
    project.run(*remove.split())
    assert "Named after" not in project.attempt(*again.replace("PATH", str(file)).split()).err
    published = project.run("export", "--format", "leaderboard")
    assert "NEW" in published and "wang_secret" not in published
