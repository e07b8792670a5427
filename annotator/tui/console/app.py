"""The console: its tabs, its keys, and the one way in which it runs a command."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from textual import work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.command import CommandPalette
from textual.containers import Container, Horizontal
from textual.screen import Screen
from textual.widgets import Static, Tab, Tabs

from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES, Language
from annotator.core.lazy import lazy_module
from annotator.core.text import printable
from annotator.i18n.texts import Texts
from annotator.store.failures import Replaced
from annotator.tui.console import changes, commands, reads
from annotator.tui.console.commands import Ran
from annotator.tui.console.drawing import DIALOG_WIDTH, command_line, key_hints, plain
from annotator.tui.console.forms import Form
from annotator.tui.console.pages.base import Page
from annotator.tui.console.palette import palette_entries
from annotator.tui.console.reading_app import ReadingApp
from annotator.tui.console.records import Overview, Query

dialogs, new_study = lazy_module(f"{__package__}.dialogs"), lazy_module(f"{__package__}.new_study")
replies = lazy_module(f"{__package__}.replies")
# Each page's module, which is loaded after the first frame.
PAGES = {
    "progress": "progress", "results": "results", "items": "items", "panel": "menus", "study": "menus",
    "export": "menus", "history": "history",
}  # fmt: skip
_REFRESH_SECONDS = 2


class Console(ReadingApp):
    CSS_PATH = Path(__file__).with_name("console.tcss")
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        # An input method sends full-width digits.
        *(Binding(f"{n},{chr(0xFF10 + n)}", f"go('{name}')") for n, name in enumerate(PAGES, 1)),
        Binding("ctrl+l", "language", priority=True),
        Binding("f5", "reload"),
        Binding("u", "replies"),
        Binding("q,ctrl+c", "quit"),
    ]

    def __init__(self, study: Path, language: Language, page: str = "progress") -> None:
        """The page "review" is Items, with those that need a ruling."""
        super().__init__(study)
        self.say = Texts(language, "console")
        self.now: Overview | None = None
        self.history: list[Ran] = []
        self.failure: UserError | None = None
        self.animation_level = "none"
        self._first, self._front = page, ""
        self._pages: dict[str, Page] = {}
        self._noted: set[str] = set()
        self._making = asyncio.Lock()
        self._tabs = Tabs(*(Tab(self._tab_label(name), id=f"to-{name}") for name in PAGES), id="tabs")
        self._tabs.can_focus = False
        self._study_name, self._body = Static(id="name"), Container(id="body")
        self._last, self._keys = Static(id="last"), Static(id="keys")

    def compose(self) -> ComposeResult:
        yield Horizontal(self._tabs, self._study_name, id="top")
        yield from (self._body, self._last, self._keys)

    async def on_mount(self) -> None:
        if self.study.exists():
            await self._begin()
        else:
            self.push_screen(new_study.NewStudyScreen(self.study, self.say.language), self._made)

    async def _made(self, ran: Ran | None) -> None:
        if ran is None:
            self.exit()
            return
        self.history.append(ran)
        await self._begin()

    async def _begin(self) -> None:
        self._watch()
        if self._first == "review":
            items: Any = await self._page("items")
            items.wanted = Query(show="review")
        await self._show("items" if self._first == "review" else self._first)
        self.set_timer(0.5, self._prepare)

    # Pages

    def _tab_label(self, name: str) -> str:
        return f"[dim]{list(PAGES).index(name) + 1}[/] {self.say(f'page_{name}')}"

    async def _page(self, name: str) -> Page:
        async with self._making:
            if name not in self._pages:
                page = getattr(lazy_module(f"{__package__}.pages.{PAGES[name]}"), f"{name.title()}Page")(self, name)
                await self._body.mount(page)
                self._pages[name] = page
        return self._pages[name]

    async def _prepare(self) -> None:
        """Pages are made one by one while nothing else happens. They read nothing until they are opened."""
        if name := next((name for name in PAGES if name not in self._pages), None):
            await self._page(name)
            self.set_timer(0.1, self._prepare)
        else:
            import_module(f"{__package__}.dialogs")  # or the first form would wait for its widgets to load

    async def _show(self, name: str) -> None:
        page, self._front = await self._page(name), name
        with self.batch_update(), self._tabs.prevent(Tabs.TabActivated):
            self._tabs.active = f"to-{name}"
            for each in self._pages.values():
                each.display = each is page
            page.opened()
            self.show_keys()

    async def action_go(self, name: str) -> None:
        if self._front and len(self.screen_stack) == 1:
            await self._show(name)

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if event.tabs is self._tabs and (name := self._tabs.active.removeprefix("to-")) != self._front:
            await self.action_go(name)

    async def action_reload(self) -> None:
        await self.action_go(self._front)

    def action_press(self, key: str) -> None:
        """For a click on a key's name. It acts on the page, even while the search box has the keys."""
        for table in self._pages[self._front].query("DataTable, .sheet, .menu").results():
            if table.focusable and not table.has_focus:
                self.screen.set_focus(table)
        self.simulate_key(key)

    def show_keys(self) -> None:
        say = self.say
        keys = [
            *(self._pages[self._front].keys() if self._front else []),
            ("^P", say("key_palette"), "app.command_palette"),
            ("^L", say("key_language"), "app.language"),
            ("q", say("key_quit"), "app.quit"),
        ]
        self._keys.update(key_hints(keys), layout=False)
        # A ruling's command holds a gold, so it stays off the page that annotators may see.
        self._last.display = bool(self.history) and self._front not in ("progress", "history")
        if self.history:
            self._last.update(command_line(self.history[-1]), layout=False)

    async def action_language(self) -> None:
        """Not while a form is open, which would lose what was typed."""
        if self._front and len(self.screen_stack) > 1:
            return
        self.say.language = LANGUAGES[(LANGUAGES.index(self.say.language) + 1) % len(LANGUAGES)]
        for name, tab in zip(PAGES, self._tabs.query(Tab), strict=True):
            tab.label = self._tab_label(name)
        if not self._front:
            for screen in self.screen_stack:
                if isinstance(screen, new_study.NewStudyScreen):
                    screen.set_language(self.say.language)
            return
        async with self._making:
            stale = [
                self._pages.pop(name) for name in list(self._pages) if name not in ("results", "items", self._front)
            ]
            await self._body.remove_children(stale)
            for page in self._pages.values():
                self.workers.cancel_node(page)
                await page.recompose()
        await self._show(self._front)
        self.set_timer(0.5, self._prepare)

    async def action_quit(self) -> None:
        """Not past a text that was edited and not saved."""
        for screen in self.screen_stack[1:]:
            if getattr(screen, "is_edited", False):
                form: Any = screen
                if screen is self.screen:
                    form.ask_to_discard(self.exit)
                return
        self.exit()

    def action_command_palette(self) -> None:
        if self._front and len(self.screen_stack) == 1:
            self.push_screen(CommandPalette(placeholder=self.say("palette_hint"), id="--command-palette"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield from palette_entries(self, PAGES, self.action_go)
        yield SystemCommand(self.say("switch_theme"), "", self.action_toggle_dark)

    # Reading

    @work(group="watch")
    async def _watch(self) -> None:
        while True:
            await self._look()
            await asyncio.sleep(_REFRESH_SECONDS)

    async def _look(self) -> None:
        try:
            self.now = await self.reader.ask(reads.overview)
        except Replaced as error:
            self.failure = error
            self.exit(return_code=1)
        except UserError as error:
            self.notify(printable(str(error)), severity="error", markup=False)
        else:
            self._study_name.update(plain(self.now.title), layout=False)
            if self._front:
                self._pages[self._front].overview_changed(self.now)

    @work(group="note")
    async def note_results_seen(self, tasks: list[str]) -> None:
        if not self._noted.issuperset(tasks):
            with suppress(UserError):  # it is tried again when scores are next shown
                await self.reader.ask(reads.note_results_seen, tasks)
                self._noted.update(tasks)

    # Changing

    def open_change(self, name: str, person: str = "") -> None:
        if name == changes.UNCLEAR:
            self.action_replies()
        elif shown := self.now:
            self.open_form(changes.change_form(name, self.say, lambda: self.now or shown, person))

    def action_replies(self) -> None:
        if self._front:
            self.push_screen(replies.RepliesScreen(self), lambda _: self._pages[self._front].opened())

    def open_export(self, name: str) -> None:
        if self.now:
            self.open_form(changes.export_form(name, self.say, self.now))

    def open_form(self, form: Form, then: Callable[[], object] | None = None) -> None:
        def closed(ran: Ran | None) -> None:
            self.show_keys()
            if ran:
                (then or self._pages[self._front].opened)()
                if not form.is_quiet:
                    self.push_screen(dialogs.Output(self.say, ran))

        self.push_screen(dialogs.FormScreen(self.say, form, self.study, self._run), closed)

    async def _run(self, arguments: list[str]) -> Ran:
        ran = await asyncio.to_thread(commands.run_command, arguments, min(self.size.width, DIALOG_WIDTH) - 6)
        self.history.append(ran)
        await self._look()
        return ran
