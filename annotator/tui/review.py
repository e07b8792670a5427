"""The coordinator's review of ties, flags, and items where the panel agrees against the gold."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from textual.app import ComposeResult

from annotator.kinds import kind_of
from annotator.labelling.seen import Seen
from annotator.records import Decision, Response
from annotator.study.review import Case
from annotator.tui.inputs import input_for
from annotator.tui.itemview import ItemView, answer_text, excerpt
from annotator.tui.keys import Key
from annotator.tui.page import Page
from annotator.tui.screens.writing import Prompt, Writing
from annotator.tui.scrolling import Menu
from annotator.tui.shell import Shell
from annotator.tui.typeset import Line, Piece, clipped, padded, wrapped

Decide = Callable[[Case, Decision | None], None]
Action = Literal["settle", "correct", "drop"]
_DONE = {"settle": "settled", "correct": "corrected", "drop": "dropped"}


class ReviewApp(Shell):
    def __init__(self, cases: list[Case], decide: Decide, seen: Seen | None = None) -> None:
        super().__init__("en", seen)
        self._first = CaseList(cases, decide)

    def on_mount(self) -> None:
        self.open(self._first)


class CaseList(Page):
    def __init__(self, cases: list[Case], decide: Decide) -> None:
        super().__init__()
        self._cases = cases
        self._menu = Menu(len(cases), lambda index: self.shell.open(CasePage(cases[index], decide, self._move_on)))

    def _move_on(self) -> None:
        self._menu.move(1)

    def heading(self) -> tuple[Line, Line]:
        ruled = sum(case.decision is not None for case in self._cases)
        return [Piece("Review", "strong")], [Piece(f"{ruled}/{len(self._cases)} ruled on")]

    def own_keys(self) -> list[Key]:
        return [*self._menu.keys(), Key("ctrl+q,escape", "quit", self.shell.leave)]

    def wheeled(self, lines: int) -> None:
        self._menu.move(lines)

    def body(self, width: int, height: int) -> list[Line]:
        return self._menu.show(self._row, width, height)

    def _row(self, index: int, width: int) -> list[Line]:
        case = self._cases[index]
        state = (
            Piece(_DONE[case.decision.action], "right") if case.decision else Piece(", ".join(case.causes), "warning")
        )
        return [[*padded([Piece(case.task.name, "faint")], 12), *padded([state], 24), Piece(excerpt(case.item))]]


class CasePage(Page):
    """Giving an answer corrects the gold where there is one, and settles the item where there is none."""

    AUTO_FOCUS = ""

    def __init__(self, case: Case, decide: Decide, then: Callable[[], object]) -> None:
        super().__init__()
        self._case, self._decide, self._then = case, decide, then
        self._kind = kind_of(case.task)
        self._view = ItemView(case.task, case.item)
        self._input = input_for(self._kind, self, self._answered)
        self._action: Action = "correct" if "panel against the gold" in case.causes else "settle"

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield from self._input.widgets()

    def on_mount(self) -> None:
        self._input.show(self._view, None)

    def heading(self) -> tuple[Line, Line]:
        return [Piece("Review", "strong"), Piece(f"  {self._case.item.id}")], [Piece(", ".join(self._case.causes))]

    def own_keys(self) -> list[Key]:
        other = "Correct the gold" if self._action == "settle" else "Settle only"
        return [
            *self._input.keys(),
            *[Key("ctrl+g", other, self._switch_action)] * bool(self._case.gold),
            Key("ctrl+d", "Drop the item", partial(self._ask_why, "drop", None)),
            *[Key("ctrl+u", "Undo the ruling", partial(self._decide, self._case, None))] * bool(self._case.decision),
            Key("escape", "close", self.close),
            *self._view.window.keys(arrows=not self.editor),
        ]

    def typed(self, text: str) -> bool:
        return self._input.typed(text)

    def pointed(self, offset: int, *, dragging: bool) -> None:
        self._input.pointed(offset, dragging=dragging)

    def wheeled(self, lines: int) -> None:
        self._view.window.scroll(lines)

    def _switch_action(self) -> None:
        self._action = "correct" if self._action == "settle" else "settle"

    def _answered(self, response: Response) -> None:
        self._ask_why(self._action, response.value)

    def _shown(self, answer: str) -> str:
        return answer_text(self._kind.choices(self._case.item.options), answer, self.say)

    def _described(self, action: Action, value: str | None) -> str:
        return _DONE[action].capitalize() + (f": {self._shown(value)}" if value else "")

    def _ask_why(self, action: Action, value: str | None) -> None:
        def save(reason: str) -> None:
            self._decide(self._case, Decision(action, reason.strip(), value))

        def finish() -> None:
            self.close()
            self._then()

        about = "The reason is kept with the ruling. The headline score does not change."
        self.shell.open(
            Writing(Prompt(title="Why?", about=about, save=save, subject=self._described(action, value), then=finish))
        )

    def body(self, width: int, height: int) -> list[Line]:
        case = self._case
        facts = [
            ("Gold: ", " / ".join(map(self._shown, case.gold))),
            ("Votes: ", ", ".join(f"{self._shown(answer)} ×{count}" for answer, count in case.votes.items())),
            *((f"⚑ {flag.annotator}: ", flag.comment) for flag in case.flags),
        ]
        if ruling := case.decision:
            facts.append(("Ruling: ", f"{self._described(ruling.action, ruling.value)} ({ruling.reason})"))
        lines = [
            line for name, text in facts if text for line in wrapped([Piece(text)], width, [Piece(name, "accent")])
        ]
        ask = "Give the corrected gold:" if self._action == "correct" else "Settle on an answer for the data set:"
        below = [[Piece("─" * width, "faint")], *lines[: height // 3], clipped([Piece(ask, "strong")], width)]
        answering = self._input.lines(width, height - len(below) - 3)
        above = self._view.lines(width, max(height - len(below) - len(answering), 2), self.say) + below
        self._input.placed(len(above), width)
        return above + answering
