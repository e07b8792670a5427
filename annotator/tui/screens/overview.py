"""All of one's own validation answers, and handing them in."""

from functools import partial

from annotator.errors import UserError
from annotator.labelling.drafts import Draft
from annotator.labelling.worklist import Assignment, Card
from annotator.tui.itemview import answer_text, excerpt
from annotator.tui.keys import Key
from annotator.tui.screens.guidelines import guidelines_key
from annotator.tui.screens.reading import Confirm
from annotator.tui.screens.taskpage import TaskPage
from annotator.tui.screens.unsent import after_asking
from annotator.tui.scrolling import Menu
from annotator.tui.typeset import Line, Piece, padded

_BATCH = 50


class Overview(TaskPage):
    """The first row says what to do next; each of the others is an item."""

    _asked = False

    def __init__(self, work: Assignment, position: int | None = None) -> None:
        super().__init__(work)
        self._position = position
        self._read()
        self._menu = Menu(self._total + 1, self._choose, 0 if position is None else position + 1)

    def _read(self) -> None:
        self._mark = self.work.answers_mark()
        self._done, self._total = self.work.count("validation")
        self._handed_in = self.work.stage() == "done"
        self._unsent = len(self.work.unsent())
        self._cards: dict[int, Card] = {}

    def resumed(self) -> None:
        if self._asked:
            self._asked = False
            self._read()
            self._menu.count = self._total + 1

    def heading(self) -> tuple[Line, Line]:
        return self.titled("overview"), [Piece(f"{self._done}/{self._total}", "strong")]

    def own_keys(self) -> list[Key]:
        leave = Key("escape", "home", self.desk.go_home)
        if self._position is not None:
            leave = Key("escape,ctrl+o", "close", partial(self._choose, self._position + 1))
        return [
            *self._menu.keys(),
            *[Key("ctrl+y", "hand_in", self._ask_to_hand_in)] * (not self._handed_in),
            *[Key("left,ctrl+b,f7", "back", partial(self._choose, self._total))] * (not self._handed_in),
            guidelines_key(self),
            leave,
        ]

    def wheeled(self, lines: int) -> None:
        self._menu.move(lines)

    def _choose(self, row: int) -> None:
        if self._handed_in:
            if row == 0:
                self.desk.go_home()
        elif row == 0 and self._done == self._total:
            self._ask_to_hand_in()
        else:
            self.work.go_to(row - 1 if row else None)
            self.desk.carry_on(self.work)

    def _ask_to_hand_in(self) -> None:
        if self._done < self._total:
            self.message = Piece(self.say("unanswered"), "warning")
        else:
            after_asking(self, partial(self._confirm, self._mark))
            self._asked = True

    def _confirm(self, as_shown: int, discarding: list[Draft]) -> None:
        self.shell.open(Confirm("hand_in", "hand_in_about", partial(self._hand_in, as_shown, discarding)))

    def _hand_in(self, as_shown: int, discarding: list[Draft]) -> None:
        self.work.hand_in(as_shown, discarding)
        self.desk.go_home()

    def body(self, width: int, height: int) -> list[Line]:
        return self._menu.show(self._row, width, height)

    def _row(self, row: int, width: int) -> list[Line]:
        say, left = self.say, self._total - self._done
        if row == 0:
            step = (
                say("done") if self._handed_in else say("left_to_answer", count=left) if left else say("all_answered")
            )
            unsent = [Piece(f"✎ {say('unsent_count', count=self._unsent)}", "warning")] if self._unsent else []
            return [[Piece(step, "right")], unsent]
        if row - 1 not in self._cards:
            start = (row - 1) // _BATCH * _BATCH
            try:
                self._cards |= {each.position: each for each in self.work.cards("validation", start, start + _BATCH)}
            except UserError as error:
                return [[Piece(error.problem, "wrong")]]
        card = self._cards[row - 1]
        answer = Piece(say("unanswered_mark"), "warning")
        if card.response:
            answer = Piece(answer_text(self.work.kind.choices(card.item.options), card.response.value, say), "accent")
        if card.draft:
            answer = Piece(f"✎ {say('unsent_mark')}", "warning")
        number = Piece(f"{row:>{len(str(self._total))}} ", "faint")
        return [
            [
                number,
                Piece("⚑ " if card.flag or card.flag_unsent else "  ", "warning"),
                *padded([answer], min(width // 3, 20)),
                Piece(f" {excerpt(card.item)}"),
            ]
        ]
