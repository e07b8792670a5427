"""The docs say what the product does."""

import json
import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest
import typer

from annotator.cli import COMMANDS, make_app
from annotator.core import spec
from tests.support import judging
from tests.support.made_up import exam_rows
from tests.support.project import PANEL, read_lines, reviews, right, write_csv, write_lines

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]}
# These need a terminal or a network, and have tests of their own.
NOT_RUN = ("label", "fetch", "review", "status --watch")


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def examples(page):
    return [line for block in blocks(page, "sh") for line in re.findall(r"(?m)(?:^|&& )annotate (.*)", block)]


def headings(page):
    return [
        re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.*)", text_of(page))
    ]


def commands(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(make_app(COMMANDS))).commands.items():
        yield from commands(command, f"{name} ") if hasattr(command, "commands") else [(prefix + name, command)]


def test_every_command_and_option_is_documented_and_no_other():
    rows = dict(re.findall(r"(?m)^\| `([a-z ]+)`(.*)", text_of("commands.md")))
    assert rows.keys() == dict(commands()).keys()
    for name, command in commands():
        options = {option for parameter in command.params for option in parameter.opts if option.startswith("--")}
        assert {"--study", *re.findall(r"`(--[a-z-]+)`", rows[name])} == options, name


def test_every_key_of_a_protocol_is_documented():
    keys = {key for shape in spec.Spec.__subclasses__() for key in shape.__struct_fields__}
    assert [key for key in keys if not re.search(rf"`\[?{key}\]?`", text_of("protocols.md"))] == []


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere_and_examples_parse(page):
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', text_of(page)):
        path, _, heading = link.partition("#")
        assert (PAGES[page].parent / path).exists(), link
        assert not heading or heading in headings(Path(path).name), link
    assert page == "README.md" or f"({PAGES[page].relative_to(ROOT).as_posix()})" in text_of("README.md")
    for line in examples(page):
        name, command = next((name, command) for name, command in commands() if f"{line} ".startswith(f"{name} "))
        command.make_context(name, shlex.split(line.removeprefix(name), comments=True))


def run_examples(project, page, before=lambda line: None):
    for line in examples(page):
        before(line)
        if not line.startswith(NOT_RUN):
            project.run(*shlex.split(line, comments=True))


def write_files(page):
    for block in blocks(page, "toml") + blocks(page, "csv"):
        name, _, content = block.partition("\n")
        Path(name.removeprefix("# ")).write_text(content, encoding="utf-8")


def reply_to_requests(reply):
    write_lines("output.jsonl", [{"item": each["custom_id"], "reply": reply} for each in read_lines("requests.jsonl")])


@pytest.mark.parametrize(
    ("chinese", "english"), [("README.zh.md", "README.md"), ("coordinator-zh.md", "coordinator.md")]
)
def test_a_chinese_page_has_the_commands_of_the_english_one(chinese, english):
    def without_free_text(page):
        return [shlex.split(re.sub(r'"[^"]*"', "TEXT", line), comments=True) for line in examples(page)]

    assert without_free_text(chinese) == without_free_text(english) != []


def test_the_example_protocol_runs(project):
    write_files("protocols.md")
    run_examples(project, "protocols.md")
    answers = {
        item["fields"]["first"]: item["fields"]["options"][int(item["gold"])] for item in project.items(phase=None)
    }
    assert answers == {"路遥知马力": "日久见人心", "不入虎穴": "焉得虎子", "百闻": "不如一见"}


def test_the_coordinators_guide_runs(project, made_up):
    def prepare(line):
        if line.startswith("compare"):
            reply_to_requests("体育")
        if line == "aggregate":
            rows = [
                {"task": i["task"], "item": i["item"], "annotator": n, "answer": right(i)}
                for i in project.items()
                for n in PANEL
            ]
            project.run("import", write_csv("answers.csv", rows))

    for task in ("tnews", "ocnli"):
        shutil.copytree(made_up / "fewclue" / task, f"annotate-data/fewclue/{task}")
    run_examples(project, "coordinator.md", prepare)
    assert all(row in Path("table.tex").read_text(encoding="utf-8") for row in ("Human", "gpt-4o"))
    assert "Three graduate students" in Path("report.html").read_text(encoding="utf-8")


def test_the_examples_for_your_own_data_run(project):
    book = openpyxl.Workbook()
    for row in [list(reviews(1)[0]), *(list(row.values()) for row in reviews(130))]:
        book.active.append(row)
    book.save("reviews.xlsx")
    write_csv("answers.csv", [{"item": 1, "worker": name, "label": "a"} for name in PANEL])
    write_csv("gold.csv", [{"item": 1, "truth": "a"}])
    for split, numbers in (("test", range(60)), ("dev", range(60, 65))):
        Path("exam", split).mkdir(parents=True)
        for subject in ("arts", "law"):
            write_csv(f"exam/{split}/{subject}.csv", exam_rows(subject, numbers))
    run_examples(project, "own-data.md")
    exec(blocks("own-data.md", "python")[0])
    assert Path("votes.csv").exists() and len(project.items()) == 100


def test_the_examples_for_judging_run(project):
    def prepare(line):
        if line == "aggregate":
            project.train(*PANEL, ready=True)
            for name in PANEL:
                judging.judge(project, name)
        if line.startswith("compare output"):
            reply_to_requests("1")

    write_csv("outputs.csv", judging.outputs(10, ["ours", "baseline"]))
    write_csv("votes.csv", [{"model_a": "p", "model_b": "q", "winner": "model_a"}])
    write_csv(
        "ratings.csv", [{"system": system, "score": score} for system, score in zip("pqp", (1, 2, 3), strict=True)]
    )
    write_csv("answers.csv", [{"item": 1, "annotator": name, "answer": "a"} for name in PANEL])
    write_csv("judge.csv", [{"item": 1, "prediction": "a"}])
    run_examples(project, "judging.md", prepare)
    assert "ours has the highest win rate" in Path("report.html").read_text(encoding="utf-8")


def test_the_example_for_labelling_runs(project):
    marked = {"张三在北京上班。": "张三（人名）、北京（地点）", "李四去了上海。": "李四（人名）", "今天下雨。": "无"}

    def prepare(line):
        if line == "aggregate":
            project.give(lambda item, *_: marked[item["fields"]["句子"]])

    write_files("labelling.md")
    run_examples(project, "labelling.md", prepare)
    answers = {row["句子"]: row["answer"] for row in read_lines("labelled.jsonl")}
    assert answers["张三在北京上班。"] == json.loads(blocks("labelling.md", "json")[0])
    assert "北\tB-地点" in Path("labelled.bio").read_text(encoding="utf-8")


def test_the_demo_shows_the_other_kinds(project):
    shown = project.run("demo", "--kinds", "--auto", "--study", "study.db")
    assert all(text in shown for text in ("simulated panel", "feelings", "similarity", "entities", "Win rate"))
    assert "two different demos" in project.refusal("demo", "--kinds", "--cantonese", "--auto")
