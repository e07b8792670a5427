"""All of one's own validation answers, and the way to hand them in."""

from functools import partial

from annotator.core.errors import UserError
from annotator.core.item_text import excerpt
from annotator.labelling.flow import Flow
from annotator.labelling.views import Card, OverviewView
from annotator.tui.screens.base import FlowPage, titled
from annotator.tui.screens.guidelines import guidelines_key
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.scrolling import Menu
from annotator.tui.toolkit.typeset import Line, Piece, padded

_BATCH = 50


class Overview(FlowPage[OverviewView]):
    """The first row says what to do next; each of the others is an item."""

    def __init__(self, flow: Flow, view: OverviewView) -> None:
        super().__init__(flow, view)
        self._cards: dict[int, Card] = {}
        self._menu = Menu(view.count.total + 1, self._choose, 0 if view.position is None else view.position + 1)

    def heading(self) -> tuple[Line, Line]:
        count = self.view.count
        return titled(self.say, self.view.task, self.say("overview")), [Piece(f"{count.done}/{count.total}", "strong")]

    def own_keys(self) -> list[Key]:
        flow, view, keys = self.flow, self.view, self._menu.keys()
        if not view.handed_in:
            keys.append(Key("ctrl+y", "hand_in", flow.ask_to_hand_in))
            keys.append(Key("left,ctrl+b,f7", "back", partial(flow.go_to, view.count.total - 1)))
        keys.append(guidelines_key(self, flow))
        if view.position is None or view.handed_in:
            return [*keys, Key("escape", "home", flow.go_home)]
        return [*keys, Key("escape,ctrl+o", "close", partial(flow.go_to, view.position))]

    def wheeled(self, lines: int) -> None:
        self._menu.move(lines)

    def _choose(self, row: int) -> None:
        if row:
            self.flow.go_to(row - 1)
        elif self.view.handed_in:
            self.flow.go_home()
        elif self.view.count.left:
            self.flow.go_to_unanswered()
        else:
            self.flow.ask_to_hand_in()

    def body(self, width: int, height: int) -> list[Line]:
        return self._menu.show(lambda row, room: self._item_row(row, room) if row else self._step_row(), width, height)

    def _step_row(self) -> list[Line]:
        say, view = self.say, self.view
        step = say("left_to_answer", count=view.count.left) if view.count.left else say("all_answered")
        unsent = [Piece(f"✎ {say('unsent_count', count=view.unsent)}", "warning")] if view.unsent else []
        return [[Piece(say("done") if view.handed_in else step, "right")], unsent]

    def _item_row(self, row: int, width: int) -> list[Line]:
        if row - 1 not in self._cards:
            start = (row - 1) // _BATCH * _BATCH
            try:
                self._cards |= {each.position: each for each in self.flow.overview_cards(start, start + _BATCH)}
            except UserError as error:
                return [[Piece(error.problem, "wrong")]]
        say, card = self.say, self._cards[row - 1]
        answer = Piece(say.label(card.said), "accent") if card.response else Piece(say("unanswered_mark"), "warning")
        if card.unsent:
            answer = Piece(f"✎ {say('unsent_mark')}", "warning")
        number = Piece(f"{row:>{len(str(self.view.count.total))}} ", "faint")
        flag = Piece("⚑ " if card.flag or card.flag_unsent else "  ", "warning")
        about = excerpt(card.item, self.view.task, say.language)
        return [
            [
                number,
                flag,
                *padded([answer], min(width // 3, 12 if card.item.rated or card.item.criterion else 20)),
                Piece(f" {about}"),
            ]
        ]
