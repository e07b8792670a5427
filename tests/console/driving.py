"""The console without a terminal."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.keys import _character_to_key
from textual.widgets import TextArea

from annotator.tui.console.app import Console


class Coordinator:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def sees(self, *texts):
        for _ in range(500):
            await self.pilot._wait_for_screen()
            if all(text in self.text for text in texts):
                return
            await asyncio.sleep(0.03)
        raise AssertionError(f"{texts} never showed on:\n{self.text}")

    async def press(self, *keys):
        for key in keys:
            await self.burst(key)

    async def burst(self, *keys):
        for key in keys:
            self.app.post_message(events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None))
        await self.pilot._wait_for_screen()
        await self.app.keys_handled()

    async def submit(self, **values):
        await self.sees("Ctrl+S")
        for name, value in values.items():
            control = self.app.screen.query_one(f"#field-{name}").control
            setattr(control, "text" if isinstance(control, TextArea) else "value", value)
        await self.pilot._wait_for_screen()
        await self.press("ctrl+s")


@asynccontextmanager
async def console(page="progress", language="en", size=(100, 30)):
    async with Console(Path("study.db"), language, page).run_test(size=size) as pilot:
        yield Coordinator(pilot)
        pilot.app.exit()
