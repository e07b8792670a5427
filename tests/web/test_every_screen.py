"""Every screen on a phone, by finger alone: no fault for axe-core, targets of 44 px, and nothing off the side."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.project import reviews, write_lines
from tests.support.serving import Server, invite
from tests.support.tabs import PHONE, TOO_SMALL, Tab

TASKS = {
    "few": 'labels = ["好评", "差评", "中评"]\n[data]\ngold = "标签"',
    "many": f'labels = {["好评", "差评", "中评", *(f"类{n}" for n in range(30))]}\n[data]\ngold = "标签"',
    "span": 'kind = "span"\n[data]\ngold = "标签"',
    "sound": 'kind = "text"\nmetric = "jyutping"\n[data]\ngold = "音"',
}
# Each step is the button to press. The first is in the language that the browser asks for.
STEPS = [
    *(
        "agree",
        "background",
        "help",
        "close",
        "language=zh-Hant",
        "task=few",
        "start",
        "answer",
        "go_on",
        "topic",
        "note",
    ),
    *(
        "心得",
        "send",
        "close",
        "leave_discussion",
        "confirm",
        "notes",
        "close",
        "pause",
        "close",
        "flag",
        "有误",
        "close",
    ),
    *("answer", "hand_in", "discard", "confirm", "task=many", "start", "home", "task=span", "start", "abstain", "home"),
    *("task=sound", "start"),
]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_screen_fits_a_phone_and_passes_axe(project, browser, scheme):
    write_lines("rows.jsonl", [row | {"评论": row["评论"] * 9, "音": "nei5"} for row in reviews(9)])
    for name, settings in TASKS.items():
        Path(f"{name}.toml").write_text(f'fields = ["评论"]\n{settings}\nsplits.all = ["rows.jsonl"]', encoding="utf-8")
    Path("protocol.toml").write_text(f"tasks = {list(TASKS)}\ntraining = 1\nvalidation = 1", encoding="utf-8")
    project.run("init", "--protocol", ".", "--annotators", "mei", "--consent")
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}", **PHONE, locale="zh-CN", color_scheme=scheme)
        tab.wait_for("我同意")
        page, checked = tab.page, set()
        for step in STEPS:
            action, _, value = step.partition("=")
            if not action.isascii():
                page.keyboard.type(action)
                continue
            if action in ("agree", "answer", "abstain", "go_on", "confirm", "discard"):
                tab.read()
            page.locator(f"[data-do={action}]" + (f"[value={value}]" if value else "")).first.tap()
            page.wait_for_selector("[aria-busy=false]")
            assert page.evaluate(TOO_SMALL) == [] and page.evaluate("document.documentElement.scrollWidth") == 390, step
            if (screen := page.inner_text("#screen")) not in checked:
                checked.add(screen)
                faults = Axe().run(page).response["violations"]
                assert [each for each in faults if each["impact"] in ("serious", "critical")] == [], step
        assert page.get_attribute("html", "lang") == "zh-Hant" and tab.troubles == []
    assert project.json("status")["tasks"][0]["annotators"][0]["phase"] == "done"
