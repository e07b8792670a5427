"""Options and ways of printing that commands share. Results go to standard output, messages to standard error."""

import re
import shlex
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotator.errors import UserError
from annotator.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from annotator.spec import Language
    from annotator.store.connection import OnWait
    from annotator.store.study_file import Store
    from annotator.tui.strings import Voice

DEFAULT_STUDY = Path("study.db")
_PATIENCE_SECONDS = 0.6
_SILENT_WAIT_SECONDS = 1

Study = Annotated[Path, typer.Option("--study", envvar="ANNOTATE_STUDY", metavar="PATH", help="The study file.")]
Tasks = Annotated[list[str] | None, typer.Option("--task", metavar="TASK", help="Only this task. May be repeated.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, such as gbk or cp950.")]
Empty = Annotated[
    Literal["abstain", "skip"] | None,
    typer.Option(help="What an empty answer means.  [default: abstain, if there are few]"),
]


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def next_step(study: Path, *commands: str, lead: str = "Next") -> None:
    """Commands that can be pasted as they are."""
    option = "" if study == DEFAULT_STUDY else f" --study {quoted(str(study))}"
    lines = [f"annotate {command}{option}" for command in commands]
    tell(f"{lead}: {lines[0]}" if len(lines) == 1 else "\n  ".join([f"{lead}:", *lines]))


def quoted(word: str) -> str:
    if re.fullmatch(r"[\w.\-/:\\]+" if sys.platform == "win32" else r"[\w.\-/:]+", word):
        return word
    return f'"{word}"' if sys.platform == "win32" else shlex.quote(word)


def show(renderables: Iterable["RenderableType"]) -> None:
    from rich.console import Console

    console = Console(highlight=False, markup=False, emoji=False)
    for each in renderables:
        console.print(each)


def show_json(record: object) -> None:
    import msgspec

    # JSON leaves C1 controls unescaped, and a terminal would act on them.
    text = msgspec.json.format(msgspec.json.encode(record)).decode()
    print(re.sub("[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text))


def split_list(text: str) -> list[str]:
    """On commas, an input method's included."""
    return [part.strip() for part in re.split("[,，、]", text) if part.strip()]


def tell_of_wait(path: Path) -> "OnWait":
    told = False

    def on_wait(seconds: float) -> None:
        nonlocal told
        if seconds > _SILENT_WAIT_SECONDS and not told:
            told = True
            tell(f"Waiting for another program that is using {path}…")

    return on_wait


def open_study(path: Path) -> "Store":
    """The coordinator's copy, not a packet, with no import or merge half done."""
    from annotator.store import batches
    from annotator.store.golds import require_study
    from annotator.store.study_file import Store

    with ExitStack() as on_failure:
        store = require_study(on_failure.enter_context(Store.open(path, tell_of_wait(path))))
        if batches.is_unfinished(store):
            tell("Finishing a large import or merge first…")
            batches.finish(store)
        on_failure.pop_all()
    return store


def check_output(study: Path, output: Path) -> None:
    """For commands that need no study: if there is one, its sources are still safe."""
    if study.is_file() and output.exists():
        from annotator.store.study_file import Store
        from annotator.study import sources

        with Store.open(study) as store:
            if store.setup.owner is None:
                sources.check_output(store, output)


@contextmanager
def for_an_annotator(language: "Language | None" = None) -> Iterator["Voice"]:
    """Annotators run these commands themselves, so in a Chinese locale the advice is in Chinese."""
    from annotator.tui.strings import Voice, system_language

    say = Voice(language or system_language())
    try:
        yield say
    except UserError as error:
        raise error if say.language == "en" else UserError(error.problem, say("check_or_ask")) from None


def require_terminal(instead: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("This needs a terminal.", instead)


@contextmanager
def working(doing: str) -> Iterator[None]:
    """A spinner with the time so far, for work that turns out to take a while."""
    shown = ExitStack()

    def start() -> None:
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

        columns = SpinnerColumn(), doing, TimeElapsedColumn()
        progress = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        shown.enter_context(progress).add_task("")

    timer = threading.Timer(_PATIENCE_SECONDS, start if sys.stderr.isatty() else lambda: None)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        shown.close()
