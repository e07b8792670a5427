"""One app process for each connected annotator, whichever way they came in."""

import asyncio
import re
import sys
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from annotator.core.errors import UserError
from annotator.server import invitations
from annotator.server.farewells import Ending
from annotator.store.failures import Busy, Replaced
from annotator.store.study_file import Store

_LONGEST_DELAY_SECONDS = 8
_EXIT_WAIT_SECONDS = 3
_BUSY_NAP_SECONDS = 0.01
_LARGEST_TERMINAL = 500


@dataclass(frozen=True)
class Guest:
    name: str
    invitation: str  # its hash


@dataclass(frozen=True)
class Terminal:
    """The far end. `colours` is a Textual colour system."""

    width: int
    height: int
    locale: str
    colours: str
    write: Callable[[bytes], Awaitable[None]]


def _bounded(size: int) -> int:
    return min(max(size, 1), _LARGEST_TERMINAL)


class Session(AppService):  # type: ignore[misc]
    """The app on pipes, with Textual's web driver. There is no shell and no terminal device to escape to."""

    def __init__(self, guest: Guest, arguments: list[str], terminal: Terminal) -> None:
        async def ignore(_: str) -> None:
            pass

        async def closed() -> None:
            self.end(await self._own_ending())

        super().__init__(
            "", write_bytes=terminal.write, write_str=ignore, close=closed, download_manager=DownloadManager()
        )
        self.guest, self._arguments, self._terminal = guest, arguments, terminal
        self.ended: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()

    def end(self, ending: Ending) -> None:
        if not self.ended.done():
            self.ended.set_result(ending)

    async def _own_ending(self) -> Ending:
        with suppress(TimeoutError):
            async with asyncio.timeout(_EXIT_WAIT_SECONDS):
                await self._process.wait()
        return "failed" if self._process.returncode else "left"

    async def _open_app_process(self, width: int = 80, height: int = 24) -> asyncio.subprocess.Process:
        own = {
            "ANNOTATE_LOCALE": re.sub(r"[^\w.\-]", "", self._terminal.locale, flags=re.ASCII)[:40],
            "ANNOTATE_SERVED": "1",
            "TEXTUAL_COLOR_SYSTEM": self._terminal.colours,
        }
        pipe = asyncio.subprocess.PIPE
        self._process = await asyncio.create_subprocess_exec(
            *self._arguments, stdin=pipe, stdout=pipe, stderr=pipe, env=self._build_environment(width, height) | own
        )
        self._stdin = self._process.stdin
        return self._process

    async def resize(self, width: int, height: int) -> None:
        await self.set_terminal_size(_bounded(width), _bounded(height))

    async def live(self, listen: Callable[["Session"], Awaitable[None]]) -> Ending:
        """Run until the app, the connection or the server ends it. No process outlasts this."""
        await self.start(_bounded(self._terminal.width), _bounded(self._terminal.height))
        listening, running = asyncio.ensure_future(listen(self)), self._task
        try:
            endings: list[asyncio.Future[Any]] = [self.ended, listening, running]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            self.end(await self._own_ending() if running.done() else "left")
            return self.ended.result()
        finally:
            listening.cancel()
            with suppress(TimeoutError):
                async with asyncio.timeout(_EXIT_WAIT_SECONDS):
                    await self.send_meta({"type": "quit"})
                    await self._process.wait()
            running.cancel()
            with suppress(ProcessLookupError):
                self._process.kill()
            await asyncio.gather(listening, running, return_exceptions=True)


class Connections:
    """Lets annotators in, and keeps one session for each."""

    def __init__(self, store: Store, capacity: int, tell: Callable[[str], None]) -> None:
        self.capacity = capacity
        self._store, self._tell = store, tell
        self._sessions: dict[str, Session] = {}
        self._living = 0
        self._failures: Counter[str] = Counter()

    @property
    def most_connections(self) -> int:
        """For each listener, with room for those who are signing in or reconnecting."""
        return 2 * self.capacity + 10

    async def _invitations(self) -> dict[str, str]:
        """While the study is busy, everyone else's keys and screens must still get through."""
        while True:
            try:
                with self._store.waiting_at_most(0):
                    return invitations.standing(self._store)
            except Busy:
                await asyncio.sleep(_BUSY_NAP_SECONDS)
            except Replaced:
                return {}

    async def identify(self, secret: str, address: str) -> Guest | None:
        """Each wrong guess from an address is answered more slowly than the last."""
        if name := invitations.holder(await self._invitations(), secret):
            return Guest(name, invitations.hashed(secret))
        if len(self._failures) > 10_000:
            self._failures.clear()
        self._failures[address] += 1
        await asyncio.sleep(min(self._failures[address], _LONGEST_DELAY_SECONDS))
        return None

    async def host(self, guest: Guest, terminal: Terminal, listen: Callable[[Session], Awaitable[None]]) -> Ending:
        """A second connection takes the first one's place, as the first has usually dropped without a word."""
        if (await self._invitations()).get(guest.name) != guest.invitation:
            return "revoked"
        earlier = self._sessions.get(guest.name)
        if (not earlier and len(self._sessions) >= self.capacity) or self._living >= 2 * self.capacity:
            return "full"
        if earlier:
            earlier.end("replaced")
        study = f"--study={self._store.path.resolve()}"
        session = Session(
            guest, [sys.executable, "-P", "-m", "annotator", "label", study, f"--as={guest.name}"], terminal
        )
        self._sessions[guest.name] = session
        self._living += 1
        self._tell(f"{guest.name} connected.")
        try:
            return await session.live(listen)
        finally:
            self._living -= 1
            if self._sessions.get(guest.name) is session:
                del self._sessions[guest.name]
                self._tell(f"{guest.name} disconnected.")

    def end_revoked(self) -> None:
        """Raises Replaced, and ends every session, if the study is no longer the one that was opened."""
        try:
            with self._store.waiting_at_most(_BUSY_NAP_SECONDS):
                good = invitations.standing(self._store)
        except Replaced:
            for session in self._sessions.values():
                session.end("moved")
            raise
        except UserError:
            return
        for name, session in self._sessions.items():
            if good.get(name) != session.guest.invitation:
                session.end("revoked")

    async def close(self) -> None:
        self.capacity = 0
        for session in self._sessions.values():
            session.end("stopped")
        while self._living:
            await asyncio.sleep(0.05)
