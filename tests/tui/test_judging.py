import re

from tests.labelling import judging
from tests.labelling.judging import RATING, long_text, two_outputs
from tests.support.project import answer_all
from tests.support.screens import seated


def sides(seat):
    """The text in each of two frames."""
    rows = [found for line in seat.lines if (found := re.fullmatch(r" *│(.*)│ │(.*)│", line))]
    return ["".join(row[side].strip() for row in rows) for side in (1, 2)]


def underlined(seat):
    strips = (seat.app.screen.canvas.render_line(y) for y in range(len(seat.lines)))
    return sorted(each.text for strip in strips for each in strip if each.style.underline)


async def test_whoever_always_picks_one_systems_text_makes_it_win(project):
    favourites, screens, given = judging.translations(project, "--training", 0, "--validation", 5), [], []
    async with seated("mei", size=(120, 50)) as seat:
        await seat.press("enter", "enter")
        while "Which output is better?" in seat.text:
            shown = sides(seat)
            screens.append(seat.text)
            given.append(judging.choice(shown, favourites))
            await seat.press(given[-1], "left")
            assert sides(seat) == shown and f"● {given[-1]} " in seat.text
            await seat.press(given[-1])
        screens.append(seat.text)
        await seat.press("ctrl+y", "enter")
    assert {"1", "2"} <= set(given) and not judging.names_a_system("".join(screens))
    judging.assert_favourite_won(project)


async def test_hostile_markdown_stays_text(project):
    two_outputs(project, judging.HOSTILE_TEXT, "好")
    async with seated("mei", size=(100, 60)) as seat:
        await seat.press("enter", "enter")
        assert [each for each in judging.HOSTILE if each not in seat.text] == []
        assert "│ 标题" in seat.text and "│ 注意：这里" in seat.text and not re.search("[\x1b\x07\u202e]", seat.text)


async def test_differences_are_underlined_on_request_and_that_is_remembered(project):
    two_outputs(project, "# 我们今天去图书馆", "我们明天去图书馆")
    async with seated("mei") as seat:
        await seat.press("enter", "enter")
        assert underlined(seat) == [] and "Prompt  问题" in seat.text and all(sides(seat))
        await seat.press("ctrl+e")
    async with seated("mei") as seat:
        assert underlined(seat) == ["今天", "明天"]
        await seat.click("Hide differences")
        assert underlined(seat) == []


async def test_the_place_is_kept_for_another_criterion_and_the_next_output_is_brought_into_view(project):
    two_outputs(project, long_text("甲"), long_text("乙"), RATING)
    async with seated("mei", size=(60, 24)) as seat:
        await seat.press("enter")
        assert "準確  意思有没有变" in seat.text
        await seat.press("enter", "pagedown", "pagedown")
        place = re.search(r"第\d+行", seat.text)[0]
        assert "▶ Output 1" in seat.text and "Output 2" not in seat.text and "第0行" not in seat.text
        await seat.press("4")
        assert re.search(r"第\d+行", seat.text)[0] == place and re.search("▶ Output 1.*準確 4", seat.text)
        assert "Output 1 · 流暢" in seat.text and "读起来顺不顺" in seat.text and "◀" in seat.text
        await seat.press("3")
        assert "▶ Output 2" in seat.text and "第0行" in seat.text
        await seat.press("ctrl+o")
        rows = [line[line.index("〔") :] for line in seat.lines if "〔" in line]
        assert len(set(rows)) == len(rows) == 8


async def test_calibration_speaks_of_no_right_answer_and_puts_the_most_disputed_first(project):
    two_outputs(project, "早晨", "早安", RATING, training=1, panel="mei,jun")
    with project.work("jun") as work:
        answer_all(work, "training", lambda card: "1" if card.item.criterion == "流暢" else "4")
    async with seated("mei") as seat:
        screens = []
        for key in ("enter", "enter", *"4444", "enter"):
            await seat.press(key)
            screens.append(seat.text)
    assert "Calibration" in screens[1].partition("\n")[0] and not re.search("[Tt]raining", "".join(screens))
    assert "no set answers" in screens[0] and "no set answers" in screens[1]
    assert re.findall("2 answers|All agree", screens[-2]) == ["2 answers"] * 2 + ["All agree"] * 2
    assert re.search(r"Output \d · 流暢", screens[-1]) and "jun: 1" in screens[-1] and "mei: 4" in screens[-1]
    assert not re.search("right answer|missed|Reference|Answer:|✗", "".join(screens))


def test_the_coordinator_sees_which_output_and_criterion_an_item_is_about(project):
    two_outputs(project, "早晨", "早安", RATING)
    preview = project.run("check", "own.toml", "--training", 0, "--validation", 2)
    assert "▶ Output 1" in preview and "意思有没有变" in preview and "Gold" not in preview


async def test_the_overview_tells_apart_outputs_that_begin_alike_and_are_shown_one_at_a_time(project):
    two_outputs(project, "很长的开头" * 20 + "甲", "很长的开头" * 20 + "乙", RATING.replace("true", "false"))
    async with seated("mei") as seat:
        await seat.press("enter", "enter", "ctrl+o")
        rows = [line[line.index("〔") :] for line in seat.lines if "〔" in line]
    assert len(set(rows)) == len(rows) == 8
