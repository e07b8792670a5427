"""The coordinator's review of ties, flags, and items where the panel agrees against the gold."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from textual.app import ComposeResult

from annotator.core.item_text import excerpt
from annotator.core.languages import Language
from annotator.core.records import Answer, Decision
from annotator.i18n.texts import Texts
from annotator.kinds.inputs import Entry
from annotator.labelling import wording
from annotator.labelling.assist import Assist
from annotator.study.review import Case, Cause
from annotator.tui.asking import ask
from annotator.tui.inputs import input_for
from annotator.tui.inputs.base import Question
from annotator.tui.outputs_layout import layout_for, question_lines, widest_page
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.prompt import Prompt
from annotator.tui.toolkit.reading import Help
from annotator.tui.toolkit.scrolling import Menu
from annotator.tui.toolkit.shell import Shell
from annotator.tui.toolkit.typeset import Line, Piece, clipped, padded, wrapped

Decide = Callable[[Case, Decision | None], None]
Action = Literal["settle", "correct", "drop"]


class ReviewApp(Shell):
    def __init__(self, cases: list[Case], decide: Decide, language: Language = "en") -> None:
        super().__init__(language, Help)
        self._first = CaseList(cases, decide)

    def on_mount(self) -> None:
        self.open(self._first)


def _causes(say: Texts, case: Case) -> str:
    return say("list_separator").join(say(f"cause_{cause.name.lower()}") for cause in case.causes)


class CaseList(Page):
    def __init__(self, cases: list[Case], decide: Decide) -> None:
        super().__init__()
        self._cases = cases
        self._menu = Menu(len(cases), lambda index: self.shell.open(CasePage(cases[index], decide, self._move_on)))

    def _move_on(self) -> None:
        self._menu.move(1)

    def heading(self) -> tuple[Line, Line]:
        ruled = sum(case.decision is not None for case in self._cases)
        return [Piece(self.say("review"), "strong")], [Piece(self.say("ruled_on", ruled=ruled, count=len(self._cases)))]

    def own_keys(self) -> list[Key]:
        return [*self._menu.keys(), Key("ctrl+q,escape", "quit", self.shell.leave)]

    def wheeled(self, lines: int) -> None:
        self._menu.move(lines)

    def body(self, width: int, height: int) -> list[Line]:
        return self._menu.show(self._row, width, height)

    def _row(self, index: int, width: int) -> list[Line]:
        case = self._cases[index]
        state = Piece(_causes(self.say, case), "warning")
        if case.decision:
            state = Piece(self.say(f"ruled_{case.decision.action}"), "right")
        about = Piece(excerpt(case.item, case.kind.task, self.say.language))
        return [[*padded([Piece(case.kind.task.name, "faint")], 12), *padded([state], 24), about]]


class CasePage(Page):
    """Giving an answer corrects the gold where there is one, and settles the item where there is none."""

    AUTO_FOCUS = ""

    def __init__(self, case: Case, decide: Decide, then: Callable[[], object]) -> None:
        super().__init__()
        self._case, self._decide, self._then = case, decide, then
        self._item_layout = layout_for(case.kind.task, case.item)
        self.widest = widest_page(case.kind.task, self.widest)
        answer_type = case.kind.answer
        # An answer with parts is ruled on by changing the panel's.
        entry = answer_type.to_entry(case.panel[0]) if case.panel and answer_type.empty_answer else None
        self._question = Question(
            self._item_layout, answer_type.input(case.item.options), Assist(case.kind, case.item), entry=entry
        )
        self._input = input_for(self._question.input, self, self._answered)
        self._action: Action = "correct" if Cause.AGAINST_GOLD in case.causes else "settle"

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield from self._input.widgets()

    def on_mount(self) -> None:
        self._input.show(self._question)

    def heading(self) -> tuple[Line, Line]:
        title = [Piece(self.say("review"), "strong"), Piece(f"  {self._case.item.id}")]
        return title, [Piece(_causes(self.say, self._case))]

    def own_keys(self) -> list[Key]:
        keys = self._input.keys()
        if self._case.gold:
            keys.append(
                Key("ctrl+g", "rule_correct" if self._action == "settle" else "rule_settle", self._switch_action)
            )
        keys.append(Key("ctrl+d", "rule_drop", partial(self._ask_why, "drop", None)))
        if self._case.decision:
            keys.append(Key("ctrl+u", "rule_undo", partial(self._decide, self._case, None)))
        return [*keys, Key("escape", "close", self.close), *self._item_layout.window.keys(arrows=not self.editor)]

    def typed(self, text: str) -> bool:
        return self._input.typed(text)

    def pointed(self, offset: int, *, dragging: bool) -> None:
        self._input.pointed(offset, dragging=dragging)

    def wheeled(self, lines: int) -> None:
        self._item_layout.window.scroll(lines)

    def _switch_action(self) -> None:
        self._action = "correct" if self._action == "settle" else "settle"

    def _answered(self, entry: Entry) -> None:
        self._ask_why(self._action, self._case.kind.answer.from_entry(entry, self._case.item))

    def _shown(self, answer: Answer) -> str:
        return self.say.label(self._case.kind.answer.label(answer, self._case.item.options))

    def _described(self, action: Action, value: Answer | None) -> str:
        return self.say(f"ruled_{action}") + ("" if value is None else f": {self._shown(value)}")

    def _ask_why(self, action: Action, value: Answer | None) -> None:
        def save(reason: str) -> None:
            self._decide(self._case, Decision(action, reason.strip(), value))

        def finish() -> None:
            self.close()
            self._then()

        subject = self._described(action, value)
        ask(self, Prompt(title=self.say("why"), about=self.say("why_about"), save=save, subject=subject, then=finish))

    def body(self, width: int, height: int) -> list[Line]:
        case = self._case
        facts = [
            (self.say("review_gold"), " / ".join(map(self._shown, case.gold))),
            (self.say("review_panel"), " / ".join(map(self._shown, case.panel))),
            *wording.differences(self.say, case.differences),
            (
                self.say("review_votes"),
                "; ".join(f"{self._shown(answer)} ×{count}" for answer, count in case.votes.items()),
            ),
            *((f"⚑ {flag.annotator}: ", flag.comment) for flag in case.flags),
        ]
        if ruling := case.decision:
            facts.append(
                (self.say("review_ruling"), f"{self._described(ruling.action, ruling.value)} ({ruling.reason})")
            )
        lines = [
            line for name, text in facts if text for line in wrapped([Piece(text)], width, [Piece(name, "accent")])
        ]
        request = self.say(f"ask_{self._action}")
        judged = question_lines(self.say, case.kind.task, case.item, "", width)[:2]
        below = [
            [Piece("─" * width, "faint")],
            *judged,
            *lines[: height // 3],
            clipped([Piece(request, "strong")], width),
        ]
        answering = self._input.lines(width, height - len(below) - 3)
        above = self._item_layout.lines(width, max(height - len(below) - len(answering), 2), self.say) + below
        self._input.placed(len(above), width)
        return above + answering
