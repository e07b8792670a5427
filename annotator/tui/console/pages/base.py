"""What pages have in common, and what they may ask of the app."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from textual.containers import Vertical

from annotator.i18n.texts import Texts
from annotator.tui.console.commands import Ran
from annotator.tui.console.forms import Form
from annotator.tui.console.readers import Reader
from annotator.tui.console.records import Edition, Overview

# What a list holds until its choices are known. Textual draws a new choice only if its value is new.
NOTHING_YET = "\0"


class Host(Protocol):
    say: Texts
    study: Path
    now: Overview | None
    history: list[Ran]

    def slow_reader(self, name: str) -> Reader: ...
    def edition(self) -> Edition: ...
    def open_form(self, form: Form, then: Callable[[], object] | None = None) -> None: ...
    def open_change(self, name: str, person: str = "") -> None: ...
    def open_export(self, name: str) -> None: ...
    def note_results_seen(self, tasks: list[str]) -> object: ...
    def show_keys(self) -> None: ...


class Page(Vertical):
    """It is composed again when the language changes, so it keeps its state outside its widgets."""

    def __init__(self, host: Host, name: str) -> None:
        super().__init__(id=name)
        self.host, self.say = host, host.say
        self.display = False

    def opened(self) -> None:
        """It has come to the front, or is to be brought up to date."""

    def overview_changed(self, now: Overview) -> None:
        """While it is in front."""

    def keys(self) -> list[tuple[str, str, str]]:
        """Each key, what it does, and its action."""
        return []
