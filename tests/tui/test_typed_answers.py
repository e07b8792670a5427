from rich.cells import cell_len

from tests.support.screens import seated

SPAN = 'kind = "span"\nfields = ["context", "question"]\n[data]\ngold = "answers"'
PASSAGE = "北京大学位于海淀区，北京大学创办于1898年。"


def span_study(project, training=0):
    rows = [{"context": PASSAGE, "question": f"问题{n}", "answers": ["海淀区"]} for n in range(4)]
    project.init_task(SPAN, rows, training=training)


async def test_a_span_is_moved_and_extended_by_word_or_by_character(project):
    span_study(project)
    async with seated("mei", "own") as seat:
        await seat.press("enter", "enter")
        assert "1/4" in seat.lines[0]
        for keys, selected in (
            (["right"], "北京大学"),
            (["right", "shift+right"], "位于海淀区"),
            (["shift+left", "shift+left"], "北京大学位于"),
            (["tab", "right", "shift+right"], "海淀"),
        ):
            await seat.press(*keys)
            assert f"Selected: {selected}\n" in seat.text
        await seat.press("enter", "ctrl+b")
        assert "Selected: 海淀\n" in seat.text


async def test_typing_finds_text_or_pinyin_and_otherwise_is_the_answer(project):
    span_study(project)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *"haidianqu", "enter", *"bjdx", "down")
        assert "match 2 of 2" in seat.text
        await seat.press("enter", *"1898", "shift+right", "enter", *"不知道")
        assert "As typed: 不知道" in seat.text
        await seat.press("enter")
    with project.work("mei") as work:
        given = [(card.response.value.text, card.response.value.at) for card in work.cards("validation", 0, 4)]
    assert given == [("海淀区", (6, 9)), ("北京大学", (10, 14)), ("1898年", (17, 22)), ("不知道", None)]


async def test_span_feedback_shows_the_reference_in_the_passage(project):
    span_study(project, training=1)
    async with seated("mei", "own") as seat:
        await seat.press("enter", "right", "enter")
        strip = seat.app.screen.canvas.render_line(2)
        assert [segment.text for segment in strip if segment.style.underline] == ["海淀区"]


async def test_jyutping_is_checked_as_typed_and_a_missing_tone_is_never_guessed(project):
    rows = [{"word": "你好", "reading": ["nei5 hou2"]}]
    project.init_task('kind = "text"\nmetric = "jyutping"\nfields = ["word"]\n[data]\ngold = "reading"', rows)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *"Nei５hou")
        assert "nei5 hou…" in seat.text and "si4 時" in seat.text
        await seat.press("enter")
        assert "“hou”: each syllable needs a tone" in seat.text and project.answers() == []
        await seat.press("2", "enter")
    assert project.answers()[0]["answer"] == "nei5 hou2"


async def test_a_half_typed_translation_survives_quitting(project):
    rows = [{"text": f"你喺邊度{n}", "reference": "你在哪裡"} for n in range(2)]
    project.init_task('kind = "text"\nmetric = "chrf"\nfields = ["text"]\n[data]\ngold = "reference"', rows)
    async with seated("mei", "own") as seat:
        await seat.press("enter", *"你在")
    async with seated("mei") as seat:
        await seat.press(*"哪裡", "enter")
        assert seat.app.focused.text == ""
    assert project.answers()[0]["answer"] == "你在哪裡"


async def test_readings_stand_above_their_characters_and_their_use_is_reported(project):
    rows = [{"text": f"個𨋢 out of order，用刀𠝹開{n}", "label": "a"} for n in range(2)]
    toml = 'variety = "cantonese"\naids = ["words", "readings"]\nfields = ["text"]\nlabels = ["a", "b"]\n[data]'
    project.init_task(toml, rows, panel=["mei"])
    async with seated("mei", "own") as seat:
        await seat.press("enter", "1", "ctrl+r", "ctrl+r")
        assert "Automatic" in seat.text
        above, below = seat.lines[3:5]
        for character, reading in (("𨋢", "lip1"), ("刀", "dou1"), ("𠝹", "gaai3"), ("開", "hoi1")):
            assert above.index(reading) == cell_len(below.partition(character)[0])
        await seat.press("1")
    assert project.json("aggregate")["tasks"][0]["aids"] == {"readings": 1, "words": 1}
