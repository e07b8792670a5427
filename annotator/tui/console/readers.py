"""Reading the study off the screen's thread: in a thread for counts, and in a process for what would hold the GIL."""

import asyncio
import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from annotator.core.errors import UserError
from annotator.store.golds import require_study
from annotator.store.study_file import Store
from annotator.study.upkeep import catch_up

_Arguments = ParamSpec("_Arguments")
_Found = TypeVar("_Found")
_LOCK_WAIT_SECONDS = 5  # quitting waits for a thread


class _Refusal(NamedTuple):
    problem: str
    fix: str


class Reader:
    """It has the study open in one thread, and answers in the order that it is asked."""

    def __init__(self, study: Path) -> None:
        self._study = study
        self._store: Store | None = None
        self._thread = ThreadPoolExecutor(1)

    async def ask(
        self,
        read: Callable[Concatenate[Store, _Arguments], _Found],
        *arguments: _Arguments.args,
        **_: _Arguments.kwargs,
    ) -> _Found:
        found: _Found = await asyncio.wrap_future(self._thread.submit(self.answer, read, arguments))
        return found

    def answer(self, read: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        if self._store is None:
            self._store = require_study(Store.open(self._study))
            catch_up(self._store)
        with self._store.waiting_at_most(_LOCK_WAIT_SECONDS):
            self._store.follow_changes()
            return read(self._store, *arguments)

    def close(self) -> None:
        self._thread.submit(self._close_store)
        self._thread.shutdown(wait=False)

    def _close_store(self) -> None:
        if self._store:
            self._store.close()


class ProcessReader(Reader):
    """Its process starts with the first question, and again if it has died."""

    _process: "subprocess.Popen[bytes] | None" = None
    _closed = False

    def answer(self, read: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        if self._closed:
            return None
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(self._study)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump((read, arguments), self._process.stdin)
            self._process.stdin.flush()
            found = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise UserError("The process that reads the study has ended.", "Press F5 to try again.") from None
        if isinstance(found, _Refusal):
            raise UserError(*found)
        return found

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.kill()  # it only reads
            self._thread.submit(self._process.communicate)  # closes the pipes, once the thread has let go of them
        super().close()


def serve(study: Path) -> None:
    """Until the console closes the pipe."""
    gc.set_threshold(50_000, 20, 100)
    if sys.platform != "win32":
        os.nice(5)  # the screen comes first
    reader = Reader(study)
    with suppress(EOFError):
        while True:
            read, arguments = pickle.load(sys.stdin.buffer)
            try:
                found = reader.answer(read, arguments)
            except UserError as error:
                found = _Refusal(error.problem, error.fix)
            except Exception as error:
                found = _Refusal(f"This page could not be read: {error!r}", "Please report it.")
            pickle.dump(found, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    from annotator.tui.console import readers  # so that a refusal is pickled under the name that the console knows

    readers.serve(Path(sys.argv[1]))
