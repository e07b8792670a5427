"""Answers with parts, ratings and lettered options, on the page."""

import asyncio
import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.project import write_lines
from tests.support.relay import Relay
from tests.support.screens import seated
from tests.support.serving import Server, invite
from tests.support.tabs import PHONE, TOO_SMALL, Tab
from tests.tui.test_parts import FEW, GOLD, MANY, TEXT, stored, study

TASKS = {
    "marks": f'kind = "entities"\nlabels = {FEW}\n[data]\ngold = "spans"',
    "many_marks": f'kind = "entities"\nlabels = {MANY}\n[data]\ngold = "spans"',
    "ticks": f'kind = "multi-label"\nlabels = {FEW}\n[data]\ngold = "labels"',
    "many_ticks": f'kind = "multi-label"\nlabels = {MANY}\n[data]\ngold = "labels"',
    "rating": 'kind = "rating"\nlabels = ["1", "2", "3"]\n[data]\ngold = "points"',
    "exam": '[data]\noptions = ["A", "B"]\ngold = "letter"\ngold_form = "position"',
}
# The keys of each task, which both front ends have.
# Text is typed ahead of the server, and a number waits for that many parts.
STORY = {
    "marks": ["z1bjdx3bj2", 3, "ArrowRight", "ArrowRight", "1", "Backspace", "Enter"],
    "many_marks": ["z rm1sh dm1", 2, "Enter"],
    "ticks": ["1323", "Enter"],
    "many_ticks": ["dm1yw1dm1dm1jg1", 3, "Enter"],
    "rating": ["2"],
    "exam": ["b"],
}
IN_TERMINAL = {"ArrowRight": "right", "Backspace": "backspace", "Enter": "enter"}


def every_input(project, training=0):
    spans = [{"start": start, "end": end, "label": label} for start, end, label in GOLD]
    row = {"spans": spans, "labels": FEW[:2], "points": 3, "A": "甲", "B": "乙", "letter": "A"}
    write_lines("rows.jsonl", [row | {"text": f"{TEXT}{n}"} for n in range(2 + training)])
    for name, settings in TASKS.items():
        Path(f"{name}.toml").write_text(f'fields = ["text"]\n{settings}\nsplits.all = ["rows.jsonl"]', encoding="utf-8")
    Path("protocol.toml").write_text(f"tasks = {list(TASKS)}\ntraining = {training}\nvalidation = 2", encoding="utf-8")
    project.run("init", "--protocol", ".", "--annotators", "mei")


def open_task(tab, name):
    tab.page.click(f"[data-do=task][value={name}]")
    tab.choose("Continue", "1/", read=False)
    tab.read()


async def story_in_the_terminal():
    for task, steps in STORY.items():
        async with seated("mei", task, study="terminal.db") as seat:
            await seat.press("enter")
            for step in (each for each in steps if isinstance(each, str)):
                await seat.press(*([IN_TERMINAL[step]] if step in IN_TERMINAL else step))


def test_the_same_keys_store_the_same_answers_in_the_terminal_and_over_a_slow_link(project, request):
    every_input(project)
    Path("terminal.db").write_bytes(Path("study.db").read_bytes())
    asyncio.run(story_in_the_terminal())
    browser = request.getfixturevalue("browser")  # only now, as Playwright takes the event loop
    with Server() as server:

        def own_origin(data):
            return data.replace(f"Origin: http://127.0.0.1:{relay.port}".encode(), f"Origin: {server.url}".encode())

        with Relay(server.port, own_origin) as relay:
            relay.down.delay = 0.06
            tab = Tab(browser, f"http://127.0.0.1:{relay.port}/#{invite(project, 'mei')}")
            for task, steps in STORY.items():
                open_task(tab, task)
                for step in steps:
                    if isinstance(step, int):
                        expect(tab.page.locator("#chips button")).to_have_count(step)
                    elif step in IN_TERMINAL:
                        tab.page.keyboard.press(step)
                    else:
                        tab.page.keyboard.type(step)
                tab.wait_for("2/2")
                tab.choose("Home", read=False)
    on_page, in_terminal = (
        {row["task"]: row["answer"] for row in project.answers("--study", each)} for each in ("study.db", "terminal.db")
    )
    assert on_page == in_terminal and len(on_page) == len(STORY) and tab.troubles == []
    assert [each["text"] for each in json.loads(on_page["marks"])] == ["张三", "北京", "北京大学"]


def test_entities_by_finger_outlive_a_reload_and_show_on_going_back(project, browser):
    study(project, "entities", FEW)
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}", **PHONE)
        page = tab.page
        open_task(tab, "own")
        submit = page.get_by_role("button", name="Submit").bounding_box()
        page.tap("[data-label=人名]")
        tab.wait_for("Select the words first", "#message")
        page.check("#by-character")
        for first, last, label in ((4, 5, "人名"), (7, 10, "机构"), (10, 11, "地名")):
            for target in (f"[data-at='{first}']", f"[data-at='{last}']", f"[data-label={label}]"):
                page.tap(target)
        assert page.get_attribute("[data-at='11']", "data-close") == "·地名〗"
        assert page.get_by_role("button", name="Submit").bounding_box() == pytest.approx(submit, abs=1)
        page.reload()
        tab.choose("Remove 学读", read=False)
        page.focus("[name=text]")
        tab.compose("sh", "ｓｈ")
        tab.wait_for("上海", "#marked")
        tab.choose("Submit", "label what is selected")
        page.focus("[name=text]")
        tab.compose("2", "２")
        tab.choose("None", "remove what you have chosen")
        tab.choose("Submit", "2/3")
        page.focus("[name=text]")
        tab.press("0")
        page.keyboard.type("z")
        page.keyboard.press("Control+x")
        tab.choose("Back", "𠮷田·人名")
    assert stored(project) == [[(4, 6, "人名"), (7, 11, "机构"), (21, 23, "地名")]] and tab.troubles == []


def test_the_inputs_and_their_feedback_fit_a_phone_and_pass_axe(project, browser):
    every_input(project, training=1)

    def check(task):
        assert page.evaluate(TOO_SMALL) == [] and page.evaluate("document.documentElement.scrollWidth") == 390, task
        faults = Axe().run(page).response["violations"]
        assert [each for each in faults if each["impact"] in ("serious", "critical")] == [], task

    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}", **PHONE)
        page = tab.page
        for task, scheme in (("many_marks", "dark"), ("ticks", "light")):
            page.emulate_media(color_scheme=scheme)
            open_task(tab, task)
            if "marks" in task:
                page.tap("[data-at='1']")
            page.tap("[data-label=人名]")
            check(task)
            tab.choose("Submit", "Missed: ", read=False)
            check(task)
            tab.choose("Home", read=False)
        open_task(tab, "rating")
        assert page.locator("#options button").all_inner_texts() == ["1", "2", "3"]
        check("rating")
    assert tab.troubles == []
