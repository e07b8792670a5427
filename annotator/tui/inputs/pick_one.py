"""Choosing a label: a digit each for a few, and a search like an input method's for many."""

from functools import partial

from annotator.chinese.search_keys import PAGE
from annotator.core.options import letter
from annotator.core.spec import Label
from annotator.kinds.inputs import PickOne, offered
from annotator.tui.inputs.base import AnswerInput, Question
from annotator.tui.inputs.label_details import details, height_of_details
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.typeset import (
    CARET,
    Line,
    Piece,
    clipped,
    flowed,
    packed,
    restyled,
    spread,
    width_of,
    wrapped,
)

_LEAST_OPTION_LINES = 7
_PICKER_ROWS = 4
_PICKER_COLUMN = 15
_LONGEST_QUERY = 40
_Rows = list[list[tuple[int, Line]]]


class PickOneInput(AnswerInput):
    _whole_list: tuple[object, _Rows] = (None, [])
    _size: tuple[int, int] | None = None
    picking = "pick"  # what the footer calls the digits
    _enter_picks = True  # the label in focus, even with no search
    _in_sight = PAGE  # a small window shows only part of a page

    def show(self, question: Question) -> None:
        super().show(question)
        own = question.input
        self._settings = own if isinstance(own, PickOne) else PickOne(offered(own))
        self._labels = self._settings.options
        self._searching = question.assist.needs_search
        self._browsing = False
        self._detail_lines = height_of_details(question, self._labels) if self._searching else 0
        self._first_option = self._hidden_lines = self._first_unseen = self._option_lines = 0
        self._search("")

    def _search(self, query: str) -> None:
        self._query = query[:_LONGEST_QUERY]
        self._found = self.question.assist.options(self._query)
        self._focus: int | None = None  # a place in what was found
        self._start_at(0)

    def _start_at(self, start: int) -> None:
        """The digits and any focus go there, and its row to the top."""
        self._start, self._top = start, len(self._found)
        if self._found and (self._query or self._focus is not None):
            self._focus = start

    def _move_focus(self, step: int) -> None:
        """The digits follow it from page to page."""
        if not self._found:
            return
        self._focus = self._start if self._focus is None else max(min(self._focus + step, len(self._found) - 1), 0)
        if self._focus < self._start:
            self._start = max(self._start - self._in_sight, 0)
        elif self._focus >= self._start + self._in_sight:
            self._start = self._focus

    def typed(self, text: str) -> bool:
        if self._searching:
            self._search((self._query + text).lstrip())
        return self._searching

    def _on_page(self) -> list[int]:
        return self._found[self._start : self._start + PAGE] if self._searching else self._found

    def _turn(self, pages: int) -> None:
        if self._start + pages * self._in_sight < len(self._found):
            self._start_at(max(self._start + pages * self._in_sight, 0))

    def _pick(self, index: int) -> None:
        if self._searching and self._size:
            self._candidates(*self._size)  # the search may be ahead of the screen
            if index not in self._found[: self._first_unseen]:
                self.page.not_taken("no_such_option")
                return
        self._chosen(self._labels[index].value)

    def _chosen(self, value: str) -> None:
        self.submit(value)

    def _browse(self) -> None:
        """Open the long list, go through it a screenful at a time, and close it."""
        if self._browsing:
            self._start_at(self._first_unseen if self._first_unseen < len(self._found) else 0)
        self._browsing = not self._browsing or bool(self._start)

    def keys(self) -> list[Key]:
        own, on_page = self._settings, list(enumerate(self._on_page()))
        keys = [
            Key(
                f"{letter(index).lower()},{own.digit(n)}" if own.lettered else own.digit(n),
                self.picking,
                partial(self._pick, index),
            )
            for n, index in on_page
        ]
        if not self._searching:
            return [*keys, Key("tab", "page", self._more_options)] if self._hidden_lines else keys
        keys += [
            Key("0,1,2,3,4,5,6,7,8,9", "", partial(self.page.not_taken, "no_such_option")),
            Key("minus", "page", partial(self._turn, -1)),
            Key("equals_sign", "page", partial(self._turn, 1)),
            Key("up", "focus", partial(self._move_focus, -1)),
            Key("down", "focus", partial(self._move_focus, 1)),
            Key("tab", "browse", self._browse),
            Key("backspace", "erase", lambda: self._search(self._query[:-1]), in_footer=False),
        ]
        if self._focus is not None and (self._query or self._enter_picks):
            keys.append(Key("enter", "", partial(self._pick, self._found[self._focus])))
        if self._query:
            keys.append(Key("escape", "clear", partial(self._search, "")))
        elif self._browsing:
            keys.append(Key("escape", "", partial(setattr, self, "_browsing", False)))
        return keys

    def lines(self, width: int, height: int) -> list[Line]:
        if not self._searching:
            return self._options(width, height)
        return [] if self.feedback else self._candidates(width, height)

    def _state(self, label: Label) -> Piece:
        """A sign as well as a colour."""
        if self.feedback and any(label.value == each.value for each in self.feedback.gold):
            return Piece("✓", "right")
        if self.question.said and self.question.said.value == label.value:
            return Piece("✗", "wrong") if self.feedback else Piece("●", "warning")
        return Piece(" ")

    def _marks(self) -> object:
        """Whatever `_state` depends on, before any feedback."""
        return self.question.said

    def _more_options(self) -> None:
        at_end = self._first_option >= self._hidden_lines
        self._first_option = 0 if at_end else min(self._first_option + self._option_lines, self._hidden_lines)

    def _option_list(self, width: int, *, hints: bool) -> list[Line]:
        say = self.page.say
        cells = []
        for index, label in enumerate(self._labels):
            state, hint = self._state(label), say.wording(label.hint)
            digit, name = self._settings.digit(index), say.label(label)
            key = f" {digit} {letter(index)}. " if self._settings.lettered else f" {digit} "
            cell = [
                state,
                Piece(key, "key"),
                Piece("" if self._settings.digits and name == digit else name, state.style),
            ]
            if hint and hints:
                cell.append(Piece(f"  {hint}", "faint"))
            cells.append(restyled(cell, target=partial(self._pick, index)))
        widest = max(map(width_of, cells)) + 2
        if self.question.layout.task.outputs and widest <= width // 2:  # outputs need the lines
            return flowed(cells, width, max(widest, 8))
        if (len(cells) > 4 or not hints) and widest <= width // 2:
            column = max(widest, width // 5)
            return flowed(cells, min((width + 2) // column * column, width), column)
        return [line for cell in cells for line in wrapped(cell[2:], width, cell[:2])]

    def _options(self, width: int, height: int) -> list[Line]:
        """Where room is short the hints go first, as the guidelines have them too. Then the list scrolls."""
        room = max(min(height, max(height * 3 // 4, _LEAST_OPTION_LINES)), 2)
        lines = self._option_list(width, hints=True)
        if len(lines) > room:
            lines = self._option_list(width, hints=False)
        self._option_lines = room - 1
        self._hidden_lines = len(lines) - self._option_lines if len(lines) > room else 0
        if not self._hidden_lines:
            return lines
        first = self._first_option = min(self._first_option, self._hidden_lines)
        arrow = "▼" if first < self._hidden_lines else "▲"
        more = Piece(f"{arrow} Tab: {self.page.say('page')}", "warning", self._more_options)
        return [*lines[first : first + self._option_lines], spread([], [more], width)]

    def _rows(self, width: int) -> _Rows:
        """Every item starts with the whole list, so its layout is kept."""
        if self._query:
            return self._laid_out(width)
        state = width, self._start, self.page.say.language, self._marks(), self._labels
        if self._whole_list[0] != state:
            self._whole_list = state, self._laid_out(width)
        return self._whole_list[1]

    def _laid_out(self, width: int) -> _Rows:
        say, on_page = self.page.say, self._on_page()
        cells = []
        for index in self._found:
            label, state = self._labels[index], self._state(self._labels[index])
            key = (
                Piece(f" {on_page.index(index) + 1} ", "key")
                if index in on_page
                else Piece(f"{self.question.assist.code(index):2} ", "faint")
            )
            name = Piece(state.text.strip() + say.label(label, gloss=bool(self._query)), state.style)
            cells.append(restyled([key, name], target=partial(self._pick, index)))
        return packed(cells, width, _PICKER_COLUMN, gap=1)

    def _candidates(self, width: int, height: int) -> list[Line]:
        self._size = width, height
        say, on_page, rows = self.page.say, self._on_page(), self._rows(width)
        holding = [n for n, row in enumerate(rows) if any(self._found[index] in on_page for index, _ in row)] or [0]
        wanted = height if self._browsing else max(_PICKER_ROWS + self.spare_lines, len(holding))
        detail_lines = max(min(self._detail_lines, height - 1 - _PICKER_ROWS), 0)
        room = max(min(wanted, height - 1 - detail_lines), 1)
        top = self._top = max(min(max(self._top, holding[-1] - room + 1), holding[0], len(rows) - room), 0)
        visible = rows[top : top + room]
        self._first_unseen = sum(map(len, rows[: top + room]))
        self._in_sight = max(min(self._first_unseen - self._start, PAGE), 1)
        hidden = len(self._found) - self._first_unseen
        hint = say("picker_hint_cantonese" if self.question.layout.task.variety == "cantonese" else "picker_hint")
        entry = [Piece("› ", "key"), Piece(self._query, "strong"), CARET]
        if not self._query:
            entry.append(Piece(f" {hint}", "faint"))
        elif not self._found:
            entry.append(Piece(f" {say('no_match')}", "wrong"))
        more = [Piece(say("more_labels", count=hidden), "warning", self._browse)] if hidden else []
        lines = [spread(entry, more, width), *map(self._with_focus, visible), *self._details(width, detail_lines)]
        return lines + [[]] * (1 + (len(visible) if self._browsing else room) + detail_lines - len(lines))

    def _with_focus(self, row: list[tuple[int, Line]]) -> Line:
        return [
            piece._replace(style="selection") if place == self._focus and 0 < number < len(cell) - 1 else piece
            for place, cell in row
            for number, piece in enumerate(cell)
        ]

    def _details(self, width: int, height: int) -> list[Line]:
        if not (height and self._found):
            return []
        if self._focus is None:
            return [clipped([Piece(self.page.say("focus_hint"), "faint")], width)]
        return details(self.page.say, self.question, self._labels[self._found[self._focus]], width, height)


make = PickOneInput
