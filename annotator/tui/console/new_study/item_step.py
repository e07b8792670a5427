"""The third step: an item as annotators will see it."""

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Button, Static

from annotator.i18n.texts import Texts
from annotator.tui.console.drawing import plain
from annotator.tui.console.new_study.fields import Step, button
from annotator.tui.console.new_study.looking import Trial
from annotator.tui.preview import previews

_FRAME, _WIDEST = 8, 110


class ItemStep(Step):
    def __init__(self, say: Texts) -> None:
        super().__init__(say)
        self._trial: Trial | None = None
        self._number = 0

    def compose(self) -> ComposeResult:
        yield Horizontal(Static(id="seen", classes="faint"), button("another"), classes="pair")
        yield VerticalScroll(Static(id="item"), id="frame")
        yield Static(id="remarks", classes="faint")

    def reword(self, say: Texts) -> None:
        super().reword(say)
        self.query_one("#seen", Static).update(plain(say("as_seen")))
        self._draw()

    def show(self, trial: Trial | None) -> None:
        if trial is not self._trial:
            self._trial = trial
            self._draw()

    @on(Button.Pressed, "#another")
    def _another(self) -> None:
        self._number += 1
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        item, trial = self.query_one("#item", Static), self._trial
        self.query_one("#remarks", Static).update(plain(" ".join(trial.remarks if trial else ())))
        self.query_one("#remarks").display = bool(trial and trial.remarks)
        if not trial:
            item.update(plain(self.say("nothing_yet"), "dim"))
            return
        turn, task = divmod(self._number, len(trial.made.drawn))
        drawn, width = trial.made.drawn[task], max(min(self.app.size.width - _FRAME, _WIDEST), 20)
        shown = drawn.items[turn % max(len(drawn.items), 1) :][:1]
        lines = list(
            previews(drawn.task, shown, self.say.language, width, self.say("hidden_gold"), self.say("no_gold"))
        )
        item.update(Text("\n").join(lines[:-1]))
