"""The list of tasks."""

from functools import partial

from annotator.labelling.flow import Flow
from annotator.labelling.views import HomeView
from annotator.labelling.wording import waiting_text
from annotator.tui.screens.base import POLL_SECONDS, FlowPage
from annotator.tui.screens.guidelines import guidelines_key
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.scrolling import Menu
from annotator.tui.toolkit.typeset import Line, Piece, bar, cut_short, padded, prose, width_of

_STYLES = {"waiting": "faint", "done": "right"}


class Home(FlowPage[HomeView]):
    def __init__(self, flow: Flow, view: HomeView) -> None:
        super().__init__(flow, view)
        self._names = [row.name for row in view.tasks]
        self._menu = Menu(len(view.tasks), lambda index: flow.open_task(self._names[index]), view.suggested)

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, partial(self.poll, self.flow.refresh))

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.view.title, "strong")], []

    def own_keys(self) -> list[Key]:
        return [
            *self._menu.keys(),
            guidelines_key(self, self.flow, self._names[self._menu.current]),
            Key("ctrl+l,f10", "language", self.shell.switch_language),
            Key("ctrl+t,f9", "theme", self.shell.switch_theme),
            Key("ctrl+q,ctrl+c", "quit", self.shell.leave),
        ]

    def wheeled(self, lines: int) -> None:
        self._menu.move(lines // 2)

    def body(self, width: int, height: int) -> list[Line]:
        advice = cut_short(self._advice(width), height - 3, width)
        return [*self._menu.show(self._row, width, height - len(advice)), *advice]

    def _row(self, index: int, width: int) -> list[Line]:
        say, row = self.say, self.view.tasks[index]
        stage, titles = row.progress.stage, [[Piece(say.wording(each.title))] for each in self.view.tasks]
        line = padded(titles[index], min(max(map(width_of, titles)) + 2, width * 2 // 5))
        line += padded([Piece(f" {say(stage)}", _STYLES.get(stage, "accent"))], 12)
        if stage in ("discussion", "waiting"):
            return [[*line, Piece(waiting_text(say, row.waiting), "faint")]]
        count = row.progress.training if stage == "training" else row.progress.validation
        line += [*bar(count.done, count.total, 12), Piece(f" {count.done}/{count.total}")]
        return [line, [Piece(f"  {waiting_text(say, row.waiting)}", "warning")]] if row.waiting.for_you else [line]

    def _advice(self, width: int) -> list[Line]:
        say, view = self.say, self.view
        lines = prose(say("all_done"), width, "right") if view.all_done else []
        if view.send_back:
            lines += prose(say("send_back", file=view.send_back), width, "warning")
            lines += [] if view.all_done else prose(say("then_merge", file=view.send_back), width)
        return lines or prose(say("autosave"), width, "faint")
