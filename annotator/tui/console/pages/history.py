"""The commands that the console has run, the newest first."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from annotator.tui.console.drawing import command_line, output_text, plain
from annotator.tui.console.pages.base import Page


class HistoryPage(Page):
    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="sheet"):
            yield Static()

    def opened(self) -> None:
        entries = [command_line(ran) + "\n" + output_text(ran) for ran in reversed(self.host.history)]
        self.query_one(Static).update(Content("\n\n").join(entries or [plain(self.say("no_history"), "$text-muted")]))
        self.query_one(VerticalScroll).focus()
