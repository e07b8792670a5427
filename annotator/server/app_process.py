"""The terminal app in a process of its own, for someone who came in over SSH.

It runs on pipes, with Textual's web driver, so there is no shell and no terminal device to escape to. That driver
takes and gives packets: a letter (D for terminal data, M for JSON), a length of four bytes, and the content.
"""

import asyncio
import json
import os
import re
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotator.server.farewells import Ending
from annotator.server.gate import Stay

_EXIT_WAIT_SECONDS = 3
_LARGEST_TERMINAL = 500
_DRIVER_IS_READY = b"__GANGLION__\n"


@dataclass(frozen=True)
class Terminal:
    """The far end."""

    width: int
    height: int
    locale: str
    write: Callable[[bytes], Awaitable[None]]


def _bounded(size: int) -> int:
    return min(max(size, 1), _LARGEST_TERMINAL)


class AppProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    async def _send(self, letter: bytes, content: bytes) -> None:
        with suppress(OSError, RuntimeError):  # it has ended
            self._input.write(letter + len(content).to_bytes(4) + content)
            await self._input.drain()

    async def send_keys(self, data: bytes) -> None:
        await self._send(b"D", data)

    async def resize(self, width: int, height: int) -> None:
        size = {"type": "resize", "width": _bounded(width), "height": _bounded(height)}
        await self._send(b"M", json.dumps(size).encode())

    async def relay(self, write: Callable[[bytes], Awaitable[None]]) -> Ending:
        """Pass its screen on until it ends."""
        with suppress(asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            await self._output.readuntil(_DRIVER_IS_READY)
            while True:
                head = await self._output.readexactly(5)
                content = await self._output.readexactly(int.from_bytes(head[1:]))
                if head.startswith(b"D"):
                    await write(content)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), _EXIT_WAIT_SECONDS)
        return "failed" if self._process.returncode else "left"

    async def stop(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_EXIT_WAIT_SECONDS):
                await self._send(b"M", b'{"type": "quit"}')
                await self._process.wait()
        with suppress(ProcessLookupError):
            self._process.kill()


async def run_app(study: Path, stay: Stay, terminal: Terminal, listen: Callable[[AppProcess], Awaitable[None]]) -> None:
    """Until the app, the connection or the server ends the stay. No process outlasts this."""
    settings = {
        "ANNOTATE_LOCALE": re.sub(r"[^\w.\-]", "", terminal.locale, flags=re.ASCII)[:40],
        "ANNOTATE_SERVED": "1",
        "TEXTUAL_DRIVER": "textual.drivers.web_driver:WebDriver",
        "TEXTUAL_COLOR_SYSTEM": "256",
        "TERM_PROGRAM": "",
        "COLUMNS": str(_bounded(terminal.width)),
        "ROWS": str(_bounded(terminal.height)),
    }
    arguments = ["-P", "-m", "annotator", "label", f"--study={study.resolve()}", f"--as={stay.guest.name}"]
    pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    app = AppProcess(
        await asyncio.create_subprocess_exec(
            sys.executable, *arguments, stdin=pipe, stdout=pipe, stderr=nowhere, env=os.environ | settings
        )
    )
    listening, running = asyncio.ensure_future(listen(app)), asyncio.ensure_future(app.relay(terminal.write))
    try:
        endings: list[asyncio.Future[Any]] = [stay.ended, listening, running]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        stay.end(running.result() if running.done() else "left")
    finally:
        listening.cancel()
        await app.stop()
        running.cancel()
        await asyncio.gather(listening, running, return_exceptions=True)
