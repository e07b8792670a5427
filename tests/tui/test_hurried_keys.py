"""Keys that did not count leave nothing behind."""

import pytest

from tests.support.screens import seated

ROWS = [{"text": f"题{n}"} for n in range(3)]
TICKS = 'kind = "multi-label"\nlabels = ["a", "b", "c", "d", "e", "f"]'


@pytest.mark.parametrize(("settings", "stored"), [('kind = "number"', "56"), (TICKS, ("e", "f"))])
async def test_what_was_entered_ahead_of_a_refused_enter_is_no_part_of_the_answer(project, settings, stored):
    project.init_task(f'{settings}\nfields = ["text"]\n[data]', ROWS)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *"12", "enter")
        seat.app.seen.reading_seconds = 60
        await seat.press(*"34", "enter")
        assert "Not taken" in seat.text
        seat.app.seen.reading_seconds = 0
        await seat.press(*"56", "enter")
        assert seat.work.card("validation", 1).entry == stored


async def test_a_double_press_ticks_once_and_says_so(project):
    project.init_task(f'{TICKS}\nfields = ["text"]\n[data]', ROWS)
    async with seated("mei", "own") as seat:
        seat.app.seen.repeat_seconds = 60
        await seat.press("enter", *"33")
        assert "Selected: c" in seat.text and "pressed twice" in seat.text
