"""Every option and every failure can be seen, and every screen says whose it is and what to do."""

import re

import pytest

from tests.support.screens import seated

SIZES = [(30, 10), (40, 12), (60, 16), (80, 24)]
LONG = "这是一段很长的文章，" * 40
QUESTION = 'question = "请仔细阅读上面的文章，然后从下面选出最合适的一项，不要查资料，也不要和别人商量。"\n'
OPTIONS = {
    "idioms": [f"成语{name}{name}" for name in "甲乙丙丁戊己庚"],
    "sentences": [f"{'一个很长的选项' * 5}{name}" for name in "甲乙丙丁"],
    "many": [f"类别名称{n:02}号" for n in range(30)],
}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("options", OPTIONS)
async def test_every_option_is_in_sight_or_said_to_be_there_and_can_be_reached(project, size, options):
    rows = [{"text": LONG, "options": OPTIONS[options]}]
    toml = 'fields = [{ name = "text", title = "文章" }]\n[data]\noptions = ["options"]'
    project.init_task(QUESTION + toml, rows)
    async with seated("mei", "own", size=size) as seat:
        await seat.press("enter")
        ends = {option[-3:] if options == "many" else option[-1] for option in OPTIONS[options]}
        seen = {end for end in ends if end in seat.text}
        assert seen == ends or re.search("▼.*Tab", seat.text), seat.text
        assert "这是一段" in seat.text
        for _ in range(30):
            if seen != ends:
                await seat.press("=" if options == "many" else "tab")
                seen |= {end for end in ends if end in seat.text}
        assert seen == ends


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("metric", ["chrf", "jyutping"])
async def test_the_text_box_never_covers_a_failure(project, size, metric):
    project.init_task(QUESTION + f'kind = "text"\nmetric = "{metric}"\nfields = ["text"]\n[data]', [{"text": LONG}])
    async with seated("mei", "own", size=size) as seat:
        await seat.press("enter")
        seat.app.flow.worklist._store.run("PRAGMA query_only = ON")
        for keys in ([*"si1", "enter"], ["ctrl+u", "ctrl+f", "x", "enter"]):
            await seat.press(*keys)
            await seat.pilot.pause()
            await seat.settle()
            box = seat.app.focused.region
            assert 0 < box.y < box.bottom <= next(n for n, line in enumerate(seat.lines) if "NOT SAVED" in line)


@pytest.mark.parametrize("size", [SIZES[0], SIZES[-1]])
async def test_each_screen_says_whose_it_is(project, size):
    project.init("--consent", training=1, validation=1, panel=["mei"])
    keys = ["enter"] * 7 + ["f1", "escape", "ctrl+p", "enter", "ctrl+f", "escape", "1", "enter", "enter", "enter"]
    async with seated("mei", size=size) as seat:
        for key in [*keys, "escape", "escape", "ctrl+y", "enter", "1", "enter", "enter"]:
            assert seat.lines[0].startswith(" mei · "), seat.text
            await seat.press(key)
    assert project.json("status")["tasks"][0]["annotators"][0]["phase"] == "done"


async def test_each_phase_opens_with_what_to_do_and_a_useless_key_is_told(project):
    project.init(training=1, validation=2, panel=["mei"])
    async with seated("mei", "reviews", language="zh-Hans") as seat:
        await seat.press("enter")
        assert "先做 1 道练习题" in seat.text
        await seat.press("7")
        assert "这个键在这里没有作用" in seat.text
        await seat.press("1", "2")
        assert "请按 Enter 继续" in seat.text
        await seat.press("enter")
        assert "写下心得" in seat.text and re.search("[01] 人答错（共 1 人）", seat.text)
        await seat.press("ctrl+y", "enter")
        assert "现在请独立完成 2 道题" in seat.text


async def test_in_vs_code_the_footer_names_keys_that_reach_the_app(project, monkeypatch):
    monkeypatch.setenv("TERM_PROGRAM", "vscode")
    project.init(training=0)
    async with seated("mei", "reviews", size=(120, 24)) as seat:
        await seat.press("enter")
        assert all(text in seat.text for text in ("Ctrl+] Flag", "F4 Abstain", "? Help", "F2 Guidelines"))
