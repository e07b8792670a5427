"""Choosing a label: a button and a digit each for a few, and a search for many."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import ClassVar, Self

from annotator.chinese.search_keys import PAGE
from annotator.core.options import letter
from annotator.core.spec import Label
from annotator.i18n.texts import Texts
from annotator.kinds.inputs import PickOne
from annotator.web.inputs.base import AnswerInput, number


class PickOneInput(AnswerInput):
    _drawn: ClassVar[tuple[object, str]] = None, ""

    @property
    def query(self) -> str:
        return self.fields.get("query", "")

    @cached_property
    def found(self) -> list[int]:
        return self.assist.options(self.query)

    @cached_property
    def first(self) -> int:
        """Where the digits start. A new search starts them again, even if its list has yet to reach the page."""
        return number(self.fields["first"]) if self.fields.get("listed") == self.query and "first" in self.fields else 0

    def turn(self, value: str) -> None:
        wanted = self.first + {"down": PAGE, "up": -PAGE}.get(value, 0)
        self.first = wanted if 0 <= wanted < len(self.found) else self.first

    @property
    def _settings(self) -> PickOne:
        assert isinstance(self.view.input, PickOne)
        return self.view.input

    @property
    def _labels(self) -> list[Label]:
        return self._settings.options

    def in_focus(self) -> Label | None:
        is_searching = self.assist.needs_search and self.query.strip() and not self.view.feedback
        return self._labels[self.found[self.first]] if is_searching and self.first < len(self.found) else None

    def letter(self, index: int) -> str:
        return letter(index) if self._settings.lettered else ""

    def answer(self, value: str) -> str:
        return value

    def whole_list(self, draw: Callable[[Self, Texts], str], say: Texts) -> str:
        """Most items start with the same long list, so the last drawing of it is kept."""
        state = self._labels, self.view.card.said, say.language
        if PickOneInput._drawn[0] != state:
            PickOneInput._drawn = state, draw(self, say)
        return PickOneInput._drawn[1]

    def options(self) -> Iterator[tuple[Label, str, str]]:
        """Each with what to type for it, and its state."""
        searching, feedback, said = self.assist.needs_search, self.view.feedback, self.view.card.said
        golds = [each.value for each in feedback.gold] if feedback else []
        for place, index in enumerate(self.found):
            label, digit = self._labels[index], place - self.first + 1
            key = self._settings.digit(digit - 1) if not searching or 1 <= digit <= PAGE else self.assist.code(index)
            if label.value in golds:
                yield label, key, "right"
            elif said and said.value == label.value:
                yield label, key, "wrong" if feedback else "chosen"
            else:
                yield label, key, ""


make = PickOneInput
