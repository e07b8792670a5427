"""Keys that arrive in one burst, as over a slow link, each go where the one before left the focus."""

import asyncio
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

# A key bubbles up to a binding, whose message bubbles up too, and may open a screen that then sets its focus.
_PASSES = 3
_LONGEST_WAIT_SECONDS = 0.5


class OrderedKeys(App[None]):
    """Textual hands a key to the focused widget at once, even if the key before it is about to move the focus."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self._released: events.Event | None = None
        self._feeder: asyncio.Task[None] | None = None

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded and event is not self._released:
            self._waiting.put_nowait(event)
            if self._feeder is None or self._feeder.done():
                self._feeder = asyncio.create_task(self._feed())
        else:
            await super().on_event(event)

    async def keys_handled(self) -> None:
        if self._feeder:
            await self._feeder

    async def _feed(self) -> None:
        while not self._waiting.empty():
            self._released = self._waiting.get_nowait()
            self.post_message(self._released)
            with suppress(TimeoutError):  # a widget that is removed drops its queue
                async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                    await self._settle()

    async def _settle(self) -> None:
        await _caught_up(self)
        for _ in range(_PASSES):
            for node in (self.focused or self.screen).ancestors_with_self if self.screen_stack else ():
                await _caught_up(node)


async def _caught_up(node: MessagePump) -> None:
    reached = asyncio.Event()
    if node.call_later(reached.set):
        await reached.wait()
