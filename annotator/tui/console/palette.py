"""What the command palette offers."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from textual.app import SystemCommand

from annotator.tui.console.changes import EXPORTS, PANEL, STUDY
from annotator.tui.console.pages.base import Host


def palette_entries(host: Host, pages: Iterable[str], go: Callable[[str], object]) -> Iterator[SystemCommand]:
    """A Chinese title has the English name after it, so that it can be found with no input method."""
    say = host.say

    def title(text: str, name: str) -> str:
        return text if say.language == "en" else f"{text} {name.replace('_', ' ')}"

    for name in pages:
        yield SystemCommand(title(say("go_to", page=say(f"page_{name}")), name), "", partial(go, name))
    for name in (*PANEL, *STUDY):
        yield SystemCommand(title(say(f"do_{name}"), name), say(f"about_{name}"), partial(host.open_change, name))
    for name in EXPORTS:
        own = title(f"{say('page_export')}: {say(f'export_{name}')}", name)
        yield SystemCommand(own, say(f"about_export_{name}"), partial(host.open_export, name))
