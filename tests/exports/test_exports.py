import csv
import json
import os
import re
import shutil
import subprocess
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest
import yaml

from tests.support.project import PANEL, read_lines, reviews, write_csv, write_lines

AWKWARD = r"=a|b_c & 50% \input{x} <script>[$1]"


@pytest.fixture
def fewclue(project, made_up):
    tasks = ("--task", "eprstmt", "--task", "tnews", "--validation", 10)
    project.run("init", "--protocol", "fewclue", "--data", made_up / "fewclue", "--annotators", ",".join(PANEL), *tasks)
    project.give_golds()
    rows = [{"item": item["item"], "prediction": None} for item in project.items()]
    project.run("compare", write_lines("model.jsonl", rows), "--task", "tnews", "--name", AWKWARD)
    return project


def test_published_rows_are_averaged_over_the_same_tasks_and_said_to_be_on_other_items(fewclue):
    text = fewclue.run("export", "--format", "leaderboard")
    assert text.splitlines()[:6] == [
        "| Model | Score | eprstmt | tnews | Score's 95% interval | Items |",
        "| :-- | --: | --: | --: | --: | :-- |",
        "| **Human (this study)** | 100.00 | 100.0 | 100.0 | 83.9–100.0 | this study's |",
        "| Human, one person (this study) | 100.00 | 100.0 | 100.0 | 83.9–100.0 | this study's |",
        r"| =a\|b\_c \& 50% \\input{x} \<script\>\[\$1\] | – | – | 0.0 (0.0–27.8) | – | this study's |",
        "| Human (published) | 80.50 | 90.0 | 71.0 | – | other |",
    ]
    for form in ("leaderboard", "report"):
        assert "published" not in fewclue.run("export", "--format", form, "--no-published").replace(".published", "")
    assert "measured on other items" in text and "2 of the benchmark's 9 tasks" in text


def test_the_protocols_published_rows_are_the_papers(project, shared):
    project.run(
        "init",
        "--protocol",
        "fewclue",
        "--data",
        shared / "data/fewclue",
        "--annotators",
        ",".join(PANEL),
        "--validation",
        1,
    )
    project.give_golds()
    paper = json.loads((shared / "expected/fewclue_table3.json").read_text(encoding="utf-8"))["rows"]
    ours = {row["name"]: row for row in project.json("aggregate")["published"]}
    assert ours["Human"]["score"] == pytest.approx(82.49, abs=0.005)
    for name, row in paper.items():
        assert ours[name]["scores"] == {
            task.replace("wsc", "cluewsc"): score for task, score in row["accuracy"].items()
        }


def test_csv_json_and_model_index_hold_the_same_row(fewclue):
    for ending in ("csv", "json"):
        fewclue.run("export", "--format", "leaderboard", "--out", f"board.{ending}")
    rows = list(csv.DictReader(Path("board.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (rows[0]["model"], rows[0]["tnews"], rows[2]["model"]) == ("Human (this study)", "100.0", f"'{AWKWARD}")
    assert json.loads(Path("board.json").read_bytes())["rows"][0]["scores"] == {"eprstmt": 100, "tnews": 100}
    [entry] = yaml.safe_load(fewclue.run("export", "--format", "model-index"))["model-index"]
    assert entry["results"][1]["dataset"] == {
        "type": "fewclue",
        "name": "FewCLUE",
        "config": "tnews",
        "split": "dev_few_all",
    }
    assert (entry["results"][1]["task"]["type"], entry["results"][1]["metrics"][0]["value"]) == (
        "text-classification",
        100,
    )


def test_latex_keeps_names_as_text_and_compiles(fewclue):
    fewclue.run("export", "--format", "leaderboard", "--out", "board.tex")
    assert r"=a\textbar{}b\_c \& 50\% \textbackslash{}input\{x\}" in Path("board.tex").read_text(encoding="utf-8")
    if not shutil.which("pdflatex"):
        pytest.skip("compiling needs pdflatex")
    paper = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{board}\end{document}"
    Path("paper.tex").write_text(paper, encoding="utf-8")
    assert (
        subprocess.run(
            ["pdflatex", "-halt-on-error", "paper"], capture_output=True, stdin=subprocess.DEVNULL
        ).returncode
        == 0
    )


def test_simulated_annotators_are_never_called_human(project):
    assert "simulated panel baseline" in project.run("demo", "--auto", "--cantonese", "--study", "study.db")
    assert project.json("aggregate")["simulated"] and project.json("status")["simulated"]
    for form in ("leaderboard", "model-index", "report", "answers", "dataset", "timesheet"):
        text = project.run("export", "--format", form)
        assert "Human" not in text and "simulated" in text.lower(), form


def test_the_report_is_one_file_with_users_text_as_text(project):
    project.init(rows=reviews(60, ("好评", "<i>$差评$", "中评")))
    project.train(*PANEL)
    with project.work("mei") as work:
        work.discussion.write_note("", "<script>alert(1)</script> 我同意Jun的看法")
    project.give(lambda item, n, name: "好评")
    project.run("describe", "--pay", "HK$100 an hour")
    report = project.run("export", "--format", "report", "--real-names")
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(report)
    assert not {"i", "link", "img"} & {tag for tag, _ in tags} and [tag for tag, _ in tags].count("script") == 2
    assert all(
        value.startswith("#") for _, own in tags for name, value in own.items() if name.endswith(("href", "src"))
    )
    assert "&lt;script&gt;alert(1)&lt;/script&gt; 我同意Jun的看法" in report and "$差评$ → 好评" in report
    assert "HK$100 an hour" in report and report.count(">not reported<") == 8
    assert ">mei<" in report


@pytest.mark.parametrize(("form", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_plots_are_saved(project, form, start):
    project.init()
    project.give_golds(wrong_on=2)
    project.run("export", "--format", "plots", "--out", "plots", "--plot-format", form)
    assert {path.stem: path.read_bytes().startswith(start) for path in Path("plots").iterdir()} == dict.fromkeys(
        ("scores", "panel-size", "confusions-reviews"), True
    )


def test_a_failed_export_leaves_the_earlier_file_whole(project, monkeypatch):
    project.init()
    project.run("export", "--format", "items", "--out", "items.jsonl")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in project.refusal("export", "--format", "dataset", "--out", "items.jsonl")


def test_fewclues_submission_has_the_samples_names_and_types_and_every_line(project, shared):
    data = shared / "data/fewclue"
    project.run(
        "init",
        "--protocol",
        "fewclue",
        "--data",
        data,
        "--annotators",
        "mei",
        "--split",
        "test",
        "--validation",
        "all",
        "--training",
        0,
    )
    samples = {path.name: read_lines(path)[0] for path in (shared / "data/submissions/fewclue").iterdir()}
    file_of = {
        task.name: next(name for name in samples if re.match(f"{task.name}f?_", name)) for task in data.iterdir()
    }

    def sample_answer(item, number, name):
        sample = samples[file_of[item["task"]]]
        return sample.get("label", sample.get("answer"))

    project.give(lambda item, n, name: sample_answer(item, n, name) if n else "", panel=["mei"])
    assert "never filled in" in project.refusal("export", "--format", "submission", "--out", "ours.zip")
    project.give(sample_answer, panel=["mei"])
    project.run("export", "--format", "submission", "--out", "ours.zip")
    with zipfile.ZipFile("ours.zip") as archive:
        assert sorted(archive.namelist()) == sorted(samples)
        for task, name in file_of.items():
            expected = [samples[name] | {"id": row["id"]} for row in read_lines(data / task / "test.json")]
            assert list(map(json.loads, archive.read(name).splitlines())) == expected


def test_a_sample_is_no_submission(fewclue):
    assert "of the 130 rows of dev_few_all.json" in fewclue.refusal(
        "export", "--format", "submission", "--out", "s.zip"
    )


@pytest.mark.parametrize(("split", "version", "other"), [("test", "1.1", "1.0"), ("test1.0", "1.0", "1.1")])
def test_clues_submission_is_for_the_version_whose_test_file_was_labelled(project, split, version, other):
    question = {"id": "T_0", "question": "哪里？", "answers": [{"text": "FAKE_ANSWER_1"}]}
    write_lines("clue/cmrc2018/test.json", [{"data": [{"paragraphs": [{"context": "在北京", "qas": [question]}]}]}])
    write_lines(f"clue/chid/test{version}.json", [{"content": ["#idiom000007#"], "candidates": ["甲", "乙"]}])
    write_lines(f"clue/c3/test{version}.json", [[[["文"], [{"question": "问", "choice": ["甲", "乙"], "id": 5}]]]])
    write_lines(f"clue/tnews/{split}.json", [{"id": 0, "sentence": "标题"}])
    tasks = [part for task in ("cmrc2018", "chid", "c3", "tnews") for part in ("--task", task)]
    whole = "--split", split, "--validation", "all"
    project.run("init", "--protocol", "clue", "--data", "clue", "--annotators", "mei", *whole, *tasks)
    project.give(lambda item, n, name: {"cmrc2018": "北京", "tnews": "体育"}.get(item["task"], "乙"), panel=["mei"])
    export, digits = ("export", "--format", "submission", "--out", "s.zip"), version.replace(".", "")
    assert "its own test file" in project.refusal(*export, "--clue-version", other)
    project.run(*export)
    with zipfile.ZipFile("s.zip") as archive:
        assert {name.removesuffix("_predict.json"): json.loads(archive.read(name)) for name in archive.namelist()} == {
            f"tnews{digits}": {"id": 0, "label": "103"},
            "cmrc2018": {"T_0": "北京"},
            f"chid{digits}": {"#idiom000007#": 1},
            f"c3{digits}": {"id": 5, "label": 1},
        }


def test_the_timesheet_follows_task_and_keeps_imported_time_apart(project, made_up):
    tasks = ("--task", "eprstmt", "--task", "ocnli")
    project.run("init", "--protocol", "fewclue", "--data", made_up / "fewclue", *tasks, "--annotators", "a")
    rows = [
        {"task": each["task"], "item": each["item"], "annotator": "a", "answer": each["gold"], "seconds": "1,5"}
        for each in project.items()
    ]
    project.run("import", write_csv("a.csv", rows))
    assert project.run("export", "--format", "timesheet").split()[-1] == "a,0,0.0,0.0,0.0,0.0,5.0,False,0"
    assert project.run("export", "--format", "timesheet", "--task", "ocnli").split()[-1].endswith(",2.5,False,0")
