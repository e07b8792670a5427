"""A study that changes under an annotator, and the ways in which a task ends."""

from pathlib import Path

import pytest

from tests.support.project import reviews, write_lines
from tests.support.screens import choose, seated

TASK = 'fields = ["评论"]\nlabels = ["好评", "差评"]\nguidelines = "只看字面。反话算好评。"\n'
DATA = '[data]\ngold = "标签"\nsplits.all = ["rows.jsonl"]'


def study(project, tasks, settings, panel="mei"):
    """Every gold is the first label."""
    write_lines("rows.jsonl", reviews(12, ["好评"]))
    for name in tasks:
        Path(f"{name}.toml").write_text(TASK + DATA, encoding="utf-8")
    Path("protocol.toml").write_text(f"tasks = {tasks}\nvalidation = 1\n{settings}", encoding="utf-8")
    project.run("init", "--protocol", ".", "--annotators", panel)


async def test_a_hand_in_ends_with_thanks_and_what_comes_next(project):
    study(project, ["one", "two"], "training = 0")
    async with seated("mei", "one") as seat:
        await seat.press("enter", "1", "enter", "enter")
        assert "handed in “one”. Thank you!" in seat.text and "Next is “two”" in seat.text
        await seat.press("enter", "escape")
        assert "Thank you" not in seat.text
        await seat.press("enter", "enter", "1", "enter", "enter")
        assert "handed in “two”" in seat.text and "finished every task" in seat.text


async def test_home_says_that_a_hand_in_was_reopened_until_it_is_handed_in_again(project):
    study(project, ["one"], "training = 0")
    async with seated("mei", "one") as seat:
        await seat.press("enter", "1", "enter", "enter")
        project.run("panel", "reopen", "mei")
        seat.app.screen.poll(seat.app.flow.refresh)
        await seat.settle()
        assert "Reopened" in seat.text and "has reopened “one”" in seat.text and "Thank you" not in seat.text
        await seat.press("enter", "enter", "enter")
        assert "Thank you" in seat.text and "eopened" not in seat.text
        project.run("amend", "items", 1)
        seat.app.flow.refresh()
        assert [(row.progress.stage, row.reopened) for row in seat.app.flow.view.tasks] == [("validation", False)]


async def test_an_amendment_comes_before_the_item_after_an_answer_or_a_step_back(project):
    study(project, ["one"], "training = 0")
    project.run("amend", "items", 1)
    async with seated("mei", "one") as seat:
        await seat.press("enter")
        for key, text, place in (("1", "新的。", "2/2"), ("left", "更新的。", "1/2")):
            Path("new.txt").write_text(text, encoding="utf-8")
            project.run("amend", "guidelines", "new.txt")
            await seat.press(key)
            assert f"+ Added: {text}" in seat.text
            await seat.press("enter")
            assert place in seat.lines[0]


async def test_under_a_binding_pass_mark_there_is_a_second_try_and_then_a_kind_end(project):
    study(project, ["one"], "training = 1\npass_mark = 60\npass_mark_binds = true")
    async with seated("mei", "one") as seat:
        assert "You need 60 out of 100" in seat.text
        await seat.press("enter", "2", "enter")
        assert "Second try" in seat.lines[0] and "one last try" in seat.text
        await seat.press("escape")
        assert "Second try" in seat.text and "0/1" in seat.text
        await seat.press("enter")
        await choose(seat, "差评")
        await seat.press("enter")
        assert "Ended" in seat.text and "timesheet" in seat.text and "every task" not in seat.text


async def test_amended_guidelines_a_new_name_and_a_new_task_reach_an_open_app(project):
    study(project, ["one"], "training = 2")
    Path("new.txt").write_text("只看字面。反话算差评。", encoding="utf-8")
    Path("two.toml").write_text(TASK + DATA, encoding="utf-8")
    async with seated("mei", "one") as seat:
        await seat.press("enter", "1")
        project.run("amend", "guidelines", "new.txt", "--task", "one")
        await seat.press("enter")
        assert seat.lines[3:6] == [" − Removed: 反话算好评。", " + Added: 反话算差评。", ""]
        await seat.press("enter")
        assert "2/2" in seat.lines[0]
        await seat.press("escape")
        project.run("panel", "rename", "mei", "meimei")
        project.run("amend", "task", "--protocol", "two.toml", "--training", 0, "--validation", 1)
        seat.app.screen.poll(seat.app.flow.refresh)
        await seat.press("down", "enter")
        assert seat.lines[0].startswith(" meimei · two")


@pytest.mark.parametrize("to_confirmation", [[], ["enter"]])
async def test_items_that_are_added_during_a_hand_in_are_announced_and_led_to(project, to_confirmation):
    study(project, ["one"], "training = 0")
    async with seated("mei", "one") as seat:
        await seat.press("enter", "1", *to_confirmation)
        project.run("amend", "items", 1)
        await seat.press("enter")
        assert "2/2" in seat.lines[0] and "given more items" in seat.text
        await seat.press("1", "enter", "enter")
        assert "Thank you" in seat.text


async def test_a_language_is_remembered_only_if_it_was_chosen(project, monkeypatch):
    study(project, ["one"], "training = 0")
    monkeypatch.setenv("ANNOTATE_LOCALE", "zh_HK")
    async with seated("mei", language=None) as seat:
        assert (seat.app.say.language, seat.app.flow.worklist.recall("language")) == ("zh-Hant", "")
    async with seated("mei", language="en"):
        pass
    async with seated("mei", language=None) as seat:
        assert seat.app.say.language == "en"
