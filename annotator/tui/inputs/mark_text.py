"""Selecting in the passage: by word or character, by search, or with the mouse. What it lacks can be typed."""

from bisect import bisect_left, bisect_right
from functools import partial
from itertools import accumulate

from annotator.chinese.breaks import graphemes
from annotator.core.records import field_text
from annotator.kinds.inputs import Entry, MarkMany, MarkText, Stretch, text_of
from annotator.labelling.assist import Place
from annotator.labelling.views import Feedback
from annotator.tui.inputs.base import AnswerInput, Question
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.typeset import CARET, Line, Piece, clipped, cut_short, width_of, wrapped

_LONGEST_QUERY = 500


class MarkTextInput(AnswerInput):
    _by_word = True

    def show(self, question: Question) -> None:
        super().show(question)
        assert isinstance(question.input, MarkText | MarkMany)
        self._field, self._layout, self._assist = question.input.field, question.layout, question.assist
        self._text = field_text(self._layout.item.fields[self._field])
        self._characters = [0, *accumulate(map(len, graphemes(self._text)))]
        self._words = sorted({0, *self._assist.word_starts(self._field), len(self._text)})
        self._anchor: Place | None = None
        self._select(question.entry.at if isinstance(question.entry, Stretch) else None)
        if isinstance(question.entry, Stretch | str) and not self._span:
            self._query, self._as_typed = text_of(question.entry), True

    def reveal(self, feedback: Feedback) -> None:
        super().reveal(feedback)
        places = self._assist.references(self._field, feedback.gold, self._span)
        self._layout.overlays = [*self._layout.overlays, *((start, end, "reference") for start, end in places)]
        self._layout.reveal = places[0][0] if places else None

    def _select(self, span: Place | None, *, searching: bool = False, backwards: bool = False) -> None:
        self._span = span
        if not searching:
            self._query, self._matches, self._as_typed = "", list[Place](), False
        self._layout.overlays = [(*span, "selection")] if span else []
        self._layout.reveal = None if span is None else span[0] if backwards else span[1] - 1

    # Moving

    def _unit_at(self, offset: int, by_word: bool) -> Place:
        edges = self._words if by_word else self._characters
        index = min(max(bisect_right(edges, offset), 1), len(edges) - 1)
        return edges[index - 1], edges[index]

    def _start_at(self, offset: int, by_word: bool) -> None:
        self._anchor = self._unit_at(offset, by_word)
        self._select(self._anchor)

    def _first_in_view(self) -> int:
        return next(
            (
                offset
                for line in self._layout.passage_lines()[self._layout.window.top :]
                for _, offset in _columns(line)
            ),
            0,
        )

    def _move(self, step: int, by_word: bool) -> None:
        self._start_at(
            self._first_in_view() if not self._span else self._span[1] if step > 0 else self._span[0] - 1, by_word
        )

    def _extend(self, step: int, by_word: bool) -> None:
        """The end moves. Once the selection is as short as it gets, moving left takes in what comes before."""
        if not self._span:
            self._start_at(self._first_in_view(), by_word)
            return
        (start, end), edges = self._span, self._words if by_word else self._characters
        anchor = self._anchor or self._span

        def beyond(offset: int) -> int:
            index = bisect_right(edges, offset) if step > 0 else bisect_left(edges, offset) - 1
            return edges[min(max(index, 0), len(edges) - 1)]

        if start < anchor[0] or beyond(end) <= start:
            self._anchor = anchor
            self._select((min(beyond(start), anchor[0]), end), backwards=True)
        else:
            self._select((start, beyond(end)))

    def _move_line(self, step: int) -> None:
        if self._matches and self._span in self._matches:
            self._show_match(self._matches[(self._matches.index(self._span) + step) % len(self._matches)])
            return
        rows = [row for line in self._layout.passage_lines() if (row := _columns(line))]
        if not (self._span and rows):
            self._start_at(self._first_in_view(), self._by_word)
            return
        # From the edge that leads, so that a word which wraps cannot hold the cursor on its line.
        here = self._unit_at(self._span[1] - 1 if step > 0 else self._span[0], False)[0]
        number = max(bisect_right([row[0][1] for row in rows], here) - 1, 0)
        column = next((x for x, offset in rows[number] if offset >= max(self._span[0], rows[number][0][1])), 0)
        row = rows[min(max(number + step, 0), len(rows) - 1)]
        self._start_at(min(row, key=lambda entry: abs(entry[0] - column))[1], self._by_word)

    def pointed(self, offset: int, *, dragging: bool) -> None:
        if not (dragging and self._anchor):
            self._start_at(offset, False)
        else:
            start, end = self._unit_at(offset, False)
            self._select((min(start, self._anchor[0]), max(end, self._anchor[1])), backwards=start < self._anchor[0])
        if not dragging:
            self._layout.reveal = None  # the text must not move under the pointer

    # Searching and typing

    def typed(self, text: str) -> bool:
        self._search(self._query + text)
        return True

    def _search(self, query: str) -> None:
        self._query = query.lstrip()[:_LONGEST_QUERY]
        self._matches = [] if self._as_typed else self._places(self._query)
        self._show_match(self._matches[0] if self._matches else None)

    def _places(self, query: str) -> list[Place]:
        return self._assist.places(self._field, query)

    def _show_match(self, span: Place | None) -> None:
        self._anchor = span
        self._select(span, searching=True)

    def _switch_typing(self) -> None:
        self._as_typed = not self._as_typed
        self._search(self._query)

    def _switch_unit(self) -> None:
        self._by_word = not self._by_word

    def _answer(self) -> str:
        return self._text[slice(*self._span)] if self._span else self._query

    def current(self) -> Entry | None:
        return Stretch(self._answer(), self._span) if self._answer().strip() else None

    def keys(self) -> list[Key]:
        as_typed = Key("ctrl+e,ctrl+a", "as_typed", self._switch_typing, in_footer=False)
        return [Key("enter", "submit", self.send), *self._selecting_keys(), as_typed]

    def _selecting_keys(self) -> list[Key]:
        keys = []
        for modifier, label, action, by_word in (
            ("", "select", self._move, self._by_word),
            ("shift+", "extend", self._extend, self._by_word),
            ("ctrl+", "select_character", self._move, False),
            ("ctrl+shift+", "extend_character", self._extend, False),
        ):
            for side, step in (("left", -1), ("right", 1)):
                # macOS keeps Ctrl with an arrow for itself.
                names = dict.fromkeys([modifier + side, modifier.replace("ctrl", "alt") + side])
                keys.append(Key(",".join(names), label, partial(action, step, by_word), "ctrl" not in modifier))
        if self._query or self._span:
            keys.append(Key("escape", "clear", partial(self._select, None), in_footer=False))
        vertical = "next_match" if self._matches else "line"
        return [
            *keys,
            Key("up", vertical, partial(self._move_line, -1), len(self._matches) > 1),
            Key("down", vertical, partial(self._move_line, 1), len(self._matches) > 1),
            Key("tab", "by_character" if self._by_word else "by_word", self._switch_unit),
            Key("backspace", "erase", lambda: self._search(self._query[:-1]), in_footer=False),
        ]

    def _search_line(self, hint: str) -> Line:
        if self._span in self._matches:
            hint = self.page.say("match", number=sorted(self._matches).index(self._span) + 1, count=len(self._matches))
        return [Piece("› ", "key"), Piece(self._query[-30:], "strong"), CARET, Piece(f" {hint}", "faint")]

    def lines(self, width: int, height: int) -> list[Line]:
        if self.feedback:
            return []
        say = self.page.say
        entry = self._search_line("" if self._as_typed else say("not_in_passage" if self._query else "span_hint"))
        lead = [Piece(say("typed" if self._query and not self._span else "selected"), "accent")]
        answer = wrapped([Piece(self._answer(), "strong")], width, lead)
        if len(answer) > 2:
            answer = [answer[0], [Piece("…", "faint"), *answer[-1][1:]]]
        return [clipped(entry, width), *cut_short(answer, max(height - 1, 1), width)]


def _columns(line: Line) -> list[tuple[int, int]]:
    """The column and the offset of each character of the passage on a line."""
    edges = accumulate((width_of([piece]) for piece in line), initial=0)
    return [(x, piece.target) for x, piece in zip(edges, line, strict=False) if isinstance(piece.target, int)]


make = MarkTextInput
