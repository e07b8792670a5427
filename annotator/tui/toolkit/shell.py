"""What the annotator's app stands on: one queue for input, waits for the study, and a safe way out."""

import asyncio
import gc
import os
import signal
import traceback
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from rich.cells import set_cell_size
from rich.text import Text
from textual import events
from textual.app import App
from textual.screen import Screen

from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES, Language
from annotator.core.text import printable
from annotator.i18n.texts import Texts
from annotator.labelling.clock import Clock
from annotator.labelling.seen import Seen
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.link import Link

_SILENT_WAIT_SECONDS = 0.25
_INPUT = (events.Key, events.Paste, events.MouseDown, events.MouseMove, events.MouseScrollDown, events.MouseScrollUp)


class InputScreen(Screen[None], inherit_bindings=False):
    """What the shell needs of the screen in front."""

    async def receive(self, event: events.Event) -> bool:
        """Whether it dealt with the key, paste or mouse event."""
        raise NotImplementedError

    def keep_draft(self) -> None:
        """Store whatever has been typed or selected and not sent."""

    def unsaved_text(self) -> str:
        return ""


HelpPage = Callable[[list[Key]], InputScreen]


class Shell(App[None], inherit_bindings=False):
    CSS_PATH = Path(__file__).with_name("styles.tcss")
    ENABLE_COMMAND_PALETTE = False  # it can save screenshots, which a served app must not
    ALLOW_SELECT = False

    def __init__(self, language: Language, help_page: HelpPage, seen: Seen | None = None) -> None:
        super().__init__()
        self.say = Texts(language)
        self.clock = Clock()
        self.seen = seen or Seen()
        self.link = Link(self.seen, self._write)
        self.help_page = help_page
        self.whose = ""
        # Why the app had to stop, and any text that could not be kept. Both are printed once the screen is given back.
        self.failure: UserError | None = None
        self.unsaved = ""
        self._parent_process: int | None = None
        self._mounting: Awaitable[None] | None = None
        self._wait_shown: int | None = None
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
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.leave)
        if self._parent_process is not None:
            self.set_interval(1, lambda: os.getppid() == self._parent_process or os._exit(1))

    def on_unmount(self) -> None:
        self.link.close()

    async def on_event(self, event: events.Event) -> None:
        """All input goes through this one queue, each event to the screen that the one before it left in front."""
        if isinstance(event, events.CursorPosition):
            self.link.answered(event.y, event.x, event.time)
            return
        if isinstance(event, _INPUT) and not event.is_forwarded and not self._exit:
            if not isinstance(event, events.MouseMove):
                self.clock.touch()
                self.app_focus = True
            if isinstance(event, events.Key) and event.key in ("ctrl+q", "ctrl+c"):
                self.leave()
                return
            if self._mounting:
                mounting, self._mounting = self._mounting, None
                await mounting
            if isinstance(self.screen, InputScreen) and await self.screen.receive(event):
                return
        await super().on_event(event)

    def open(self, page: InputScreen) -> None:
        self.seen.hide()
        self._mounting = self.push_screen(page)

    def close_page(self) -> None:
        self.seen.hide()
        self.pop_screen()

    def leave(self, failure: UserError | None = None) -> None:
        """End the app. Text that cannot be kept as a draft is not lost in silence."""
        self.failure = failure
        for screen in self.screen_stack:
            if isinstance(screen, InputScreen):
                try:
                    screen.keep_draft()
                except UserError:
                    self.unsaved = screen.unsaved_text() or self.unsaved
        self.exit(return_code=1 if failure else 0)

    def _write(self, data: str) -> None:
        if self._driver and self.is_running and not self._exit:
            self._driver.write(data)
            self._driver.flush()

    def post_display_hook(self) -> None:
        self.link.written()

    def show_wait(self, seconds: float) -> None:
        """Straight to the terminal, as nothing else runs while the study is waited for."""
        if seconds < _SILENT_WAIT_SECONDS:
            self._wait_shown = None
        elif int(seconds) != self._wait_shown and self.is_running:
            self._wait_shown = int(seconds)
            text = set_cell_size(f" {self.say('study_busy', seconds=int(seconds))}", self.size.width)
            self._write(f"\x1b7\x1b[2;1H\x1b[0;1;7m{text}\x1b[0m\x1b8")
            self.refresh()

    def put_off_waits(self) -> AbstractContextManager[None]:
        """Inside this, work that would have to wait for the study fails instead."""
        return nullcontext()

    def explain(self, error: UserError) -> str:
        return f"{error.problem} {error.fix}"

    def after_action(self) -> None:
        """Bring the screens up to date with what was just done."""

    def keep(self, key: str, value: str) -> None:
        """Remember a setting. Only the annotator's app has somewhere to put it."""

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
