"""What was begun and not sent is marked, and asked about."""

import pytest

from annotator.core.records import Response
from annotator.labelling.refusals import Refused
from tests.support.screens import seated

TRANSLATION = 'kind = "text"\nmetric = "chrf"\nfields = ["text"]\n[data]'
SPAN = 'kind = "span"\nfields = ["text"]\n[data]'
ROWS = [{"text": f"北京大学位于海淀区{n}"} for n in range(2)]


@pytest.mark.parametrize(
    ("toml", "answer", "edit", "edited"),
    [(TRANSLATION, ["甲"], ["乙"], "甲乙"), (SPAN, ["right"], ["shift+right"], "北京大学位于")],
    ids=["typed", "selected"],
)
@pytest.mark.parametrize("kept", [True, False], ids=["sent", "discarded"])
async def test_an_edit_is_marked_and_asked_about_at_hand_in(project, toml, answer, edit, edited, kept):
    project.init_task(toml, ROWS)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *answer, "enter", "f7", *edit)
        assert "✎ not sent" in seat.text
        await seat.press("f8")
        assert "item 1 is not sent" in seat.text
        await seat.press(*answer, "enter")
        assert "Not sent yet: 1" in seat.text and "1   ✎ not sent" in seat.text
        await seat.press("enter")
        assert f"Answer: {edited}" in seat.text
        await seat.press(*(["enter", "enter", "enter"] if kept else ["ctrl+d", "escape", "enter", "ctrl+d"]), "enter")
        assert "You have finished" in seat.text
    assert (edited in [row["answer"] for row in project.answers()]) == kept


async def test_a_note_is_asked_about_before_saying_ready(project):
    project.init()
    project.train("mei")
    async with seated("mei", "reviews") as seat:
        await seat.press("up", "enter", *"看语气", "escape", "ctrl+y")
        assert "Note: 看语气" in seat.text
        await seat.press("enter", "ctrl+s")
        assert "Are you ready?" in seat.text
    with project.work("mei") as work:
        assert work.discussion.notes()[""][0].text == "看语气"


async def test_a_note_that_was_left_can_be_posted_until_its_author_starts_validation(project):
    project.init()
    project.train("mei")
    async with seated("mei", "reviews") as seat:
        await seat.press("up", "enter", *"看语气")
    project.run("advance")
    async with seated("mei") as seat:
        assert "Note: 看语气" in seat.text
        await seat.press("enter", "ctrl+s")
        assert "Validation" in seat.lines[0]
    with project.work("mei") as work:
        assert work.discussion.notes()[""][0].text == "看语气"
        work.drafts.keep("note", "", "第一题选好评")
        work.answer("validation", 0, Response("好评"))
        with pytest.raises(Refused):
            work.discussion.write_note("", "第一题选好评")


async def test_a_flag_is_marked_and_asked_about(project):
    project.init(training=0, validation=1)
    async with seated("mei", "reviews") as seat:
        await seat.press("enter", "ctrl+right_square_bracket", *"乱码", "escape")
        assert "⚑ not sent" in seat.lines[0]
        await seat.press("1", "enter")
        assert "Flag: 乱码" in seat.text
        await seat.press("enter", "enter", "enter")
        assert "You have finished" in seat.text
    assert [flag["comment"] for flag in project.json("status")["flags"]] == ["乱码"]


async def test_an_edit_that_cannot_be_kept_stays_on_screen(project):
    project.init_task(TRANSLATION, ROWS)
    async with seated("mei", "own") as seat:
        await seat.press("enter")
        seat.app.flow.worklist._store.run("PRAGMA query_only = ON")
        await seat.press("甲", "f8")
        assert "NOT SAVED" in seat.text and " 1/2" in seat.lines[0] and seat.app.focused.text == "甲"


async def test_abstaining_does_not_throw_typed_text_away(project):
    project.init_task(TRANSLATION, ROWS)
    async with seated("mei", "own") as seat:
        await seat.press("enter", "甲", "ctrl+k")
        assert "first empty the box" in seat.text and project.answers() == []
        await seat.press("backspace", "ctrl+k")
    assert [row["answer"] for row in project.answers()] == [""]


async def test_an_answer_from_another_window_is_shown_before_it_is_replaced(project):
    project.init_task(TRANSLATION, ROWS)
    async with seated("mei", "own") as seat:
        await seat.press("enter", "甲")
        with project.work("mei") as work:
            work.answer("validation", 0, Response("乙"))
        await seat.press("enter")
        assert "answered from elsewhere" in seat.text and "Yours: 乙" in seat.text
        await seat.press("enter")
    assert [row["answer"] for row in project.answers()] == ["甲"]
