"""Answers with parts, ratings and lettered options, in the terminal."""

import json

import pytest

from tests.support.screens import mark, seated

TEXT = "😀张三和𠮷田在北京大学读书，2008年去了上海。"
FEW = ["人名", "地名", "机构"]
MANY = [*FEW, *["时间", "日期", "金额", "产品", "事件", "语言", "法律", "疾病", "药物"]]
GOLD = [(1, 3, "人名"), (7, 11, "机构"), (21, 23, "地名")]


def study(project, kind, labels, *, training=0):
    spans = [{"start": start, "end": end, "label": label} for start, end, label in GOLD]
    rows = [{"text": f"{TEXT}{n}", "gold": spans if kind == "entities" else FEW[:2]} for n in range(3 + training)]
    toml = f'kind = "{kind}"\nfields = ["text"]\nlabels = {labels}\n[data]\ngold = "gold"'
    project.init_task(toml, rows, training=training, panel=["mei"])


def stored(project):
    """Each answer as a list of labels, or of entities' places and labels."""
    return [
        [each if isinstance(each, str) else (each["start"], each["end"], each["label"]) for each in parts]
        for parts in (json.loads(row["answer"]) for row in project.answers())
    ]


async def test_entities_are_marked_by_search_click_and_arrows_and_may_overlap(project):
    study(project, "entities", FEW)
    async with seated("mei", "own") as seat:
        await seat.press("enter", "ｚ", "１")
        await seat.click("海")
        await seat.press("2")
        await mark(seat, 4, 6, "人名")
        await seat.press(*"bjdx3", *"bj2", *"读书", "ctrl+shift+left", "escape", *"学读1")
        assert "〔张三·人名〕和〔𠮷田·人名〕在〔〔北京·地名〕大〖学·机构〕读·人名〗" in seat.text
        await seat.press("backspace")
        assert "Removed 学读·人名" in seat.text
        await seat.press("enter")
    assert stored(project) == [[(1, 3, "人名"), (4, 6, "人名"), (7, 9, "地名"), (7, 11, "机构"), (21, 23, "地名")]]


NUMBERED = "第一天，张三1月去北京2008年建的第３医院，再到上海看歼20和T3航站楼。"


@pytest.mark.parametrize(
    ("keys", "marked"),
    [
        ([*"第3医院3"], ["第３医院·机构"]),
        ([*"di3yiyuan3", *"sh2"], ["第３医院·机构", "上海·地名"]),
        ([*"ｄ３ｙｙ３"], ["第３医院·机构"]),
        ([*"2008年1", *"歼203", *"T3航站楼2"], ["2008年·人名", "歼20·机构", "T3航站楼·地名"]),
        # In these the passage goes on with the label's digit.
        ([*"bj2", *"sh2"], ["北京·地名", "上海·地名"]),
        ([*"北京2", *"2008年1"], ["北京·地名", "2008年·人名"]),
        ([*"张三1", *"1月2"], ["张三·人名", "1月·地名"]),
        ([*"北京 2", "enter"], ["北京·地名"]),
        ([*"北京2", "right", "escape"], ["北京·地名"]),
        ([*"北京", "down", "2"], ["北京·地名"]),
        ([*"sh22222", "escape"], ["上海·地名"]),
    ],
)
async def test_a_digit_is_part_of_the_words_or_their_label_as_it_was_meant(project, keys, marked):
    rows = [{"text": NUMBERED, "gold": []}]
    project.init_task(
        f'kind = "entities"\nfields = ["text"]\nlabels = {FEW}\n[data]\ngold = "gold"', rows, panel=["mei"]
    )
    async with seated("mei", "own") as seat:
        await seat.press("enter", *keys, "enter")
    assert [f"{NUMBERED[start:end]}·{label}" for start, end, label in stored(project)[0]] == marked


async def test_a_search_counts_its_matches_in_the_order_of_the_passage(project):
    rows = [{"text": "东北京城在北京，北京很大。", "gold": []}]
    project.init_task(
        f'kind = "entities"\nfields = ["text"]\nlabels = {FEW}\n[data]\ngold = "gold"', rows, panel=["mei"]
    )
    async with seated("mei", "own") as seat:
        await seat.press("enter", "北")
        for key, number in (("京", 2), ("down", 3), ("down", 1), ("up", 3)):  # whole words come first
            await seat.press(key)
            assert f"match {number} of 3" in seat.text
        await seat.press("2", "enter")
    assert stored(project) == [[(8, 10, "地名")]]


async def test_no_slip_answers_none_or_removes_an_entity(project):
    study(project, "entities", FEW)
    async with seated("mei", "own") as seat:
        await seat.press("enter", "enter", *"2008", "escape", "z", "ctrl+x", "enter")
        assert "label what is selected" in seat.text and stored(project) == []
        seat.app.seen.repeat_seconds = 60
        await seat.press("1", "b", "backspace", "backspace", "ctrl+x")
        assert "〔张三·人名〕" in seat.text and stored(project) == []
        await seat.press("backspace", "ctrl+x")
    assert stored(project) == [[]]


async def test_feedback_and_the_discussion_say_how_entities_differ(project):
    study(project, "entities", MANY, training=1)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *"z rm1", *"bj", "\u3000", *"jg1", *"ds sj1", "enter")
        wanted = ("Missed: 上海（地名）", "Extra: 读书（", "Cut differently: 北京（机构） → 北京大学（机构）")
        assert all(each in seat.text for each in wanted), seat.text
        await seat.press("enter", "enter")
        assert "Discussion" in seat.text and all(each in seat.text for each in wanted)


@pytest.mark.parametrize(("labels", "keys"), [(FEW, "1３2３"), (MANY, "1jg1dm13")])
async def test_ticks_outlive_the_app_and_clearing_an_earlier_answer_is_an_unsent_edit(project, labels, keys):
    study(project, "multi-label", labels)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *keys)
    async with seated("mei", "own") as seat:
        assert seat.text.count("✓") == 2 and "Selected: 人名, 地名" in seat.text
        await seat.press("enter", "ctrl+x", "left", "left", "1", "2", "right", "left")
        assert "✎" in seat.text and "Yours: 人名、地名" in seat.text and "✓" not in seat.text
    assert sorted(stored(project)) == [[], ["人名", "地名"]]


async def test_feedback_tells_right_ticks_from_wrong_ones_without_colour(project):
    study(project, "multi-label", FEW, training=1)
    async with seated("mei", "own") as seat:
        await seat.press("enter", "1", "3", "enter")
        assert all(each in seat.text for each in ("[✓] 1 人名", "[ ] 2 地名", "[✗] 3 机构", "Missed: 地名"))


@pytest.mark.parametrize(
    ("scale", "keys", "rating"),
    [("0:5", ["9", "０"], "0"), ("0:5:0.5", [*"３．２", "enter", "backspace", "５", "enter"], "3.5")],
)
async def test_a_rating_is_the_number_that_was_pressed_and_only_on_the_scale(project, scale, keys, rating):
    project.init("--scale", scale, rows=[{"评论": f"第{n}条", "标签": n % 5} for n in range(12)], training=0)
    async with seated("mei", "reviews") as seat:
        await seat.press("enter", *keys)
    assert [row["answer"] for row in project.answers()] == [rating]


async def test_an_option_is_picked_by_its_letter_or_its_digit(project):
    rows = [{"q": f"第{n}题", "A": "甲", "B": "乙", "C": "丙", "gold": "A"} for n in range(4)]
    project.init_task('fields = ["q"]\n[data]\noptions = ["A", "B", "C"]\ngold = "gold"\ngold_form = "position"', rows)
    async with seated("mei", "own") as seat:
        await seat.press("enter")
        assert "2 B. 乙" in seat.text and "A-C Answer" in seat.text
        for key, option in (("Ｂ", "乙"), ("c", "丙"), ("1", "甲")):
            await seat.press("d", key)
            assert f"saved: {option}" in seat.text


async def test_a_search_takes_whole_characters_and_skips_invisible_ones(project):
    rows = [{"text": "北\u200b京的Cafe\u0301在上\u2060海", "gold": []}]
    toml = f'kind = "entities"\nfields = ["text"]\nlabels = {FEW}\n[data]\ngold = "gold"'
    project.init_task(toml, rows, panel=["mei"])
    async with seated("mei", "own") as seat:
        await seat.press("enter", *"北京2", *"Cafe3", *"shanghai2", "enter")
    assert stored(project) == [[(0, 3, "地名"), (4, 9, "机构"), (10, 13, "地名")]]


@pytest.mark.parametrize(("kind", "keys"), [("entities", "张三1"), ("multi-label", "1")])
async def test_a_double_enter_says_that_the_second_did_not_count(project, kind, keys):
    study(project, kind, FEW)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *keys, "enter")
        seat.app.seen.repeat_seconds = 600
        await seat.press("enter")
        assert "pressed twice" in seat.text and len(stored(project)) == 1


async def test_a_typed_rating_states_its_range(project):
    toml = 'kind = "rating"\nquestion = "多像？"\nfields = ["text"]\nscale = {low = 0, high = 100, step = 0.5}'
    project.init_task(f'{toml}\n[data]\ngold = "gold"', [{"text": "一", "gold": 5}], panel=["mei"])
    async with seated("mei", "own", language="zh-Hans") as seat:
        await seat.press("enter", "7")
        assert "多像？（范围：0 到 100，间隔 0.5）" in seat.text
