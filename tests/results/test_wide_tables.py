"""Tables with a column for each annotator, as a spreadsheet holds them."""

from pathlib import Path

import pytest

from tests.support.project import write_csv

WIDE = ("--item-column", "id", "--answer-columns", "a,b,c")


def scored(project, lines, *options):
    Path("wide.csv").write_text("\n".join(["id,a,b,c", *lines]), encoding="utf-8")
    return project.json("aggregate", "--answers", "wide.csv", *WIDE, *options)["tasks"][0]


def test_a_blank_cell_among_sets_is_an_item_that_was_not_given(project):
    Path("gold.csv").write_text("item,gold\nq1,喜\nq2,怒\nq3,无\nq4,怒\n", encoding="utf-8")
    task = scored(
        project, ["q1,喜,喜,", "q2,怒,,怒", "q3,无,无,无", "q4,,,"], "--gold", "gold.csv", "--kind", "multi-label"
    )
    assert (task["items"], task["score"], task["mean_individual"], task["abstentions"]) == (3, 100, 100, 0)


def test_such_a_cell_is_not_imported_as_an_abstention(project):
    project.init("--kind", "multi-label", training=0, validation=2, panel="abc")
    first, second = (each["item"] for each in project.items())
    rows = [{"id": first, "a": "无", "b": "无", "c": "无"}, {"id": second, "a": "好评", "b": "", "c": ""}]
    project.run("import", write_csv("wide.csv", rows), *WIDE)
    assert len(project.answers()) == 4


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], ["小计,3,3,3", "合计,3,3,3"]),
        ([], ["合计：,3,3,3", "制表人：张三,,,"]),
        (["Total,3,3,3"], []),
        ([], ["汇总,3,3,3"]),
    ],
)
def test_totals_are_no_items_wherever_they_stand(project, before, after):
    items = ["q1,好,好,差", "q2,差,差,好", "q3,好,好,好"]
    assert scored(project, [*before, *items, *after]) == scored(project, items)


def test_where_the_items_are_words_one_may_mean_total(project):
    assert scored(project, ["合计,名,名,动", "苹果,名,名,名", "跑步,动,动,名"])["items"] == 3


def test_a_blank_that_means_no_label_replaces_no_answer_and_answers_nobody_elses_item(project):
    project.init("--kind", "multi-label", "--per-item", 2, training=0, validation=3, panel="abc")
    rows = [{"id": each["item"], "a": "", "b": "", "c": ""} for each in project.items()]
    project.run("import", write_csv("first.csv", [rows[0] | {"a": "好评"}]), *WIDE, "--empty", "skip")
    project.run("import", write_csv("second.csv", rows), *WIDE, "--empty", "none")
    given = [row["answer"] for row in project.answers()]
    assert given.count('["好评"]') == 1 and len(given) in (6, 7)


def test_a_sheet_that_has_grown_undoes_no_correction(project):
    project.init(training=0, validation=2, panel="abc")
    first, second = ({"id": each["item"], "a": "好评", "b": "好评", "c": "好评"} for each in project.items())
    project.run("import", write_csv("wide.csv", [first]), *WIDE)
    project.run("import", write_csv("fix.csv", [{"item": first["id"], "annotator": "a", "answer": "差评"}]))
    assert "1 row that a has since revised" in project.run("import", write_csv("wide.csv", [first, second]), *WIDE)
    assert sorted(row["answer"] for row in project.answers()) == [*["好评"] * 5, "差评"]


def test_a_row_for_each_label_is_refused(project):
    project.init("--kind", "multi-label", training=0)
    rows = [{"item": project.items()[0]["item"], "annotator": "mei", "answer": each} for each in ("好评", "差评")]
    assert "in one cell" in project.refusal("import", write_csv("long.csv", rows))
