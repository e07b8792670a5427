"""What stands around an item: the guidelines, a label's details, and the footer."""

import pytest

from annotator.core.languages import LANGUAGES
from annotator.labelling.flow import Flow
from annotator.tui.toolkit.keys import by_label
from tests.labelling import judging
from tests.support.screens import choose, seated

NAMES = ["打车", "地图", *(f"类{letter}" for letter in "甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉戌亥")]
HINTED = "labels = [" + ", ".join(f'{{ value = "{name}", hint = "关于{name}的提示" }}' for name in NAMES) + "]"
GUIDELINES = 'guidelines = """只看字面。\n' + "还有一条规则。\n" * 60 + '"""\n'


def counted(monkeypatch, name):
    calls, method = [], getattr(Flow, name)
    monkeypatch.setattr(Flow, name, lambda *arguments: calls.append(name) or method(*arguments))
    return calls


async def test_a_wide_window_has_the_guidelines_and_notes_beside_the_item(project, monkeypatch):
    rows = [{"text": f"第{n}篇文章在这里", "gold": "文章"} for n in range(4)]
    toml = GUIDELINES + 'kind = "span"\nfields = ["text"]\n[data]\ngold = "gold"'
    project.init_task(toml, rows, training=1, panel=["mei"])
    async with seated("mei", "own", size=(130, 24)) as seat:
        await seat.press("enter", "ctrl+k", "enter")
        seat.app.flow.send_text("note", "", "不要选标点")
        reads = counted(monkeypatch, "guidelines")
        await seat.press("ctrl+y", "enter")
        assert "│ 只看字面。" in seat.text and "│ mei: 不要选标点" in seat.text
        await seat.click("Guidelines")
        assert seat.app.screen._input.current() is None
        await seat.press("right", "enter")
        assert "2/3" in seat.lines[0] and len(reads) == 1
        await seat.pilot.resize_terminal(129, 24)
        await seat.settle()
        assert "只看字面" not in seat.text


async def test_outputs_side_by_side_keep_the_width(project):
    judging.translations(project, "--training", 1, "--validation", 1)
    async with seated("mei", size=(160, 30)) as seat:
        await seat.press("enter", "enter", "1")
        seat.app.flow.send_text("note", "", "通顺优先")
        await seat.press("ctrl+y", "enter")
        assert "Which output is better?" in seat.text and "通顺优先" not in seat.text
        await seat.pilot.resize_terminal(240, 30)
        await seat.wait_for("通顺优先")
        assert_footer_fits(seat)


async def test_the_label_in_focus_shows_its_hint_and_the_examples_answered_so_far(project, monkeypatch):
    rows = [{"text": f"叫一辆车{n}号", "gold": "打车"} for n in range(4)]
    project.init_task(f'fields = ["text"]\n{HINTED}\n[data]\ngold = "gold"', rows, training=2, panel=["mei"])
    async with seated("mei", "own") as seat:
        await seat.press("enter", "down")
        first = seat.item.fields["text"]
        assert "▶ 打车  关于打车的提示" in seat.text and "Example" not in seat.text
        await choose(seat, "地图")
        await seat.press("enter")
        reads = counted(monkeypatch, "examples")

        def places():
            return [next((n, line.find(name)) for n, line in enumerate(seat.lines) if name in line) for name in NAMES]

        before = places()
        await seat.press("down")
        assert f"Example: {first}" in seat.text and seat.text.count("Example") == 1
        for name in NAMES[1:11]:
            await seat.press("down")
            assert f"关于{name}的提示" in seat.text and "Example" not in seat.text
            assert [row for row, _ in places()] == [row for row, _ in before]
        assert not reads
        await seat.press("enter")
        assert f"Yours: {NAMES[10]}" in seat.text


def assert_footer_fits(seat):
    """With the keys that cannot be done without, and the rest in the help."""
    page, say = seat.app.screen, seat.app.say
    for say.language in LANGUAGES:
        lines = page._draw(80, 24)
        assert [any(piece.style.startswith("keys") for piece in line) for line in lines[-2:]] == [False, True]
        footer = "".join(piece.text for piece in lines[-1])
        needed = {
            "help",
            "pick",
            "toggle",
            "give_label",
            "submit",
            "none_apply",
            "continue",
            "ready",
            "hand_in",
            "save",
        }
        needed |= {"close", "confirm", "cancel", "discard", "open", "abstain"}
        assert all(f" {say(name)}" in footer for name in needed & set(by_label(page.keys()))), footer


@pytest.mark.parametrize(
    ("settings", "gold"),
    [
        ('labels = ["北京", "上海"]', "北京"),
        (HINTED, "打车"),
        (f'kind = "multi-label"\n{HINTED}', ["打车"]),
        ('kind = "span"\naids = ["words"]', "北京"),
        ('kind = "entities"\nlabels = ["地名"]', [{"start": 0, "end": 2, "label": "地名"}]),
        ('kind = "text"\nmetric = "jyutping"', "bak1"),
        ('kind = "number"', 3),
        ('kind = "rating"\nscale = { low = 1, high = 5 }', 3),
    ],
    ids=["few", "many", "ticks", "span", "entities", "text", "number", "rating"],
)
async def test_the_footer_is_one_line_at_80_columns_for_each_kind(project, settings, gold):
    rows = [{"text": f"北京{n}", "gold": gold} for n in range(2)]
    project.init_task(f'fields = ["text"]\n{settings}\n[data]\ngold = "gold"', rows, panel=["mei"])
    async with seated("mei", "own") as seat:
        await seat.press("enter")
        assert_footer_fits(seat)
        assert "Ctrl+P" not in seat.text
        await seat.press("f1")
        shown = seat.text
        await seat.press("pagedown")
        assert "Ctrl+P" in shown + seat.text


async def test_the_footer_is_one_line_at_80_columns_on_each_screen(project):
    project.init("--consent", training=1, validation=1, panel=["mei"])
    keys = ["enter"] * 7 + ["f1", "escape", "ctrl+p", "enter", "1", "enter", "enter", "enter", "x", "escape", "escape"]
    async with seated("mei") as seat:
        for key in [*keys, "ctrl+y", "ctrl+d", "enter", "1", "enter", "enter", "down"]:
            assert_footer_fits(seat)
            await seat.press(key)
        assert seat.app.flow.view.all_done
