"""Every item, a page at a time, with everyone's answers and the rulings on it."""

import asyncio
from collections.abc import Sequence

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import DataTable, Input, Select, Static

from annotator.core.errors import UserError
from annotator.tui.console import reads
from annotator.tui.console.drawing import BAD, DIALOG_WIDTH, GOOD, NOTICE, cell, fill, item_text, key_hints, plain
from annotator.tui.console.pages.base import NOTHING_YET, Page
from annotator.tui.console.records import PAGE_SIZE, Edition, ItemPage, Query, Shown
from annotator.tui.console.rulings import item_form

_FILTERS = ("show", "model", "task", "tag")


class ItemsPage(Page):
    BINDINGS = [
        Binding("slash", "focus_on('Input')"),
        Binding("escape", "focus_on('DataTable')"),
        Binding("f", "filter"),
        Binding("n,right_square_bracket", "turn(1)"),
        Binding("p,left_square_bracket", "turn(-1)"),
    ]
    wanted = Query()
    _page: ItemPage | None = None
    _edition: Edition = (0, 0)

    def compose(self) -> ComposeResult:
        self._offered: dict[str, Sequence[tuple[str, str]]] = {}
        with Horizontal(classes="filters"):
            yield Input(self.wanted.search, self.say("search"), compact=True)
            for name in _FILTERS:
                select = Select([("", NOTHING_YET)], allow_blank=False, compact=True, id=f"by-{name}")
                select.display = False
                yield select
        with Container(classes="split"):
            yield DataTable[Text](cursor_type="row", cursor_foreground_priority="renderable")
            with VerticalScroll(classes="detail"):
                yield Static(id="item")
        yield Static(id="count")

    @property
    def _table(self) -> DataTable[Text]:
        return self.query_one(DataTable)

    @property
    def _item(self) -> Shown | None:
        items = self._page.items if self._page else []
        return items[self._table.cursor_row] if self._table.cursor_row < len(items) else None

    def keys(self) -> list[tuple[str, str, str]]:
        keys = [("Enter", "key_rule", "enter"), ("/", "key_search", "slash"), ("f", "key_filter", "f")]
        return [(shown, self.say(does), f"app.press('{key}')") for shown, does, key in keys]

    def opened(self) -> None:
        self._table.focus()
        self._edition = self.host.edition()
        self._load()

    @work(exclusive=True)
    async def _load(self, row: int | None = None) -> None:
        count = self.query_one("#count", Static)
        slow = asyncio.get_running_loop().call_later(0.15, count.update, plain(self.say("working"), "$text-accent"))
        try:
            reader = self.host.slow_reader("items")
            self._page = page = await reader.ask(reads.items, self._edition, self.say.language, self.wanted)
        except UserError as error:
            count.update(plain(f"{error.problem} {error.fix}", BAD))
            return
        finally:
            slow.cancel()
        self.wanted = self.wanted._replace(page=page.page)
        self._offer(page)
        self._draw(row)
        if self.display:
            self.host.note_results_seen(page.scored)

    def _offer(self, page: ItemPage) -> None:
        def any_or(text: str, names: list[str], least: int) -> list[tuple[str, str]]:
            return [(self.say(text), ""), *((name, name) for name in names)] if len(names) >= least else []

        offers: dict[str, Sequence[tuple[str, str]]] = {
            "show": [(self.say(f"show_{name}"), name) for name in page.shows],
            "model": any_or("any_model", page.models if self.wanted.show in ("people", "model") else [], 2),
            "task": any_or("all_tasks", page.tasks, 2),
            "tag": any_or("any_tag", page.tags, 1),
        }
        for name, choices in offers.items():
            if choices != self._offered.get(name):
                select, value = self.query_one(f"#by-{name}", Select), getattr(self.wanted, name)
                select.display = bool(choices)
                with self.prevent(Select.Changed):
                    select.set_options([(plain(shown), own) for shown, own in choices or [("", NOTHING_YET)]])
                    if any(value == own for _, own in choices):
                        select.value = value
        self._offered = offers

    def _draw(self, row: int | None = None) -> None:
        if (page := self._page) is None:
            return
        say, width = self.say, (self._table.size.width or self.app.size.width - 2) - 2
        columns = {
            say("gold"): [cell(each.gold, most=width // 6) for each in page.items],
            say("panel_answer"): [cell(each.panel, most=width // 6) for each in page.items],
            say("state"): [cell(each.state, GOOD if each.is_ruled else NOTICE, width // 4) for each in page.items],
        }
        columns = {header: cells for header, cells in columns.items() if any(cells)}
        used = sum(max(each.cell_len for each in [cell(header), *cells]) + 2 for header, cells in columns.items())
        texts = [cell(each.excerpt, most=max(width - used - 2, 8)) for each in page.items]
        fill(self._table, [say("item"), *columns], zip(texts, *columns.values(), strict=True))
        if row is not None:
            self._table.move_cursor(row=row)
        first = page.page * PAGE_SIZE
        shown = say("rows", first=f"{first + 1:,}", last=f"{first + len(page.items):,}", found=f"{page.found:,}")
        parts = [plain(shown if page.found else say("nothing_found"))]
        if page.found > PAGE_SIZE:
            parts.append(key_hints([(key, say(f"key_{key}"), f"app.press('{key}')") for key in "pn"]))
        parts.append(plain(say("ruled_count", ruled=f"{page.ruled:,}", total=f"{page.to_review:,}")))
        self.query_one("#count", Static).update(Content("    ").join(parts))
        self.on_data_table_row_highlighted()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def on_data_table_row_highlighted(self) -> None:
        item, detail = self._item, self.query_one(".detail")
        detail.border_title = plain(item.about if item else "")
        room = (detail.size.width or self.app.size.width - 4) - 1
        gap = "\n\n" if self.app.size.height > 30 else "\n"
        self.query_one("#item", Static).update(item_text(item, room, gap) if item else "")
        detail.scroll_home(animate=False, immediate=True)

    def _want(self, wanted: Query) -> None:
        if wanted != self.wanted:
            self.wanted = wanted if wanted.page != self.wanted.page else wanted._replace(page=0)
            self._load(row=0)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._want(self.wanted._replace(search=event.value))

    def on_input_submitted(self) -> None:
        self._table.focus()

    def on_select_changed(self, event: Select.Changed) -> None:
        name = str(event.select.id).removeprefix("by-")
        if self._offered.get(name) and event.value == event.select.value:
            self._want(self.wanted._replace(**{name: event.value}))  # type: ignore[arg-type]
            self._table.focus()

    def action_focus_on(self, selector: str) -> None:
        self.screen.set_focus(self.query_one(selector))

    def action_filter(self) -> None:
        if self._page:
            select = self.query_one("#by-show", Select)
            select.focus()
            select.action_show_overlay()

    def action_turn(self, pages: int) -> None:
        if self._page and 0 <= (self.wanted.page + pages) * PAGE_SIZE < self._page.found:
            self._want(self.wanted._replace(page=self.wanted.page + pages))

    def on_data_table_row_selected(self) -> None:
        if item := self._item:
            self.host.open_form(
                item_form(self.say, item, min(self.app.size.width, DIALOG_WIDTH) - 5, self._is_ruled), self._move_on
            )

    def _is_ruled(self, item: str) -> bool:
        return bool(self.host.now and item in self.host.now.ruled)

    def _move_on(self) -> None:
        row = self._table.cursor_row + 1
        if row == PAGE_SIZE and self._page and (self.wanted.page + 1) * PAGE_SIZE < self._page.found:
            self.action_turn(1)
        else:
            self._load(row)
