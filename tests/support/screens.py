"""The app without a terminal, driven key by key and read as text."""

from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual import events
from textual.keys import _character_to_key

from annotator.kinds.inputs import MarkText, PickOne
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
    """Give a choice answer in three keys at most, finding its digit on the screen."""
    labels = seat.work.kind.answer.choices(seat.item.options)
    index = [label.value for label in labels].index(value)
    if len(labels) <= 10:
        await seat.press(str((index + 1) % 10))
        return
    await seat.press(*seat.app.flow.assist.code(index))
    candidates = seat.text.partition("›")[2] + " "
    name = labels[index].shown("zh-Hans")
    await seat.press(next(digit for digit in "123456789" if f" {digit} {name} " in candidates.replace("\n", " ")))


async def give(seat, answer):
    if isinstance(seat.app.flow.view.input, PickOne):
        await choose(seat, answer)
        return
    if isinstance(seat.app.flow.view.input, MarkText):
        await seat.press("ctrl+e")
    await seat.press(*answer, "enter")
