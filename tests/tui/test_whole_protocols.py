"""Every built-in task, from `init` through the app's screens to the exported row."""

import json
import os
import re
import shutil

import pytest

from annotator.protocol.load import load_protocol
from tests.support.made_up import LONE_TASKS
from tests.support.project import PANEL, right, write_lines
from tests.support.screens import give, seated

FEWCLUE = load_protocol("fewclue").protocol.tasks
CLUE = [task.name for task in load_protocol("clue").tasks]
CANTONESE = load_protocol("cantonese").protocol.tasks


@pytest.fixture
def benchmarks(request, made_up):
    """These are slow, so the real data takes the place of the made-up where it is at hand."""
    return request.getfixturevalue("shared") / "data" if os.environ.get("ANNOTATE_SHARED") else made_up


async def run_panel(project, task, answer):
    """Training, discussion and validation for three people. `answer` decides validation."""
    training = {item["item"]: item for item in project.items(phase="training")}
    validation = {item["item"]: (number, item) for number, item in enumerate(project.items())}
    for name in PANEL:
        async with seated(name, task) as seat:
            await seat.press(*["enter"] * (1 + ("Content notice" in seat.text)))
            for _ in training:
                await give(seat, right(training[seat.item.id]))
                assert "✓ Right" in seat.text or "Score 100" in seat.text
                await seat.press("enter")
            if training:
                assert "Discussion" in seat.lines[0]
                await seat.press("ctrl+y", "enter")
    for name in PANEL:
        async with seated(name, task) as seat:
            for _ in validation:
                assert not re.search("[✓✗]|Answer:", seat.text)
                number, item = validation[seat.item.id]
                await give(seat, answer(seat, item, number, name))
            await seat.press("enter", "enter")
            assert "Handed in" in seat.text


@pytest.mark.parametrize("task", FEWCLUE)
async def test_a_fewclue_task_gives_the_score_that_the_votes_were_planned_for(project, benchmarks, task):
    counts = ("--training", 5, "--validation", 50)
    data = benchmarks / "fewclue"
    project.run(
        "init", "--protocol", "fewclue", "--task", task, "--data", data, "--annotators", ",".join(PANEL), *counts
    )

    def planned(seat, item, number, name):
        """Mei alone is wrong on 5 items, and all but Lan on another 6."""
        labels = [label.value for label in seat.work.kind.answer.choices(seat.item.options)]
        errs = (name == "mei" and number < 11) or (name == "jun" and 5 <= number < 11)
        return next(label for label in labels if label != item["gold"]) if errs else item["gold"]

    await run_panel(project, task, planned)
    [result] = project.json("aggregate")["tasks"]
    assert (result["items"], result["annotators"], result["ties"]) == (50, 3, 0)
    assert (result["score"], result["mean_individual"]) == pytest.approx((88, 100 - 34 / 3))
    assert "| **Human (this study)** | 88.00 | 88.0 |" in project.run("export", "--format", "leaderboard")
    assert len(project.answers(phase=None)) == 165


async def assert_perfect_run(project, task):
    await run_panel(project, task, lambda seat, item, number, name: right(item))
    assert "| **Human (this study)** | 100.00 | 100.0 |" in project.run("export", "--format", "leaderboard")


@pytest.mark.parametrize("task", CLUE)
async def test_a_clue_task_runs_to_the_exported_row(project, benchmarks, made_up, tmp_path, task):
    data, training = benchmarks / "clue", 2
    if (example := data / task / "readme_example.json").exists():  # the one real record of ChID that is at hand
        data, training = tmp_path / "clue", 0
        (data / task).mkdir(parents=True)
        shutil.copy(example, data / "chid/dev.json")
        shutil.copy(example.with_stem("readme_example_answer"), data / "chid/dev_answer.json")
    if task == "cmnli":  # no real file is at hand
        data = made_up / "clue"
    counts = ("--training", training, "--validation", 4)
    project.run("init", "--protocol", "clue", "--task", task, "--data", data, "--annotators", ",".join(PANEL), *counts)
    await assert_perfect_run(project, task)


@pytest.mark.parametrize("task", CANTONESE)
async def test_a_cantonese_task_runs_to_the_exported_row(project, benchmarks, task):
    options = ("--data", benchmarks / "cantonese", "--training", 1, "--validation", 2)
    project.run("init", "--protocol", "cantonese", "--task", task, "--annotators", ",".join(PANEL), *options)
    await assert_perfect_run(project, task)


@pytest.mark.parametrize("task", LONE_TASKS)
async def test_a_benchmark_of_one_task_runs_to_the_exported_row(project, benchmarks, task):
    options = ("--data", benchmarks / LONE_TASKS[task], "--training", 2, "--validation", 5)
    project.run("init", "--protocol", task, "--annotators", ",".join(PANEL), *options)
    async with seated("mei", task) as seat:
        assert ("Content notice" in seat.text) == (task == "cold")
    await assert_perfect_run(project, task)


async def test_a_cleva_task_shows_the_models_instruction_and_its_notice_first(project, tmp_path):
    folder = tmp_path / "cleva/offensive_language"
    rows = [{"text": f"呢句嘢係第{n}句", "choices": ["yes", "no"], "label": [n % 2]} for n in range(6)]
    write_lines(folder / "test.jsonl", rows[:3])
    write_lines(folder / "train.jsonl", rows[3:])
    template = {
        "instruction": "呢句有冇冒犯性？",
        "input": "句子：{text}",
        "verbalizer": {"choices": {"yes": "有", "no": "冇"}},
    }
    (folder / "prompts.json").write_text(json.dumps([template]), encoding="utf-8")
    project.run(
        "init",
        "--protocol",
        "cleva",
        "--data",
        "cleva",
        "--annotators",
        ",".join(PANEL),
        "--training",
        2,
        "--validation",
        3,
    )
    async with seated("mei", "offensive_language") as seat:
        assert seat.lines[2].strip() == "Content notice"
        await seat.press("enter")
        assert all(text in seat.text for text in ("呢句有冇冒犯性？", "句子：呢句嘢係第", "1 有", "2 冇"))
    await assert_perfect_run(project, "offensive_language")
