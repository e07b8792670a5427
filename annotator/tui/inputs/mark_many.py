"""Marking entities: select words as for a span, then pick their label. Each shows in the passage, in brackets."""

from functools import partial
from typing import NamedTuple

from annotator.kinds.inputs import Entity, Entry, MarkMany, Parts, PickOne, text_of
from annotator.labelling import parts, wording
from annotator.labelling.assist import Place
from annotator.labelling.refusals import Refused
from annotator.labelling.views import Feedback
from annotator.tui.inputs.base import AnswerInput, Question, Submit
from annotator.tui.inputs.mark_text import MarkTextInput
from annotator.tui.inputs.pick_one import PickOneInput
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.typeset import Line, Piece, clipped, cut_short, flowed

_LABEL_LINES = 5
_SPACE = "space,ideographic_space"


class _Doubt(NamedTuple):
    """A digit that went into the search, but may have been the label of `entity`. `query` ends with it."""

    query: str
    entity: Entity


class MarkManyInput(MarkTextInput):
    _doubt: _Doubt | None = None

    def __init__(self, page: Page, submit: Submit) -> None:
        super().__init__(page, submit)
        self._picker = PickOneInput(page, self._label)
        self._picker.picking = "give_label"
        self._has_dragged = False

    def show(self, question: Question) -> None:
        super().show(question)
        assert isinstance(question.input, MarkMany)
        self._labels = {label.value: label for label in question.input.options}
        keyed = () if self._assist.needs_search else enumerate(self._labels)
        self._label_of_digit = {PickOne(question.input.options).digit(index): label for index, label in keyed}
        entry = question.entry if isinstance(question.entry, tuple) else ()
        self._marked = [each for each in entry if isinstance(each, Entity)]  # in the order of marking
        self._resume: int | None = None
        self._close_picker()
        self._draw_marked()

    def reveal(self, feedback: Feedback) -> None:
        AnswerInput.reveal(self, feedback)
        self._select(None)

    def _name(self, entity: Entity) -> str:
        return self.page.say.label(self._labels[entity.label], gloss=False)

    def _listed(self, entity: Entity) -> str:
        return f"{entity.text}·{self._name(entity)}"

    def _draw_marked(self) -> None:
        self._layout.entities = [(each.start, each.end, self._name(each)) for each in sorted(self._marked)]

    def _first_in_view(self) -> int:
        return super()._first_in_view() if self._resume is None else self._resume

    def _places(self, query: str) -> list[Place]:
        return self._assist.entity_places(self._field, query, self._marked, by_word=self._by_word)

    def pointed(self, offset: int, *, dragging: bool) -> None:
        """A click takes a word. A drag goes by character, so that it can cut a word."""
        self._has_dragged = dragging and (self._has_dragged or self._unit_at(offset, False) != self._anchor)
        super().pointed(offset, dragging=dragging)
        if self._by_word and not self._has_dragged:
            self._select(self._unit_at(offset, True))
            self._layout.reveal = None

    # A digit is a label in bj2, and part of the words in 第3医院

    def _digit(self, digit: str) -> None:
        """It goes on with the search if the passage does. The keys after it then show what it was."""
        span, label, query = self._selected(), self._label_of_digit[digit], self._query + digit
        is_chosen = span is not None and (self._has_chosen_match or not self._query)
        if not is_chosen and self._places(query):
            if span and not self._assist.splits_word(self._field, span[1]):
                self._doubt = _Doubt(query, self._entity(span, label))
            self._search(query)
        elif is_chosen or not self._query or (span and self._can_end_search(digit, span)):
            self._label(label)
        else:
            self.typed(digit)

    def _can_end_search(self, digit: str, span: Place) -> bool:
        """Not halfway through a number, and not by a second press of a label's key that went into the search."""
        if self._text[span[1] - 1].isdecimal() and self._text[span[1] : span[1] + 1].isdecimal():
            return False
        doubt = self._fresh_doubt()
        may_be_label = self._query == digit or (doubt is not None and doubt.entity.end != span[1])
        return not (may_be_label and self._query.endswith(digit))

    def _fresh_doubt(self) -> _Doubt | None:
        """If nothing has been typed since."""
        return self._doubt if self._doubt and self._doubt.query == self._query else None

    def _select(self, span: Place | None, *, searching: bool = False, backwards: bool = False) -> None:
        super()._select(span, searching=searching, backwards=backwards)
        self._has_chosen_match = False
        if self._doubt and not self._query.startswith(self._doubt.query):
            self._doubt = None

    def _move_line(self, step: int) -> None:
        super()._move_line(step)
        self._has_chosen_match, self._doubt = True, None

    def _start_at(self, offset: int, by_word: bool) -> None:
        """Whoever turns to other words has finished with these."""
        if doubt := self._fresh_doubt():
            self._mark(doubt.entity)
        super()._start_at(offset, by_word)

    def typed(self, text: str) -> bool:
        if self._is_picking:
            return self._picker.typed(text)
        super().typed(text)
        if self._doubt and not self._matches and self._places(rest := self._query.removeprefix(self._doubt.query)):
            self._mark(self._doubt.entity)
            self._search(rest)
        return True

    # Marking

    def _selected(self) -> Place | None:
        """Without spaces at its edges."""
        text = self._text[slice(*self._span)] if self._span else ""
        if not (self._span and text.strip()):
            return None
        return self._span[0] + len(text) - len(text.lstrip()), self._span[0] + len(text.rstrip())

    def _entity(self, span: Place, label: str) -> Entity:
        return Entity(*span, label, self._text[slice(*span)])

    def _label(self, label: Entry) -> None:
        if span := self._selected():
            self._mark(self._entity(span, text_of(label)))
        else:
            self.page.not_taken("select_first")

    def _mark(self, entity: Entity) -> None:
        """Words that have a label already get this one in its place."""
        others = [each for each in self._marked if (each.start, each.end) != (entity.start, entity.end)]
        self._change([*others, entity], entity.end)

    def _remove(self) -> None:
        """The entity that is selected, or else the shortest that the selection touches, or else the last one marked."""
        if self.page.shell.seen.objection() == "repeat":  # one Backspace too many, after a search
            raise Refused("repeat")
        start, end = self._span or (0, 0)
        touched = [each for each in self._marked if each.start < end and start < each.end]
        touched.sort(key=lambda each: ((each.start, each.end) != self._span, each.end - each.start))
        if gone := (touched if self._span else self._marked[-1:])[:1]:
            self._change([each for each in self._marked if each not in gone], gone[0].start)
            self.page.message = Piece(self.page.say("removed", part=self._listed(gone[0])), "faint")
        else:
            self._select(None)

    def _change(self, marked: list[Entity], resume: int) -> None:
        self._marked, self._resume = marked, resume
        self._select(None)
        self._close_picker()
        self._draw_marked()
        self.page.keep_draft_soon()

    def _open_picker(self) -> None:
        self._is_picking = bool(self._selected())
        if not self._is_picking:
            self.page.not_taken("select_first")

    def _close_picker(self) -> None:
        self._is_picking = False
        self._picker.show(self.question._replace(said=None, entry=None))

    def current(self) -> Parts:
        return tuple(sorted(self._marked))

    def send(self, *, as_none: bool = False) -> None:
        self.require_meant()
        span = self._selected()
        is_new = span not in [(each.start, each.end) for each in self._marked] if span else bool(self._query)
        self.submit(parts.to_send(self.current(), as_none=as_none, half_made=is_new))

    def keys(self) -> list[Key]:
        if self._is_picking:
            return [*self._picker.keys(), Key("escape", "close", self._close_picker)]
        digits = [Key(digit, "give_label", partial(self._digit, digit)) for digit in self._label_of_digit]
        doubt = self._fresh_doubt()
        return [
            *(digits or [Key(_SPACE, "give_label", self._open_picker)]),
            Key("enter", "", partial(self._mark, doubt.entity)) if doubt else Key("enter", "submit", self.send),
            Key(",".join(wording.keys_for_none(self.question.input)), "none_apply", partial(self.send, as_none=True)),
            Key("delete" if self._query else "backspace,delete", "remove", self._remove),
            *self._selecting_keys(),
        ]

    # Drawing

    def lines(self, width: int, height: int) -> list[Line]:
        if self.feedback:
            return []
        self._draw_marked()  # the language may have changed
        say, is_long = self.page.say, self._assist.needs_search
        listed = [
            [Piece(self._listed(each), "strong", partial(self._select, (each.start, each.end)))]
            for each in sorted(self._marked)
        ]
        marked = cut_short(
            flowed([[Piece(say("marked").rstrip(), "accent")], *listed], width), 2 if height > 7 else 1, width
        )
        if self._is_picking:
            self._picker.spare_lines = self.spare_lines
            return [*marked, *self._picker.lines(width, height - len(marked))]
        hint = "not_found" if self._query else "entity_hint_many" if is_long else "entity_hint"
        search = self._search_line(say(hint))
        if doubt := self._fresh_doubt():
            search.append(Piece(f"  {say('digit_in_doubt', part=self._listed(doubt.entity))}", "warning"))
        search = clipped(search, width)
        labels = [] if is_long else self._picker.lines(width, min(height - 1 - len(marked), _LABEL_LINES))
        return [*marked, search] if is_long else [search, *labels, *marked]


make = MarkManyInput
