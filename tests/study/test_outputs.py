"""No output replaces what the study was made from, or hides one format under another's name."""

import shutil
import zipfile
from pathlib import Path

import pytest

from annotator.store.study_file import Store
from tests.support.project import PANEL, reviews, write_csv, write_lines


def test_every_file_that_was_read_is_safe_even_if_it_was_edited_moved_or_linked(project):
    write_lines("data.jsonl", reviews(30))
    write_lines("examples.jsonl", reviews(40)[30:])
    Path("rules.txt").write_text("看语气", encoding="utf-8")
    own = ("--text", "评论", "--gold", "标签", "--examples", "examples.jsonl", "--guidelines", "rules.txt")
    project.run(
        "init", "--data", "data.jsonl", *own, "--annotators", ",".join(PANEL), "--training", 2, "--validation", 5
    )
    project.give_golds()
    rows = [{"item": item["item"], "prediction": "好评"} for item in project.items()]
    project.run("compare", write_lines("model.jsonl", rows), "--task", "data", "--name", "m")
    Path("examples.jsonl").rename("moved.jsonl")
    write_lines("data.jsonl", reviews(31))
    Path("link.jsonl").symlink_to("data.jsonl")
    for name in ("data.jsonl", "moved.jsonl", "link.jsonl", "rules.txt", "given.csv", "model.jsonl"):
        assert "was made from" in project.refusal("export", "--format", "dataset", "--out", name)
    table = write_csv("plain.csv", [{"item": 1, "annotator": "a", "answer": "x"}])
    assert "was made from" in project.refusal("aggregate", "--answers", table, "--votes", "given.csv")
    assert "the study itself needs" in project.refusal("export", "--format", "rows", "--out", "study.db-journal")
    Path("elsewhere").mkdir()
    for name in ("study.db", "data.jsonl"):
        shutil.move(name, "elsewhere")
    moved = ("export", "--format", "items", "--study", "elsewhere/study.db", "--out")
    assert "was made from" in project.refusal(*moved, "elsewhere/data.jsonl")
    for _ in range(2):
        project.run(*moved, "elsewhere/items.jsonl")


def test_a_protocols_files_and_a_zip_are_safe(project):
    with zipfile.ZipFile("data.zip", "w") as archive:
        archive.write(write_lines("rows.jsonl", reviews(5)))
    toml = 'fields = ["评论"]\nlabels = ["a", "b"]\n[data]\nsplits = { all = ["rows.jsonl"] }'
    Path("own.toml").write_text(toml, encoding="utf-8")
    project.run("init", "--protocol", "own.toml", "--data", "data.zip", "--annotators", "a", "--validation", 5)
    for form, name in (("submission", "data.zip"), ("items", "own.toml")):
        assert "was made from" in project.refusal("export", "--format", form, "--out", name)


@pytest.mark.parametrize(
    "command",
    [
        ("export", "--format", "items", "--out", "x.xlsx"),
        ("export", "--format", "dataset", "--out", "x.csv"),
        ("export", "--format", "answers", "--out", "x.TSV"),
        ("export", "--format", "report", "--out", "x.pdf"),
        ("pack", "--as", "mei", "--out", "x.csv"),
        ("backup", "--out", "x.zip"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(project, command):
    project.init()
    assert "cannot be written as" in project.refusal(*command)


def test_guidelines_are_known_by_their_text_in_a_study_that_recorded_no_files(project):
    Path("rules.md").write_text("看语气\r\n", encoding="utf-8")
    project.init("--guidelines", "rules.md")
    with Store.open(Path("study.db")) as store:
        store.run("DELETE FROM events WHERE kind = 'source'")
    assert "was made from" in project.refusal("export", "--format", "leaderboard", "--out", "rules.md")
