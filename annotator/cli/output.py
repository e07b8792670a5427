"""Ways of printing. Results go to standard output, messages to standard error."""

import re
import shlex
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from annotator.cli.options import DEFAULT_STUDY
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.text import indented_json, printable

rich_console, rich_progress = lazy_module("rich.console"), lazy_module("rich.progress")
_PATIENCE_SECONDS = 0.6
_SILENT_WAIT_SECONDS = 1


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def tell_of_wait(path: Path) -> Callable[[float], None]:
    told = False

    def on_wait(seconds: float) -> None:
        nonlocal told
        if seconds > _SILENT_WAIT_SECONDS and not told:
            told = True
            tell(f"Waiting for another program that is using {path}…")

    return on_wait


def next_step(study: Path, *commands: str, lead: str = "Next") -> None:
    """Commands that can be pasted as they are."""
    option = "" if study == DEFAULT_STUDY else f" --study {quoted(str(study))}"
    lines = [f"annotate {command}{option}" for command in commands]
    tell(f"{lead}: {lines[0]}" if len(lines) == 1 else "\n  ".join([f"{lead}:", *lines]))


def quoted(word: str) -> str:
    if re.fullmatch(r"[\w.\-/:\\]+" if sys.platform == "win32" else r"[\w.\-/:]+", word):
        return word
    return f'"{word}"' if sys.platform == "win32" else shlex.quote(word)


def show(renderables: Iterable[object]) -> None:
    console = rich_console.Console(highlight=False, markup=False, emoji=False)
    for each in renderables:
        console.print(each)


def show_json(record: object) -> None:
    # JSON leaves C1 controls unescaped, and a terminal would act on them.
    print(re.sub("[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", indented_json(record)), end="")


def require_terminal(instead: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("This needs a terminal.", instead)


@contextmanager
def working(doing: str) -> Iterator[None]:
    """A spinner with the time so far, for work that turns out to take a while."""
    shown = ExitStack()

    def start() -> None:
        columns = rich_progress.SpinnerColumn(), doing, rich_progress.TimeElapsedColumn()
        progress = rich_progress.Progress(
            *columns, console=rich_console.Console(stderr=True), transient=True, redirect_stdout=False
        )
        shown.enter_context(progress).add_task("")

    timer = threading.Timer(_PATIENCE_SECONDS, start if sys.stderr.isatty() else lambda: None)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        shown.close()
