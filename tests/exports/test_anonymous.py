"""Nothing meant for publishing holds a name, or text by or about one person."""

import re
import shutil
from pathlib import Path

import pytest

from annotator.core.records import Decision
from annotator.exports import FORMATS, format_named
from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from annotator.study import review
from tests.support.project import answer_all, reviews, right, write_csv, write_lines

PEOPLE = [f"Zq{letter}name" for letter in "abcd"]
QUESTIONS = ("language", "region", "age", "education")
TYPED = ["tasknote", "itemnote", "oldnote", "flag", "ruling", "withdrawal", "exclusion", *QUESTIONS]
FILES = ["import", "predictions", "examples"]


def marker(place):
    return f"Zq{place}"


def consent(name, **background):
    with Store.open(Path("study.db")) as store:
        Worklist(store, name).give_consent(background)


@pytest.fixture
def marked(project):
    """A second round with a marker wherever someone can type."""
    project.init("--study", "Zqround.db", panel=PEOPLE)
    project.train(PEOPLE[0], study="Zqround.db")
    with project.work(PEOPLE[0], "Zqround.db") as work:
        work.discussion.write_note("", marker("oldnote"))
    examples = write_csv("Zqexamples.csv", reviews(70)[60:])
    project.init("--consent", "--after", "Zqround.db", "--examples", examples, panel=PEOPLE)
    for name in PEOPLE:
        consent(name, **{question: marker(question) for question in QUESTIONS})
    project.train(*PEOPLE)
    with project.work(PEOPLE[0]) as work:
        work.discussion.write_note("", marker("tasknote"))
        work.discussion.write_note(work.card("training", 0).item.id, marker("itemnote"))
        project.run("advance")
        work.flag(work.card("validation", 0).item.id, marker("flag"))
        work.drafts.keep("flag", work.card("validation", 1).item.id, marker("draft"))
    project.run("pack", "--as", PEOPLE[1], "--out", "Zqpacket.db")
    with project.work(PEOPLE[1], "Zqpacket.db") as work:
        answer_all(work, "validation")
    project.run("merge", "Zqpacket.db")
    project.give_golds(panel=PEOPLE)
    project.run("import", shutil.copy("given.csv", "Zqimport.csv"), "--again")
    rows = [{"item": item["item"], "prediction": right(item)} for item in project.items()]
    project.run("compare", write_lines("Zqpredictions.jsonl", rows), "--task", "reviews", "--name", "a model")
    project.run("panel", "withdraw", PEOPLE[2], "--reason", marker("withdrawal"))
    project.run("panel", "exclude", PEOPLE[3], "--reason", marker("exclusion"))
    project.run("panel", "add", "Zqlate")
    with Store.open(Path("study.db")) as store:
        review.decide(store, review.cases(store)[0], Decision("correct", marker("ruling"), "差评"))
    return project


def test_no_marker_is_in_any_export_meant_for_publishing(marked):
    Path("out").mkdir()
    for name in set(FORMATS) - {"bio", "judgements"}:  # they are for other kinds
        form = format_named(name)
        for ending in (form.endings or [""]) if form.public else []:
            marked.run("export", "--format", name, "--out", f"out/{name}{ending}")
    written = [path for path in Path("out").rglob("*") if path.is_file()]
    assert len(written) > 15
    assert {path.name: found for path in written if (found := re.findall(rb"(?i)\bzq[a-z]+", path.read_bytes()))} == {}
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("Annotator 3 withdrew.", ">Flagged<", "Discussion notes: 2."))


def test_with_real_names_the_coordinator_gets_all_of_it_verbatim(marked):
    report = marked.run("export", "--format", "report", "--real-names")
    assert [text for text in [*PEOPLE, *map(marker, TYPED + FILES)] if text not in report] == []
    assert "not for publishing" in report


def test_a_background_is_published_only_as_a_count_of_five_or_more(project):
    names = [f"p{n}" for n in range(9)]
    project.init("--consent", panel=names)
    for number, name in enumerate(names):
        consent(name, language="Cantonese" if number < 4 else "cantonese " if number == 4 else "Hakka")
    report = project.run("export", "--format", "report")
    assert "first language: Cantonese (5)" in report and "Hakka" not in report


def test_no_text_is_rewritten_and_a_name_in_the_coordinators_own_is_pointed_out(project):
    Path("rules.txt").write_text("有问题请问小王。mei5 is a syllable.", encoding="utf-8")
    project.init("--guidelines", "rules.txt", panel=["a", "mei", "小王"])
    project.run("describe", "--population", "Mei got a new job")
    _, report, said = project.attempt("export", "--format", "report")
    assert "Mei got a new job" in report and "有问题请问小王。mei5 is a syllable." in report
    assert [line for line in said.splitlines() if "Check before" in line] == [
        "Check before you publish: the name mei is in describe --population.",
        "Check before you publish: the name 小王 is in the guidelines of reviews.",
    ]


def test_a_name_in_a_tag_is_pointed_out(project):
    files = [write_csv(f"{name}.csv", rows) for name, rows in (("mei_batch", reviews(9)), ("other", reviews(20)[9:]))]
    options = ("--text", "评论", "--gold", "标签", "--training", 0, "--validation", "all", "--annotators", "mei")
    project.run("init", "--data", *files, *options)
    for form in ("report", "details", "dataset"):
        assert "the name mei is in the tag file" in project.attempt("export", "--format", form).err


def test_a_name_is_found_in_the_other_script_in_an_address_and_from_an_earlier_round(project):
    Path("rules.txt").write_text("有問題請問陳大文。", encoding="utf-8")
    project.init("--study", "one.db", "--guidelines", "rules.txt", panel=["陈大文"])
    project.init("--after", "one.db", panel=["zoe"])
    project.run("describe", "--pay", "ask zoe2026@example.edu")
    said = project.attempt("export", "--format", "report").err
    assert "zoe is in describe --pay" in said and "陈大文 is in the guidelines" in said


def test_a_removed_models_name_is_not_published(project):
    project.init(training=0)
    project.give_golds()
    given = write_csv("wang_secret.csv", [{"item": each["item"], "prediction": "好评"} for each in project.items()])
    project.run("compare", given)
    project.run("compare", "--remove", "--name", "wang_secret")
    project.run("compare", given, "--name", "Zebra")
    project.run("export", "--format", "release", "--out", "release")
    assert "Removed a model from reviews." in Path("release/report.html").read_text(encoding="utf-8")
    assert not [path for path in Path("release").iterdir() if b"wang_secret" in path.read_bytes()]
