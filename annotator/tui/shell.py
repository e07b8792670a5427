"""What the annotator's app and the coordinator's review have in common."""

import asyncio
import gc
import os
import signal
import traceback
from contextlib import suppress

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding

from annotator.errors import UserError
from annotator.spec import LANGUAGES, Language
from annotator.text import printable
from annotator.tui.strings import Voice
from annotator.tui.timing import Clock, Guard


class Shell(App[None], inherit_bindings=False):
    CSS_PATH = "styles.tcss"
    ENABLE_COMMAND_PALETTE = False  # it can save screenshots, which a served app must not
    ALLOW_SELECT = False
    BINDINGS = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]

    def __init__(self, language: Language, guard: Guard | None = None) -> None:
        super().__init__()
        self.say = Voice(language)
        self.clock = Clock()
        self.guard = guard or Guard()
        self._parent_process: int | None = None
        self.animation_level = "none"

    def run_to_the_end(self, *, until_orphaned: bool = False) -> None:
        """A request to terminate restores the terminal too. A served app also ends if its server is killed."""
        self._parent_process = os.getppid() if until_orphaned else None
        # The app runs for hours, so its garbage is collected in small, frequent steps, past all that is loaded by now.
        gc.freeze()
        gc.set_threshold(2000, 5, 5)
        self.run()

    def on_load(self) -> None:
        if not self.is_headless:
            with suppress(NotImplementedError):  # Windows has no such handlers
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)
        if self._parent_process is not None:
            self.set_interval(1, lambda: os.getppid() == self._parent_process or os._exit(1))

    async def on_event(self, event: events.Event) -> None:
        pressed = isinstance(event, events.Key | events.MouseDown | events.MouseScrollDown | events.MouseScrollUp)
        if pressed or isinstance(event, events.Paste):
            self.clock.touch()
        if isinstance(event, events.MouseDown | events.MouseMove) and not event.is_forwarded and not self.focused:
            # Straight into the queue that keys use, so that Enter cannot overtake the end of a drag.
            self.screen.post_message(event.stop())
        else:
            await super().on_event(event)

    def explain(self, error: UserError) -> str:
        return f"{error.problem} {error.fix}"

    def keep(self, key: str, value: str) -> None:
        """Remember a setting or a draft. Only the annotator's app has somewhere to put them."""

    def kept(self, key: str) -> str:
        return ""

    def switch_theme(self) -> None:
        self.theme = "textual-light" if self.current_theme.dark else "textual-dark"
        self.keep("theme", self.theme)

    def switch_language(self) -> None:
        self.say.language = LANGUAGES[(LANGUAGES.index(self.say.language) + 1) % len(LANGUAGES)]
        self.keep("language", self.say.language)

    def _fatal_error(self) -> None:
        """In place of Textual's crash screen, which prints every local variable."""
        error = self._exception
        frames = traceback.extract_tb(error.__traceback__)[-3:] if error else []
        trail = ", ".join(f"{frame.name}:{frame.lineno}" for frame in frames)
        self.panic(Text(printable(f"{self.say('crashed')}\n({type(error).__name__} in {trail})")))
