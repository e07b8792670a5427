"""The first step: a benchmark, or a file with its first rows as they were read."""

import os
from functools import cache
from pathlib import Path

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import Key
from textual.message import Message
from textual.widgets import Button, DataTable, Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from annotator.core.text import printable, shortened
from annotator.i18n.texts import Texts
from annotator.protocol.load import built_in_names, can_fetch, default_folder, load_protocol
from annotator.study.request import Request
from annotator.tui.console.drawing import plain
from annotator.tui.console.new_study.fields import Chosen, Several, Step, Typed, button
from annotator.tui.console.new_study.following import Follower
from annotator.tui.console.new_study.looking import first_rows, path_of, place_of

_ENCODINGS = ["", "utf-8", "gbk", "cp950", "big5hkscs"]
_MOST_COLUMNS = 60
_built_in = cache(load_protocol)


class DataStep(Step):
    class Read(Message):
        """The file or its rows have changed."""

    def __init__(self, say: Texts) -> None:
        super().__init__(say)
        self.source = Chosen("source", ["table", "outputs", "benchmark"], worded=True)
        self.path, self.header = Typed("data"), Typed("header")
        self.encoding, self.sheet = Chosen("encoding", _ENCODINGS, worded=True), Chosen("sheet", [""])
        self.protocol = Chosen("protocol", sorted(built_in_names(), key=lambda each: each != "fewclue"))
        self.folder, self.tasks = Typed("folder", button("fetch")), Several("task")
        self.place = Follower(self, place_of, self._show_place, waits=False)
        self.rows = Follower(self, first_rows, self._show_rows)
        self._offered: list[tuple[Path, bool] | None] = []  # None takes the whole folder
        self._chosen: Path | None = None
        self._is_folder = False

    def compose(self) -> ComposeResult:
        yield self.source
        with Vertical(id="own"):
            yield self.path
            yield OptionList(id="entries", compact=True)
            with Vertical(id="reading"):
                yield Horizontal(self.encoding, self.sheet, classes="pair")
                yield self.header
                yield Static(id="told", classes="faint")
                yield DataTable(id="rows", cursor_type="none", zebra_stripes=True)
        yield Vertical(self.protocol, Static(id="about", classes="faint"), self.folder, self.tasks, id="built-in")

    def on_mount(self) -> None:
        self.sheet.display = False
        self._arrange()
        self.place.ask("")

    def reword(self, say: Texts) -> None:
        super().reword(say)
        self._show_benchmark()
        self._show_entries()
        self._show_told()

    @property
    def is_benchmark(self) -> bool:
        return self.source.value == "benchmark"

    @property
    def has_systems_files(self) -> bool:
        return self.source.value == "outputs" and self._is_folder

    def request(self) -> Request | None:
        """What this step says, once it says enough."""
        if self.is_benchmark:
            usual, ticked = _built_in(self.protocol.value).protocol.tasks, self.tasks.value
            if usual and not ticked:
                return None
            data = [path_of(self.folder.value)] if self.folder.value else []
            return Request(protocol=self.protocol.value, task=[] if ticked == usual else ticked, data=data)
        if not self._chosen:
            return None
        encoding, sheet, header = ([f.value] if f.value else [] for f in (self.encoding, self.sheet, self.header))
        return Request(data=[self._chosen], encoding=encoding, sheet=sheet, header=header)

    def fetching(self) -> list[str]:
        folder = ["--to", str(path_of(self.folder.value))] if self.folder.value else []
        return ["fetch", self.protocol.value, *folder]

    @on(Select.Changed)
    @on(Input.Changed, "#header")
    def _arrange(self) -> None:
        self.query_one("#own").display = not self.is_benchmark
        self.query_one("#built-in").display = self.is_benchmark
        self.query_one("#entries").display = not self._chosen
        self.query_one("#reading").display = bool(self._chosen)
        self.rows.ask(None if self.is_benchmark else self.request())

    @on(Select.Changed, "#protocol, #source")
    def _show_benchmark(self) -> None:
        if not self.is_benchmark:
            return
        name = self.protocol.value
        loaded = _built_in(name)
        titles = {task.name: f"{task.name:<14} {self.say.wording(task.title)}" for task in loaded.tasks}
        self.tasks.offer(titles, loaded.protocol.tasks, keep=False)
        self.tasks.display = bool(titles)
        self.folder.input.placeholder = str(default_folder(name))
        self.query_one("#about", Static).update(plain(loaded.protocol.title))
        self.query_one("#fetch", Button).display = can_fetch(name, "*")

    @on(Input.Changed, "#data")
    def _typed(self) -> None:
        self._choose(None)
        self.place.ask(None)
        self.place.ask(self.path.value)

    @on(Input.Submitted, "#data")
    def _entered(self, event: Input.Submitted) -> None:
        if not self._chosen:
            event.stop()
            self.query_one("#entries").focus()

    def key_down(self, event: Key) -> None:
        if self.path.input.has_focus and not self._chosen:
            event.stop()
            self.query_one("#entries").focus()

    @on(OptionList.OptionSelected, "#entries")
    def _picked(self, event: OptionList.OptionSelected) -> None:
        entry = self._offered[event.option_index]
        if entry:
            path, is_folder = entry
            self.path.input.value = os.path.normpath(path) + (os.sep if is_folder else "")
        else:
            self._choose(path_of(self.path.value), is_folder=True)
        if not (entry and entry[1]):
            self.path.input.focus()

    def _choose(self, path: Path | None, *, is_folder: bool = False) -> None:
        self._chosen, self._is_folder = path, is_folder
        self.sheet.offer([""])
        self.sheet.display = False
        self._arrange()
        self._show_rows()

    def _show_place(self) -> None:
        if self.place.found and self.place.found.is_file:
            self._choose(path_of(self.path.value))
        self._show_entries()

    def _show_entries(self) -> None:
        if not (place := self.place.found):
            return
        self._offered = list(place.entries)
        if place.is_folder:
            self._offered += [*([None] if self.path.value else []), (path_of(self.path.value) / "..", True)]
        options = [
            Option(plain(f"{each[0].name}{os.sep}", "bold") if each[1] else plain(each[0].name))
            if each
            else Option(plain(self.say("whole_folder"), "italic"))
            for each in self._offered
        ]
        entries = self.query_one("#entries", OptionList)
        entries.set_options(options or [Option(plain(self.say("no_such_file")), disabled=True)])
        entries.highlighted = 0 if options else None

    def _show_rows(self) -> None:
        table = self.query_one(DataTable).clear(columns=True)
        if read := self.rows.found:
            if len(read.sheets) > 1:
                self.sheet.offer(read.sheets, read.sheet)
                self.sheet.display = True
            self.encoding.disabled = bool(read.sheet)
            longest = max(self.app.size.width // 4, 12)
            table.add_columns(*(Text(printable(each)) for each in read.columns[:_MOST_COLUMNS]))
            table.add_rows([Text(printable(shortened(c, longest))) for c in row[:_MOST_COLUMNS]] for row in read.rows)
        else:
            self.encoding.disabled = False
        self._show_told()
        self.post_message(self.Read())

    def _show_told(self) -> None:
        told = plain("")
        if (read := self.rows.found) and read.header_ignored:
            told = plain(self.say("header_ignored", count=len(read.columns)), "$text-warning")
        elif read:
            told = plain(
                self.say("first_of_files" if read.files > 1 else "first_rows", count=read.files, file=read.told)
            )
        self.query_one("#told", Static).update(told)
