"""Choosing who you are, giving consent, and the list of tasks."""

from collections.abc import Callable
from functools import partial

from annotator.progress import Progress
from annotator.spec import worded
from annotator.tui.keys import Key
from annotator.tui.page import Page
from annotator.tui.screens.guidelines import Guidelines
from annotator.tui.screens.reading import Reading
from annotator.tui.screens.taskpage import POLL_SECONDS, WorkPage
from annotator.tui.scrolling import Menu
from annotator.tui.typeset import Line, Piece, bar, cut_short, padded, prose, width_of

_BACKGROUND = ("language", "region", "age", "education")
_STYLES = {"waiting": "faint", "done": "right"}


class Who(Page):
    def __init__(self, names: list[str], choose: Callable[[str], object]) -> None:
        super().__init__()
        self._names = names
        self._menu = Menu(len(names), lambda index: choose(names[index]))

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say("who"), "strong")], []

    def body(self, width: int, height: int) -> list[Line]:
        return self._menu.show(lambda index, _: [[Piece(self._names[index])]], width, height)

    def own_keys(self) -> list[Key]:
        return [
            *self._menu.keys(),
            Key("ctrl+l,f10", "language", self.shell.switch_language),
            Key("ctrl+q,ctrl+c", "quit", self.shell.leave),
        ]


class Consent(WorkPage, Reading):
    def __init__(self, then: Callable[[], object]) -> None:
        super().__init__()
        self._then = then
        self._background: dict[str, str] = {}

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say("consent_title"), "strong")], []

    def text(self, width: int) -> list[Line]:
        return prose(worded(self.desk.worklist.setup.protocol.consent, self.say.language) or self.say("consent"), width)

    def own_keys(self) -> list[Key]:
        return [
            Key("enter", "agree", self.deliberately(partial(self._ask, 0))),
            Key("ctrl+l,f10", "language", self.shell.switch_language),
            Key("ctrl+q,ctrl+c", "quit", self.shell.leave),
            *self.window.keys(),
        ]

    def _ask(self, number: int) -> None:
        from annotator.tui.screens.writing import Prompt, Writing

        if number == len(_BACKGROUND):
            self.desk.worklist.give_consent(self._background)
            self._then()
            return
        key = _BACKGROUND[number]
        save, then = partial(self._background.__setitem__, key), partial(self.attempt, partial(self._ask, number + 1))
        prompt = Prompt(
            title=self.say("consent_title"),
            about=self.say("may_skip"),
            save=save,
            text=self._background.get(key, ""),
            subject=self.say(f"ask_{key}"),
            then=then,
        )
        self.shell.open(Writing(prompt))


class Home(WorkPage):
    def __init__(self, last_task: str = "") -> None:
        super().__init__()
        self._tasks = self.desk.worklist.tasks
        self._rows: list[tuple[Progress, list[str]]] = []
        self._read()
        open_tasks = [index for index, (progress, _) in enumerate(self._rows) if progress.stage not in _STYLES]
        last = [index for index in open_tasks if self._tasks[index].name == last_task]
        self._menu = Menu(
            len(self._tasks), lambda index: self.desk.enter(self._tasks[index]), [*last, *open_tasks, 0][0]
        )

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, partial(self.poll, self._read))

    def _read(self) -> None:
        self._rows = [(task.progress(), task.waiting_for()) for task in self._tasks]

    def heading(self) -> tuple[Line, Line]:
        protocol = self.desk.worklist.setup.protocol
        return [Piece(protocol.title or protocol.name, "strong")], []

    def own_keys(self) -> list[Key]:
        return [
            *self._menu.keys(),
            Key("ctrl+g,f2", "guidelines", lambda: self.shell.open(Guidelines(self._tasks[self._menu.current]))),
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
        progress, waiting = self._rows[index]
        titles = [[Piece(self.title_of(task))] for task in self._tasks]
        line = padded(titles[index], min(max(map(width_of, titles)) + 2, width * 2 // 5))
        line += padded([Piece(f" {self.say(progress.stage)}", _STYLES.get(progress.stage, "accent"))], 12)
        done, total = progress.training if progress.stage == "training" else progress.validation
        if progress.stage in ("discussion", "waiting"):
            return [[*line, Piece(self.waiting_text(waiting), "faint")]]
        line += [*bar(done, total, 12), Piece(f" {done}/{total}")]
        worklist = self.desk.worklist
        alone = waiting == [worklist.name] and worklist.has_colleagues and worklist.setup.owner is None
        return [line, *[[Piece(f"  {self.waiting_text(waiting)}", "warning")]] * alone]

    def _advice(self, width: int) -> list[Line]:
        stages = {progress.stage for progress, _ in self._rows}
        lines = prose(self.say("all_done"), width, "right") if stages == {"done"} else []
        if self.desk.worklist.setup.owner is not None and stages <= {"waiting", "done"}:
            file = self.desk.worklist.path.name
            lines += prose(self.say("send_back", file=file), width, "warning")
            lines += prose(self.say("then_merge", file=file), width) if "waiting" in stages else []
        return lines or prose(self.say("autosave"), width, "faint")
