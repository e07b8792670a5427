"""The list of unclear replies. It covers the pages, so that nothing in sight can lead a ruling."""

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import DataTable, Static

from annotator.core.errors import UserError
from annotator.tui.console import reads
from annotator.tui.console.drawing import BAD, GOOD, cell, fill, key_hints, plain
from annotator.tui.console.pages.base import Host
from annotator.tui.console.records import Reply
from annotator.tui.console.rulings import reply_form


class RepliesScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape", "dismiss"), Binding("f5", "reload")]

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._say = host, host.say
        self._listed: list[Reply] = []
        self._table = DataTable[Text](cursor_type="row", cursor_foreground_priority="renderable")
        self._count = Static(plain(self._say("working"), "$text-accent"), id="count")

    def compose(self) -> ComposeResult:
        say = self._say
        yield Static(plain(say("do_unclear"), "bold") + plain(f"\n{say('about_blind')}", "$text-muted"), id="heading")
        yield from (self._table, self._count)
        keys = [("Enter", say("key_rule"), "app.simulate_key('enter')"), ("Esc", say("key_back"), "screen.dismiss")]
        yield Static(key_hints(keys), id="keys")

    def on_mount(self) -> None:
        self.action_reload()

    @work(exclusive=True)
    async def action_reload(self) -> None:
        say, width = self._say, self.app.size.width
        self._listed = []  # the rows are about to move
        try:
            found = await self._host.slow_reader("replies").ask(reads.replies, say.language)
        except UserError as error:
            self._count.update(plain(f"{error.problem} {error.fix}", BAD))
            return
        self._listed = found.first
        rows = (
            [cell(each.model, most=width // 4), cell(each.reply, most=width // 2), cell(each.means, GOOD, width // 6)]
            for each in found.first
        )
        fill(self._table, [say("reply_model"), say("reply_text"), say("reply_ruling")], rows)
        ruled = say("ruled_count", ruled=f"{found.ruled:,}", total=f"{found.total:,}")
        self._count.update(plain(ruled if found.total else say("no_unclear_replies")))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if event.cursor_row < len(self._listed):
            self._host.open_form(reply_form(self._say, self._listed[event.cursor_row]), self.action_reload)
