"""The list of tasks."""

from functools import partial

from annotator.labelling.flow import Flow
from annotator.labelling.views import HomeView
from annotator.labelling.wording import STAGE_STYLES, stage_name, waiting_text, what_next
from annotator.tui.screens.base import POLL_SECONDS, FlowPage
from annotator.tui.screens.guidelines import guidelines_key
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.scrolling import Menu
from annotator.tui.toolkit.typeset import Line, Piece, bar, cut_short, padded, prose, width_of


class Home(FlowPage[HomeView]):
    also_in_footer = ("language", "theme", "quit")

    def __init__(self, flow: Flow, view: HomeView) -> None:
        super().__init__(flow, view)
        self._menu = Menu(len(view.tasks), lambda index: flow.open_task(self.view.tasks[index].name), view.suggested)

    def follow(self, view: HomeView) -> None:
        """A task may have been added."""
        super().follow(view)
        self._menu.count = len(view.tasks)
        self._menu.move(0)

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, partial(self.poll, self.flow.refresh))

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.view.title, "strong")], []

    def own_keys(self) -> list[Key]:
        return [
            *self._menu.keys(),
            guidelines_key(self, self.flow, self.view.tasks[self._menu.current].name),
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
        line += padded([Piece(f" {stage_name(say, row)}", STAGE_STYLES.get(stage, "accent"))], 13)
        if stage == "barred":
            return [line]
        if stage in ("discussion", "waiting"):
            return [[*line, Piece(waiting_text(say, row.waiting), "faint")]]
        count = row.progress.current
        line += [*bar(count.done, count.total, 12), Piece(f" {count.done}/{count.total}")]
        return [line, [Piece(f"  {waiting_text(say, row.waiting)}", "warning")]] if row.waiting.for_you else [line]

    def _advice(self, width: int) -> list[Line]:
        said = what_next(self.say, self.view) or [(self.say("autosave"), "faint")]
        return [line for text, style in said for line in prose(text, width, style)]
