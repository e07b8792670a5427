"""The app without a terminal, driven key by key and read as text."""

import json
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual import events
from textual.keys import _character_to_key

from annotator.chinese.breaks import graphemes
from annotator.kinds.inputs import MarkMany, MarkText, PickMany, PickOne, offered
from annotator.labelling.seen import Seen
from annotator.labelling.worklist import Worklist, possible_names
from annotator.store.study_file import Store
from annotator.tui.app import AnnotatorApp, Opening


class Seat:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.lines = []

    @property
    def text(self):
        return "\n".join(self.lines)

    async def settle(self):
        """Several times quicker than the pilot's own wait, which watches the processor."""
        while self.app.is_running:
            screen = self.app.screen
            await self.pilot._wait_for_screen()
            if screen is self.app.screen and screen.canvas.size.width:
                self.lines = [screen.canvas.render_line(y).text.rstrip() for y in range(screen.canvas.size.height)]
                return
            await self.pilot.pause(0.002)

    async def press(self, *keys):
        for key in keys:
            event = events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)
            event.set_sender(self.app)
            self.app.post_message(event)
            await self.settle()

    async def click(self, text):
        assert text in self.text
        row = next(number for number, line in enumerate(self.lines) if text in line)
        column = cell_len(self.lines[row].partition(text)[0])
        self.app.post_message(events.MouseDown(None, column, row, 0, 0, 1, False, False, False))
        await self.settle()

    async def wait_for(self, text):
        for _ in range(100):
            if text in self.text:
                return
            await self.pilot.pause(0.05)
            await self.settle()
        raise AssertionError(f"{text!r} never showed on:\n{self.text}")

    @property
    def work(self):
        return self.app.flow.worklist.task(self.app.flow.view.task.name)

    @property
    def item(self):
        return self.app.flow.view.card.item


@asynccontextmanager
async def driven(app, size=(80, 24)):
    async with app.run_test(size=size) as pilot:
        seat = Seat(pilot)
        await seat.settle()
        yield seat


@asynccontextmanager
async def seated(name=None, task=None, *, language="en", study="study.db", size=(80, 24)):
    with Store.open(Path(study)) as store:
        opening = Opening([name] if name else possible_names(store), partial(Worklist, store), task, language)
        async with driven(AnnotatorApp(opening, Seen(0, 0)), size) as seat:
            yield seat


async def choose(seat, value):
    """Pick a label in three keys at most, finding its digit on the screen."""
    own = seat.app.flow.view.input
    labels = offered(own)
    index = [label.value for label in labels].index(value)
    if len(labels) <= 10:
        await seat.press(own.digit(index) if isinstance(own, PickOne) else str((index + 1) % 10))
        return
    await seat.press(*seat.app.flow.assist.code(index))
    candidates = seat.text.partition("›")[2] + " "
    name = labels[index].shown("zh-Hans")
    await seat.press(next(digit for digit in "123456789" if f" {digit} {name} " in candidates.replace("\n", " ")))


async def mark(seat, start, end, label):
    """With the arrows, by character."""
    text = seat.item.fields[seat.app.flow.view.input.field]
    await seat.press("ctrl+right")
    while (at := seat.app.screen._input._span[0]) != start:
        await seat.press("ctrl+right" if at < start else "ctrl+left")
    await seat.press(*["ctrl+shift+right"] * (len(list(graphemes(text[start:end]))) - 1))
    if seat.app.flow.assist.needs_search:
        await seat.press("space")
    await choose(seat, label)


async def give(seat, answer):
    """The answer is as a table's cell has it."""
    if isinstance(seat.app.flow.view.input, PickMany | MarkMany):
        parts = json.loads(answer) if isinstance(answer, str) else answer
        for part in parts:
            await (
                choose(seat, part) if isinstance(part, str) else mark(seat, part["start"], part["end"], part["label"])
            )
        await seat.press("enter" if parts else "ctrl+x")
        return
    if isinstance(seat.app.flow.view.input, PickOne):
        await choose(seat, answer)
        return
    if isinstance(seat.app.flow.view.input, MarkText):
        await seat.press("ctrl+e")
    await seat.press(*answer, "enter")
