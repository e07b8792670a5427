"""The screens that open over a page: a form, a question, and a command's output."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Checkbox, Collapsible, Input, Select, SelectionList, Static, TextArea

from annotator.i18n.texts import Texts
from annotator.tui.console.commands import Ran, as_typed
from annotator.tui.console.drawing import BAD, command_line, output_text, plain
from annotator.tui.console.fields import FieldRow
from annotator.tui.console.forms import Form, arguments


def _dialog(title: str, classes: str = "") -> Vertical:
    box = Vertical(classes=f"dialog {classes}")
    box.border_title = plain(title)
    return box


class Confirm(ModalScreen[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS = [
        Binding("escape,n", "dismiss(False)"),
        Binding("y", "dismiss(True)"),
        Binding("left,right", "app.focus_next"),
    ]

    def __init__(self, say: Texts, warning: str, command: str = "", person: str = "") -> None:
        super().__init__()
        self._say, self._warning, self._command, self._person = say, warning, command, person

    def compose(self) -> ComposeResult:
        with _dialog(self._say("sure"), "question"):
            if self._person:
                yield Static(plain(self._person, "bold"))
            yield Static(plain(self._say(self._warning)))
            yield Static(plain(self._command), classes="command")
            with Horizontal(classes="buttons"):
                yield Button(self._say("go_ahead"), "error", id="yes", compact=True)
                yield Button(self._say("go_back"), id="no", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class Output(ModalScreen[None]):
    BINDINGS = [Binding("escape,enter", "dismiss"), Binding("c", "copy")]

    def __init__(self, say: Texts, ran: Ran) -> None:
        super().__init__()
        self._say, self._ran = say, ran

    def compose(self) -> ComposeResult:
        with _dialog(self._say("finished")):
            with VerticalScroll(classes="body"):
                yield Static(command_line(self._ran) + "\n\n" + output_text(self._ran))
            with Horizontal(classes="buttons"):
                yield Button(self._say("copy"), compact=True, action="screen.copy")
                yield Button(self._say("close_output"), "primary", compact=True, action="screen.dismiss")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._ran.out or self._ran.command)
        self.notify(self._say("copied"))


class FormScreen(ModalScreen[Ran | None]):
    """It stays, with all that was typed, until its command has worked or it is closed."""

    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = []  # it has no use for the app's, which would style and lay it out a second time
    BINDINGS = [
        Binding("escape", "cancel"),
        Binding("ctrl+s", "submit"),
        # Ahead of a text box, which would take them.
        Binding("tab", "app.focus_next", priority=True),
        Binding("shift+tab", "app.focus_previous", priority=True),
    ]

    def __init__(self, say: Texts, form: Form, study: Path, run: Callable[[list[str]], Awaitable[Ran]]) -> None:
        super().__init__(classes="on-item" if isinstance(form.about, Content) else "")
        self._say, self._form, self._study, self._run = say, form, study, run
        self._rows = [FieldRow(field, say) for field in form.fields]
        self._command, self._message = Static(classes="command"), Static()
        self._is_busy = False

    def compose(self) -> ComposeResult:
        about = self._form.about
        with _dialog(self._form.title, "tall" if self._form.in_file else ""):
            with VerticalScroll(classes="about", can_focus=isinstance(about, Content)):
                yield Static(about if isinstance(about, Content) else plain(about, "$text-muted"))
            with VerticalScroll(classes="fields", can_focus=False):
                yield from (row for row in self._rows if not row.field.is_rare)
                if rare := [row for row in self._rows if row.field.is_rare]:
                    yield Collapsible(*rare, title=self._say("more_options"))
            with Vertical(classes="foot"):
                yield self._command
                with VerticalScroll(classes="message"):
                    yield self._message
                with Horizontal(classes="buttons"):
                    yield Button(self._say("run"), "primary", compact=True, action="screen.submit")
                    yield Button(self._say("cancel_form"), compact=True, action="screen.cancel")

    def on_mount(self) -> None:
        self.query_one(".message").display = False
        self._update()
        shown = [row for row in self._rows if row.display]
        self.set_focus(shown[0].control if shown else self.query(Button).first())

    def _values(self) -> dict[str, str]:
        return {row.field.name: row.value for row in self._rows}

    def _arguments(self, file: str = "FILE") -> list[str]:
        in_file = {self._form.in_file: file} if self._form.in_file else {}
        return arguments(self._form, self._values() | in_file, self._study)

    @on(Input.Changed)
    @on(Select.Changed)
    @on(SelectionList.SelectedChanged)
    @on(Checkbox.Changed)
    @on(TextArea.Changed)
    def _update(self) -> None:
        values = self._values()
        for row in self._rows:
            row.display = row.field.applies(values)
            if row.field.follows:
                row.follow(row.field.follows(values))
        # What was written for one task or language must not be saved as another's.
        for row in self._rows if self._form.in_file else ():
            row.disabled = self.is_edited and row.field.name != self._form.in_file
        self._command.update(plain(f"$ {as_typed(self._arguments())}"))

    def _tell(self, message: Content) -> None:
        self._message.update(message)
        self.query_one(".message").display = True

    def action_cancel(self) -> None:
        if self.is_edited:
            self.ask_to_discard(self._close)
        elif not self._is_busy:
            self._close()

    def _close(self) -> None:
        self.dismiss(None)

    @property
    def is_edited(self) -> bool:
        """Whether a long text would be lost."""
        return any(row.display and row.field.sort == "long" and row.is_edited for row in self._rows)

    def ask_to_discard(self, then: Callable[[], None]) -> None:
        if not self._is_busy:
            self.app.push_screen(Confirm(self._say, "warn_discard"), lambda is_sure: then() if is_sure else None)

    @on(Input.Submitted)
    def action_submit(self) -> None:
        if self._is_busy:
            return
        for row in self._rows:
            if row.display and row.field.required and not row.value.strip():
                self._tell(plain(self._say("fill_in", field=row.label), BAD))
                row.control.focus()
                return
        self._is_busy = True
        self._submit()

    @work
    async def _submit(self) -> None:
        warning, command = self._form.warning(self._values()), as_typed(self._arguments())
        person = self._values().get("who", "")
        if not warning or await self.app.push_screen_wait(Confirm(self._say, warning, command, person)):
            self._tell(plain(self._say("running"), "$text-accent"))
            ran = await self._run_with_file() if self._form.in_file else await self._run(self._arguments())
            if ran.worked:
                self.dismiss(ran)
                return
            self._tell(output_text(ran))
            self.query_one(".dialog").add_class("told")
        self._is_busy = False

    async def _run_with_file(self) -> Ran:
        with TemporaryDirectory() as folder:
            file = Path(folder, f"{self._form.in_file}.md")
            file.write_text(self._values()[self._form.in_file], encoding="utf-8")
            return await self._run(self._arguments(str(file)))
