import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.core.text import printable
from annotator.datasets import read_rows
from annotator.i18n.texts import Texts
from annotator.labelling.clock import IDLE_SECONDS, Clock
from annotator.protocol.load import load_protocol
from annotator.readers.sources import Source
from annotator.sampling.items import RowReader
from annotator.tui.item_layout import ItemLayout
from annotator.tui.toolkit.typeset import Piece, width_of, wrapped
from tests.support.screens import seated


def text_of(lines):
    return ["".join(piece.text for piece in line) for line in lines]


@pytest.mark.parametrize("task", load_protocol("fewclue").tasks, ids=lambda task: task.name)
def test_every_labelled_fewclue_row_is_shown_whole_and_without_its_gold(shared, task):
    names = ("train_0", "dev_0", "dev_few_all", "test_public")
    sources = [Source(shared / f"data/fewclue/{task.name}/{name}.json") for name in names]
    reader, rows = RowReader(task), list(read_rows(sources, task))
    assert len(rows) > 800
    for row in rows:
        lines = ItemLayout(task, reader.item(row)).lines(78, 10**6, Texts("zh-Hans"))
        body = [[piece for piece in line if piece.style not in ("accent", "faint")] for line in lines]
        shown = "".join(
            piece.text
            for line in body
            for piece in line
            if not (piece.style and piece.text in "【】〖〗" and piece.target is None)
        )
        source = [row.values[field.name] for field in task.fields]
        expected = "".join(value if isinstance(value, str) else "·".join(value) for value in source)
        assert "".join(shown.split()) == "".join(printable(expected).replace("#idiom#", "（＿？＿）").split()), (
            row.place
        )


@given(st.text("汉字，。（）“”abc 😀𨋢\n", max_size=200), st.integers(4, 60))
def test_wrapping_keeps_every_character_inside_the_width(text, width):
    lines = wrapped([Piece(text)], width)
    assert "".join(text_of(lines)) == text.replace("\n", "")
    assert all(width_of([Piece(line.rstrip(" "))]) <= width for line in text_of(lines))


def test_no_line_starts_with_a_comma_or_breaks_early_at_a_space():
    assert text_of(wrapped([Piece("一二三四五，六七")], 10)) == ["一二三四", "五，六七"]
    assert text_of(wrapped([Piece("一 二三四五六七")], 11)) == ["一 二三四五", "六七"]


async def test_markup_and_control_characters_are_shown_as_text(project):
    rows = [{"text": "[MASK] [/b] [@click=app.quit]x \x1b[2J\x9b\x08 end", "label": "[red]"}]
    project.init_task('fields = ["text"]\nlabels = ["[red]", "[/]"]\n[data]\ngold = "label"', rows)
    async with seated("mei", "own") as seat:
        await seat.press("enter")
        assert "[MASK] [/b] [@click=app.quit]x \ufffd[2J\ufffd\ufffd end" in seat.text and "2 [/]" in seat.text


async def test_the_pronoun_and_its_candidate_differ_without_colour(project):
    project.run("demo", "--auto", "--study", "study.db")
    with project.work("simulated-1", task="pronouns") as work:
        lines = ItemLayout(work.spec, work.card("training", 0).item).lines(78, 20, Texts("en"))
    assert text_of(lines)[0] == "【Candidate】〖Pronoun〗"
    assert re.search("【.+】.*〖[他她它]〗", text_of(lines)[1])


def test_the_clock_leaves_out_pauses_and_long_idling():
    times = iter([0, 5, 6, 1000, 1003, 5000])
    clock = Clock(lambda: next(times))
    clock.touch()
    clock.pause(True)
    clock.pause(False)
    clock.touch()
    assert clock.active == 9
    clock.touch()
    assert clock.active == 9 + IDLE_SECONDS


async def test_a_click_on_the_footer_acts_on_the_item_that_is_showing(project):
    project.init(training=0)
    async with seated("mei", "reviews") as seat:
        await seat.press("enter", "1", "1", "1")
        for place in ("3/10", "2/10", "1/10"):
            await seat.click("Back")
            assert place in seat.lines[0]
