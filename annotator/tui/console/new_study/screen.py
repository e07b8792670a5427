"""The steps as tabs, over the command that they add up to."""

import asyncio
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Button, Checkbox, Input, Select, SelectionList, Static, TabbedContent, TabPane

from annotator.core.languages import Language
from annotator.i18n.texts import Texts
from annotator.study.request import Request
from annotator.tui.console import commands
from annotator.tui.console.commands import Ran, as_typed
from annotator.tui.console.drawing import plain
from annotator.tui.console.new_study.data_step import DataStep
from annotator.tui.console.new_study.fields import Step, button
from annotator.tui.console.new_study.following import Follower
from annotator.tui.console.new_study.item_step import ItemStep
from annotator.tui.console.new_study.looking import trial
from annotator.tui.console.new_study.messages import Messages
from annotator.tui.console.new_study.people_step import PeopleStep
from annotator.tui.console.new_study.task_step import TaskStep

_NEEDS = {"step_data": "need_data", "step_task": "need_columns"}


class NewStudyScreen(Screen[Ran | None]):
    """Ends with the `init` that made the study, or with None."""

    DEFAULT_CSS = Path(__file__).with_name("styles.tcss").read_text(encoding="utf-8")
    AUTO_FOCUS = "#data"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+n", "step(1)", show=False, priority=True),
        Binding("ctrl+b", "step(-1)", show=False, priority=True),
        Binding("ctrl+s", "create", show=False, priority=True),
        Binding("escape,q", "leave", show=False),  # an app's q would quit without asking
    ]

    def __init__(self, study: Path, language: Language) -> None:
        super().__init__()
        self._study, self._say = study, Texts(language, "new_study")
        self._data, self._asking = DataStep(self._say), TaskStep(self._say)
        self._item, self._people = ItemStep(self._say), PeopleStep(self._say)
        self._steps: dict[str, Step] = {
            "step_data": self._data,
            "step_task": self._asking,
            "step_item": self._item,
            "step_people": self._people,
        }
        self._trial = Follower(self, trial, self._show)
        self._under_way: list[str] = []  # the command that is running
        self._failure = self._notice = ""  # what a command said, and the name of a text; both last until a change
        self._last: Request | None = None
        self._has_widgets = False

    def compose(self) -> ComposeResult:
        yield Horizontal(Static(id="heading"), Static(id="language", classes="faint"), id="title-bar")
        with TabbedContent():
            yield from (TabPane("", step, id=name) for name, step in self._steps.items())
        yield Messages(Static(id="message"), id="messages")
        yield VerticalScroll(Static(id="command"), id="commands", can_focus=False)
        with Horizontal(id="buttons"):
            yield from (button("leave"), Static(id="busy", classes="faint"), *map(button, ("back", "next", "create")))

    def on_mount(self) -> None:
        self._has_widgets = True
        self.set_language(self._say.language)

    def set_language(self, language: Language) -> None:
        say = self._say = Texts(language, "new_study")
        if not self._has_widgets:
            return
        self.query_one("#heading", Static).update(plain(say("heading", study=self._study)))
        if "ctrl+l" in self.active_bindings:  # the app's, if it has one
            self.query_one("#language", Static).update("^L 语言 Language")
        for name, step in self._steps.items():
            self.query_one(TabbedContent).get_tab(name).label = plain(say(name))
            step.reword(say)
        for each in self.query(".worded").results(Button):
            each.label = plain(say(each.id or ""))
            each.refresh(layout=True)
        self._changed()

    def _to_draw(self) -> Request | None:
        asked = self._data.request()
        if asked and not self._data.is_benchmark:
            asked = self._asking.added_to(asked) if self._data.rows.found else None
        return asked and self._people.with_counts(asked)

    def _unfinished(self) -> str:
        """The step that keeps items from being drawn, if any does."""
        if not self._data.request() or self._data.rows.error:
            return "step_data"
        return "" if self._to_draw() else "step_task"

    def _request(self) -> Request:
        return self._people.with_panel(self._to_draw() or self._data.request() or Request())

    def _arguments(self) -> list[str]:
        return ["init", *self._request().arguments(), "--study", str(self._study)]

    @on(DataStep.Read)
    @on(Input.Changed)
    @on(Select.Changed)
    @on(Checkbox.Changed)
    @on(SelectionList.SelectedChanged)
    def _changed(self) -> None:
        data, tabs = self._data, self.query_one(TabbedContent)
        if data.rows.found:
            self._asking.offer(data.rows.found)
        self._asking.show_fields(judging=data.source.value == "outputs", in_files=data.has_systems_files)
        tabs.get_tab("step_task").display = not data.is_benchmark
        if (request := self._request()) != self._last:
            self._last, self._failure, self._notice = request, "", ""
        self._trial.ask(self._to_draw())
        self._show()

    @on(TabbedContent.TabActivated)
    def _show(self) -> None:
        active = self.query_one(TabbedContent).active
        self._item.show(self._trial.found)
        self._people.show(self._trial.found)
        command = as_typed(self._under_way or self._arguments())
        self.query_one("#command", Static).update(plain(f"$ {command}"))
        is_busy = self._trial.busy or self._data.rows.busy
        doing = f"running_{self._under_way[0]}" if self._under_way else "reading" if is_busy else ""
        self.query_one("#busy", Static).update(plain(self._say(doing) if doing else ""))
        self.query_one("#back").display = active != "step_data"
        self.query_one("#next").display = active != "step_people"
        self.query_one("#create").set_class(active == "step_people", "main")
        # What is still to be asked in the next step is no fault of the file.
        is_early = active == "step_data" and not self._data.is_benchmark
        problem = self._failure or self._data.rows.error or ("" if is_early else self._trial.error)
        needs = "" if problem or is_busy or active in _NEEDS else _NEEDS.get(self._unfinished(), "")
        self.query_one(Messages).show(self._say, self._notice or needs, problem, is_benchmark=self._data.is_benchmark)

    @on(Button.Pressed, "#next")
    @on(Input.Submitted, "#data")
    def _next(self) -> None:
        self.action_step(1)

    @on(Button.Pressed, "#back")
    def _back(self) -> None:
        self.action_step(-1)

    @on(Input.Submitted)
    def _next_field(self) -> None:
        self.focus_next()

    def action_step(self, by: int) -> None:
        names = [each for each in self._steps if each != "step_task" or not self._data.is_benchmark]
        if 0 <= (number := names.index(self.query_one(TabbedContent).active) + by) < len(names):
            self._open(names[number])

    def _open(self, name: str) -> None:
        self.set_focus(None)
        self.query_one(TabbedContent).active = name
        self.call_after_refresh(self._focus_in, self._steps[name])

    def _focus_in(self, step: Step) -> None:
        chain = self.focus_chain
        self.set_focus(next((each for each in step.query("*") if each in chain), None))

    @on(Button.Pressed, "#create")
    def action_create(self) -> None:
        if step := self._unfinished():
            self._ask_for(_NEEDS[step], step)
        elif not self._people.annotators.value:
            self._ask_for("need_names", "step_people")
        else:
            self._start(self._arguments())

    def _ask_for(self, notice: str, step: str) -> None:
        self._notice = notice
        self._open(step)
        self._show()

    @on(Button.Pressed, "#fetch")
    def _fetch(self) -> None:
        self._start(self._data.fetching())

    def _start(self, arguments: list[str]) -> None:
        if not self._under_way:
            self._under_way, self._failure, self._notice = arguments, "", ""
            self._show()
            self.run_worker(self._run_command(arguments))

    async def _run_command(self, arguments: list[str]) -> None:
        ran = await asyncio.to_thread(commands.run_command, arguments, self.size.width - 4)
        self._under_way = []
        if ran.worked and arguments[0] == "init":
            self.dismiss(ran)
            return
        if ran.worked:
            self._trial.ask(None)  # the same request now finds its files
            self._trial.ask(self._to_draw())
            self._notice = "fetched"
        else:
            self._failure = ran.err or ran.out or self._say("stopped")
        self._show()

    @on(Button.Pressed, "#leave")
    def action_leave(self) -> None:
        if self._under_way[:1] == ["init"]:
            return
        if self._notice == "leave_again" or self._request() == Request():
            self.dismiss(None)
        else:
            self._notice = "leave_again"
            self._show()
