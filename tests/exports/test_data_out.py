"""The item table, the release, and what exports do with excluded people, tags and earlier rounds."""

import csv
import json
import random
import re
import shutil
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from annotator.core.records import Decision
from annotator.store.study_file import Store
from annotator.study import review
from tests.support.benchmark_study import nine_tasks
from tests.support.project import PANEL, answer_all, read_lines, reviews, right, write_lines, wrong

FOUR = [*PANEL, "wei"]


def add_model(project, name="M", *options, reply=right):
    given = [{"item": item["item"], "reply": reply(item)} for item in project.items(*options)]
    project.run("compare", write_lines("m.jsonl", given), "--name", name, *options)


@pytest.fixture
def unusual(project):
    """Tagged and trained, with a drop-out, an exclusion, abstentions, a ruling and unclear replies."""
    rows = [row | {"评论": f"={row['评论']}\x07", "来源": "甲乙"[row["id"] % 2]} for row in reviews(60)]
    project.init("--tag", "来源", rows=rows, validation=30, panel=FOUR)
    project.train(*FOUR, ready=True)
    dice = random.Random(0)
    with project.work("wei") as work:
        answer_all(work, "validation", most=20)
    project.give(lambda item, n, name: dice.choice([right(item)] * 9 + [wrong(item)] * 4 + [""]))
    project.run("panel", "withdraw", "wei")
    project.run("panel", "exclude", "jun", "--reason", "late")
    with Store.open(Path("study.db")) as store:
        review.decide(store, review.cases(store)[0], Decision("correct", "a slip", "差评"))
    add_model(project, reply=lambda item: dice.choice([right(item)] * 4 + [wrong(item), "好评或差评"]))
    return project


def test_rescoring_the_answers_gives_the_studys_figures_with_or_without_the_excluded(unusual):
    unusual.run("export", "--format", "items", "--out", "items.jsonl")
    [ours] = unusual.json("aggregate")["tasks"]
    for options in ((), ("--with-excluded",)):
        unusual.run("export", "--format", "answers", "--out", "answers.csv", *options)
        [plain] = unusual.json("aggregate", "--answers", "answers.csv", "--gold", "items.jsonl")["tasks"]
        for key in ("score", "alpha", "mean_individual", "population_ci"):
            assert plain[key] == pytest.approx(ours[key])
    assert "jun" not in {row["annotator"] for row in unusual.answers()}
    assert {row["annotator"] for row in unusual.answers("--with-excluded") if row["excluded"] == "True"} == {"jun"}
    assert re.findall(r"(\w+),.*,True", unusual.run("export", "--format", "timesheet")) == ["jun"]


def test_exports_carry_tags(unusual):
    tags = {item["item"]: item["tags"]["来源"] for item in unusual.items()}
    assert set(tags.values()) == {"甲", "乙"} and {row["item"]: row["tag:来源"] for row in unusual.answers()} == tags
    dataset = map(json.loads, unusual.run("export", "--format", "dataset").splitlines())
    assert all(row["tags"] == {"来源": tags[row["item"]]} for row in dataset)


def test_details_add_up_to_the_scores_in_each_form(unusual):
    for ending in ("csv", "xlsx", "jsonl"):
        unusual.run("export", "--format", "details", "--out", f"details.{ending}")
    result, records = unusual.json("aggregate"), read_lines("details.jsonl")
    assert sum(each["panel_score"] for each in records) / 30 == pytest.approx(result["score"], abs=1e-3)
    assert sum(each["model_scores"]["M"] for each in records) / 30 == pytest.approx(result["models"][0]["score"])
    assert sum(each["tied"] for each in records) == result["tasks"][0]["ties"]
    assert [each["models"]["M"] for each in records].count("(unclear)") == result["models"][0]["overall"]["unclear"]
    assert {name for each in records for name in each["answers"]} == {"Annotator 1", "Annotator 3", "Annotator 4"}
    with Path("details.csv").open(encoding="utf-8-sig", newline="") as lines:
        header, *rows = csv.reader(lines)
    names, *cells = (
        CalamineWorkbook.from_path("details.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert names == header and {"tag:来源", "answer:Annotator 1", "model:M", "score:M"} <= set(header)
    text, texts = header.index("text"), [each["text"] for each in records]
    assert [row[text] for row in rows] == [f"'{each}" for each in texts]
    assert [row[text] for row in cells] == [each.replace("\x07", "\ufffd") for each in texts]


def without_names(result):
    text = json.dumps(result | {"excluded": len(result["excluded"]), "rounds": []})
    for number, name in enumerate(FOUR, 1):
        text = text.replace(f'"{name}"', f'"Annotator {number}"')
    return json.loads(text)


def test_one_aggregate_in_a_release_gives_every_figure(unusual, monkeypatch):
    unusual.run("export", "--format", "release", "--out", "release")
    ours, board = unusual.json("aggregate", "--detail"), unusual.run("export", "--format", "leaderboard")
    assert "not empty" in unusual.refusal("export", "--format", "release", "--out", "release")
    monkeypatch.chdir(shutil.move("release", "elsewhere"))
    theirs = unusual.json("aggregate", "--detail")
    assert without_names(theirs) == without_names(ours) and theirs == json.loads(Path("result.json").read_bytes())
    assert Path("leaderboard.md").read_text(encoding="utf-8") == board
    assert unusual.run("export", "--format", "report") == Path("report.html").read_text(encoding="utf-8")
    listed = re.findall(r"(?m)^\| `(\S+)`", Path("README.md").read_text(encoding="utf-8"))
    assert sorted([*listed, "README.md"]) == sorted(path.name for path in Path().iterdir())
    assert unusual.json("compare", "predictions.csv", "--name", "M")["overall"]["model"] == ours["models"][0]["score"]


def test_a_release_of_some_tasks_gives_their_figures(project, benchmarks):
    nine_tasks(project, benchmarks, "--validation", 20)
    project.run("compare", "runs", "--options-as", "index")
    tasks = ("--task", "chid", "--task", "tnews")
    project.run("export", "--format", "release", "--out", "release", *tasks)
    theirs = project.json("aggregate", "--detail", "--study", "release/study.db")
    assert without_names(theirs) == without_names(project.json("aggregate", "--detail", *tasks))
    project.run("export", "--format", "release", "--out", "ours-only", "--no-published", *tasks)
    assert theirs["published"] and not project.json("aggregate", "--study", "ours-only/study.db")["published"]


def test_an_incomplete_study_is_not_released_unasked(project):
    project.init()
    assert "--allow-incomplete" in project.refusal("export", "--format", "release", "--out", "release")
    project.run("export", "--format", "release", "--out", "release", "--allow-incomplete")
    assert not project.json("aggregate", "--study", "release/study.db")["complete"]


def test_a_report_can_go_without_items(unusual):
    assert "条评论" in unusual.run("export", "--format", "report")
    assert "条评论" not in unusual.run("export", "--format", "report", "--no-items")
    assert "for the report only" in unusual.refusal("export", "--format", "details", "--no-items")


def test_an_earlier_rounds_models_are_found_after_a_move_or_else_are_said_to_be_missing(project):
    for folder in ("old/one", "old/two"):
        Path(folder).mkdir(parents=True)
    project.init("--study", "old/one/study.db")
    project.give_golds("--study", "old/one/study.db")
    project.init("--study", "old/two/study.db", "--after", "old/one/study.db")
    add_model(project, "compared-later", "--study", "old/one/study.db")
    Path("old").rename("new")
    assert "compared-later" in project.run("export", "--format", "report", "--study", "new/two/study.db")
    Path("new/one").rename("new/gone")
    _, report, said = project.attempt("export", "--format", "report", "--study", "new/two/study.db")
    assert "round 1 was not found" in report and "Round 1 was not found" in said


def test_plots_name_each_model_in_full_and_give_no_advice_from_a_pair(project):
    project.init()
    project.give(lambda item, n, name: wrong(item) if PANEL[n % 3] == name else right(item))
    names = [f"DeepSeek-R1-Distill-Qwen-{size}B" for size in range(12)]
    for name in names:
        add_model(project, name)
    project.run("export", "--format", "plots", "--out", "plots")
    scores, sizes = (Path(f"plots/{name}.svg").read_text(encoding="utf-8") for name in ("scores", "panel-size"))
    assert all(f">{name}<" in scores for name in names)
    assert re.findall(r">(\d) pe", sizes) == ["1", "3"]
    assert "another annotator" not in project.run("export", "--format", "report")
