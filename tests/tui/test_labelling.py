import re

import pytest

from tests.support.project import PANEL, reviews
from tests.support.screens import choose, seated


async def test_training_gives_feedback_and_a_running_score_and_keeps_the_first_answer(project):
    project.init()
    golds = {item["item"]: item["gold"] for item in project.items(phase="training")}
    async with seated("mei", "reviews") as seat:
        assert "3 training items" in seat.text
        await seat.press("enter")
        first = seat.item.id
        mistake = next(label for label in ("好评", "差评") if label != golds[first])
        await choose(seat, mistake)
        assert f"✗ Not right   Answer: {golds[first]}" in seat.text
        await choose(seat, golds[first])
        await seat.press("enter")
        await choose(seat, golds[seat.item.id])
        assert "1 of 2 right" in seat.lines[0]
    assert {row["item"]: row["answer"] for row in project.answers(phase="training")}[first] == mistake


async def test_validation_has_back_revise_abstain_flag_overview_and_hand_in(project):
    project.init(training=0, validation=3)
    async with seated("mei", "reviews") as seat:
        await seat.press("enter")
        first = seat.item.id
        await seat.press("1", "left")
        assert (seat.item.id, "Yours: 中评" in seat.text) == (first, True)
        await seat.press("2")
        second = seat.item.id
        await seat.press("ctrl+f", *"看不懂12", "enter")
        assert "⚑ flagged" in seat.lines[0]
        await seat.press("ctrl+k", "ctrl+o", "ctrl+y")
        assert all(text in seat.text for text in ("好评", "abstained", "not answered", "on every item first"))
        await seat.press("escape", "3", "enter")
        assert "cannot be changed" in seat.text
        await seat.press("enter")
        assert "You have finished every task" in seat.text
        await seat.press("enter", "down", "enter", "1")
    given = {row["item"]: row["answer"] for row in project.answers()}
    assert (len(given), given[first], given[second]) == (3, "好评", "")
    assert [(flag["item"], flag["comment"]) for flag in project.json("status")["flags"]] == [(second, "看不懂12")]


async def test_a_colleagues_validation_answers_and_the_gold_change_nothing_on_screen(project):
    """Two studies that differ only in their golds and in Jun's answers look the same to Mei, key for key."""
    screens = {}
    for study, labels in (("one.db", ("好评", "差评", "中评")), ("two.db", ("差评", "中评", "好评"))):
        project.init("--study", study, rows=reviews(60, labels), training=0, validation=4)
        project.give_golds("--study", study, panel=["jun"])
        async with seated("mei", "reviews", study=study) as seat:
            screens[study] = []
            for key in (
                "enter",
                "1",
                "left",
                "ctrl+g",
                "escape",
                "ctrl+d",
                "escape",
                "2",
                "ctrl+o",
                "escape",
                "1",
                "1",
                "1",
                "enter",
                "enter",
                "enter",
            ):
                await seat.press(key)
                screens[study].append(seat.text)
    assert screens["one.db"] == screens["two.db"]
    assert "Handed in" in screens["one.db"][-1]


async def test_the_app_reopens_on_the_item_that_was_left(project):
    project.init(training=0)
    async with seated("mei", "reviews") as seat:
        await seat.press("enter", "1", "2", "3", "left", "left")
        left = seat.item.id
    async with seated("mei") as seat:
        assert (seat.item.id, "2/10" in seat.lines[0]) == (left, True)


async def test_pausing_hides_the_item(project):
    project.init(training=0)
    async with seated("mei", "reviews") as seat:
        await seat.press("enter", "ctrl+p", "1")
        assert "Paused" in seat.text and "条评论" not in seat.text
        await seat.press("enter")
        assert "条评论" in seat.text
    assert project.answers() == []


async def test_everything_can_be_done_with_the_mouse(project):
    project.init(training=0, validation=2)
    async with seated() as seat:
        for text in ("jun", "▶ reviews", "Continue", "2 好评", "Abstain", "All answered", "Yes"):
            await seat.click(text)
        assert "Handed in" in seat.text
    assert sorted((row["annotator"], row["answer"]) for row in project.answers()) == [("jun", ""), ("jun", "好评")]


async def test_long_text_says_there_is_more_and_keeps_the_question_in_sight(project):
    rows = [{"text": "很长的文章。" * 300 + "终点", "question": "问的是什么？", "label": "a"}]
    project.init_task('fields = ["text", "question"]\nlabels = ["a", "b"]\n[data]\ngold = "label"', rows)
    async with seated("mei", "own") as seat:
        await seat.press("enter")
        assert "more lines: PgDn" in seat.text and "问的是什么？" in seat.text and "终点" not in seat.text
        await seat.press(*["pagedown"] * 5)
        assert "终点" in seat.text and "more lines" not in seat.text and "问的是什么？" in seat.text


async def test_many_labels_are_found_by_initials_pinyin_or_characters_and_can_be_browsed(project, made_up):
    options = ("--data", made_up / "fewclue", "--training", 0)
    project.run("init", "--protocol", "fewclue", "--task", "iflytek", "--annotators", "mei", *options)
    async with seated("mei", "iflytek", language="zh-Hans") as seat:
        await seat.press("enter", "tab")
        browsed = seat.text
        for _ in range(14):
            await seat.press("=")
            browsed += seat.text
        assert all(label.shown("zh-Hans") in browsed for label in seat.work.spec.labels)
        for query in ("dc", "dache", "打车", "打車", "ＤＣ"):
            await seat.press(*query)
            assert "1 打车" in seat.text
            await seat.press("１")
    assert [row["answer"] for row in project.answers()] == ["0"] * 5


async def test_shared_blanks_show_earlier_choices_in_place(project, tmp_path):
    idioms = [f"成语{name}" for name in "甲乙丙丁戊己庚辛壬癸"]
    rows = [
        {"content": "先是#idiom1#，后来#idiom2#。", "blank": f"#idiom{n}#", "candidates": idioms, "answer": n}
        for n in (2, 1)
    ]
    toml = """together = true
    fields = [{ name = "content", blank = '#idiom\\d#', current_blank = "blank" }]
    [data]\ngold = "answer"\noptions = ["candidates"]\npassage = "content" """
    project.init_task(toml, rows)
    async with seated("mei", "own") as seat:
        await seat.press("enter")
        assert "先是（＿？＿），后来（＿＿）。" in seat.text
        await seat.press("0")
        assert "先是（成语癸），后来（＿？＿）。" in seat.text


@pytest.mark.parametrize(("language", "word"), [("en", "Training"), ("zh-Hans", "练习"), ("zh-Hant", "練習")])
@pytest.mark.parametrize("size", [(80, 24), (40, 12), (160, 50)])
async def test_each_language_fits_each_size_and_help_lists_the_keys(project, language, word, size):
    project.init()
    async with seated("mei", "reviews", language=language, size=size) as seat:
        await seat.press("enter")
        assert word in seat.lines[0] and "1 中评" in seat.text and "F1" in seat.lines[-1]
        await seat.press("f1")
        assert re.search(r"1-3 .*\n +Ctrl\+K  F4", seat.text)


async def test_home_says_who_the_group_is_waiting_for(project):
    project.init()
    project.train(*PANEL[:2], ready=True)
    async with seated("mei") as seat:
        assert "waiting for lan" in seat.text
    async with seated("lan") as seat:
        assert "the group is waiting for you" in seat.text


async def test_consent_comes_first_once_and_reaches_the_checklist(project):
    project.init("--consent")
    async with seated("mei", "reviews") as seat:
        assert "Taking part is your choice" in seat.text
        await seat.press("enter", *"粤语", "enter", "enter", "enter", "enter")
        assert "Guidelines" in seat.lines[0]
    async with seated("mei") as seat:
        assert "Guidelines" in seat.lines[0]
    report = project.run("export", "--format", "report", "--real-names")
    assert "first language: 粤语 (1)" in report and "1 of 3 agreed in the app" in report


async def test_a_flag_needs_no_comment_and_can_be_taken_away(project):
    project.init(training=0)
    async with seated("mei", "reviews") as seat:
        await seat.press("enter", "ctrl+f", "enter")
        assert [flag["comment"] for flag in project.json("status")["flags"]] == ["(no comment)"]
        await seat.press("ctrl+f", "ctrl+u", "enter")
    assert project.json("status")["flags"] == []
