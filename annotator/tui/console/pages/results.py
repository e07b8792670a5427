"""Scores with their intervals as bars, tests, scores by tag, and each annotator's figures."""

from collections.abc import Iterator

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Select, Static, Tab, Tabs

from annotator.core.errors import UserError
from annotator.tui.console import reads
from annotator.tui.console.drawing import BAD, Figures, cell, column_widths, interval_bar, plain
from annotator.tui.console.pages.base import NOTHING_YET, Page
from annotator.tui.console.records import Bar, Block, Results

_VIEWS = ("scores", "tests", "tags", "details")
_NAME_WIDTH, _SHORTEST_NAME = 18, 11


class ResultsPage(Page):
    BINDINGS = [Binding("v", "next_view"), Binding("t", "next_task")]
    _results: Results | None = None
    _task_name, _view = "", "scores"
    _drawn: object = None

    def compose(self) -> ComposeResult:
        self._drawn, self._offered = None, list[str]()
        with Horizontal(classes="bar"):
            yield Tabs(*(Tab(self.say(f"view_{name}"), id=name) for name in _VIEWS), active=self._view)
            yield Static(id="state")
            yield Select([("", NOTHING_YET)], allow_blank=False, compact=True)
        yield VerticalScroll(classes="sheet")

    def keys(self) -> list[tuple[str, str, str]]:
        keys = [("v", self.say("key_view"), "app.press('v')")]
        return [*keys, ("t", self.say("task"), "app.press('t')")] if len(self._offered) > 1 else keys

    def opened(self) -> None:
        self.query_one(VerticalScroll).focus()
        self.query_one(Select).display = len(self._offered) > 1
        self._load()

    @work(exclusive=True)
    async def _load(self) -> None:
        state = self.query_one("#state", Static)
        state.update(plain(self.say("working"), "$text-accent"))
        try:
            reader = self.host.slow_reader("results")
            self._results = await reader.ask(reads.results, self.host.edition(), self.say.language)
        except UserError as error:
            self._results = self._drawn = None
            await self._replace([Static(plain(str(error), BAD))])
        state.update("")
        await self._draw()
        if self._results and self.display:
            self.host.note_results_seen(self._results.scored)

    async def _replace(self, widgets: list[Widget]) -> None:
        sheet = self.query_one(VerticalScroll)
        async with sheet.batch():
            await sheet.remove_children()
            await sheet.mount_all(widgets)

    async def _draw(self) -> None:
        if self._results is None:
            return
        by_task, select, tabs = self._results.views, self.query_one(Select), self.query_one(Tabs)
        # A task that was the only one was not chosen, so once another is added the whole study is shown.
        if self._task_name not in by_task or len(self._offered) == 1:
            self._task_name = next(iter(by_task))
        views = by_task[self._task_name]
        if self._view not in views:
            self._view = "scores"
        with self.prevent(Select.Changed, Tabs.TabActivated):
            if self._offered != list(by_task):
                self._offered = list(by_task)
                select.set_options((plain(name or self.say("all_tasks")), name) for name in by_task)
                select.display = len(by_task) > 1
                self.host.show_keys()
            select.value, tabs.active = self._task_name, self._view
        for tab in tabs.query(Tab):
            tab.display = tab.id in views
        blocks = views.get(self._view, [])
        if self._drawn != (drawn := (blocks, self.app.size.width)):
            self._drawn = drawn
            await self._replace([widget for block in blocks for widget in self._widgets(block)])

    def _widgets(self, block: Block) -> Iterator[Widget]:
        if block.title:
            yield Static(plain(block.title), classes="heading")
        if block.rows:
            yield _BlockTable(block, self.app.size.width)
        if block.notes:
            yield Static(plain("\n".join(block.notes)), classes="notes")

    async def on_resize(self) -> None:
        await self._draw()

    async def on_select_changed(self, event: Select.Changed) -> None:
        if self._offered:
            self._task_name = str(event.value)
            await self._draw()

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        event.stop()
        self._view = event.tabs.active
        await self._draw()

    async def action_next_view(self) -> None:
        if self._results:
            self._view = _after(list(self._results.views[self._task_name]) or ["scores"], self._view)
            await self._draw()

    async def action_next_task(self) -> None:
        if self._results:
            self._task_name = _after(list(self._results.views), self._task_name)
            await self._draw()


def _after(names: list[str], name: str) -> str:
    return names[(names.index(name) + 1) % len(names)] if name in names else names[0]


def _squeeze(headers: list[str], rows: list[list[Text]], room: int) -> None:
    """One space between columns, and shorter names, so that the figures and verdicts after them stay in sight."""
    widths = column_widths(headers, rows)
    names = [n for n, header in enumerate(headers[:-1][:2]) if not header.startswith(">")]
    for _ in range(sum(widths) + len(widths) - room if names else 0):
        if widths[widest := max(names, key=widths.__getitem__)] > _SHORTEST_NAME:
            widths[widest] -= 1
    headers[:] = [f"> {each[1:]}" if each.startswith(">") else f" {each}" for each in headers]
    for row in rows:
        for each, width in zip(row, widths, strict=True):
            each.truncate(width, overflow="ellipsis")
            each.pad_left(1)


class _BlockTable(Figures):
    def __init__(self, block: Block, width: int) -> None:
        super().__init__()
        self._block, self._room = block, width

    def on_mount(self) -> None:
        block, longest = self._block, max(self._room // 3, 24)
        rows = [[cell(each, most=longest) for each in row if isinstance(each, str)] for row in block.rows]
        headers = list(block.headers)
        if "\t" in headers[-1]:
            low, high = headers.pop().split("\t")
            headers[0] = " " * _NAME_WIDTH  # so that most axes line up
            used = sum(each + 2 for each in column_widths(headers, rows))
            width = min(max(self._room - used - 6, 12), 81)
            headers.append(low + high.rjust(width - len(low)))
            for row, (*_, bar) in zip(rows, block.rows, strict=True):
                assert isinstance(bar, Bar)
                row.append(interval_bar(bar, width))
        elif sum(each + 2 for each in column_widths(headers, rows)) > self._room - 3:
            self.cell_padding = 0
            _squeeze(headers, rows, self._room - 3)
        self.show(headers, rows)
