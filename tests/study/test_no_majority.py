"""Labels with no gold, where the vote hides that people disagreed."""

import json

from tests.support.project import write_csv

SCHOOL, PLACE, CITY = "北京大学（机构）", "北京大学（地点）", "北京（地点）"


def labelled(project, *answers):
    """A row for each tuple, which has an answer for each person."""
    names = "abc"[: len(answers[0])]
    write_csv("raw.csv", [{"正文": f"{n}张三在北京大学读书。"} for n in range(len(answers))])
    options = "--data", "raw.csv", "--text", "正文", "--kind", "entities", "--labels", "地点,机构"
    project.run("init", *options, "--validation", "all", "--annotators", ",".join(names))
    given = [
        {"item": item["item"], "annotator": name, "answer": answer}
        for item in project.items()
        for name, answer in zip(names, answers[int(item["fields"]["正文"][0])], strict=True)
    ]
    project.run("import", write_csv("given.csv", given), "--empty", "abstain")
    rows = map(json.loads, project.run("export", "--format", "dataset").splitlines())
    return sorted(rows, key=lambda row: row["source_rows"])


def test_an_answer_that_no_majority_gave_is_marked_and_comes_up_for_review(project):
    rows = labelled(project, (SCHOOL, PLACE, CITY), (SCHOOL, "", ""), (SCHOOL, SCHOOL, CITY))
    assert [(row["source_rows"], row["needs_review"]) for row in rows] == [([1], True), ([2], True), ([3], False)]
    cases = {case["item"]: case["causes"] for case in project.json("review")}
    assert cases == {row["item"]: ["no majority"] for row in rows[:2]}


def test_a_tie_is_broken_for_an_answer_that_someone_gave(project):
    rows = labelled(project, *[(SCHOOL, PLACE)] * 8)
    assert {row["answer_text"] for row in rows} == {SCHOOL, PLACE}
