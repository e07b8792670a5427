"""Ticking any number of labels, with the digits and the search that pick one."""

from functools import partial

from annotator.core.spec import Label
from annotator.kinds.inputs import Parts, text_of
from annotator.labelling import parts, wording
from annotator.labelling.refusals import Refused
from annotator.tui.inputs.base import Question
from annotator.tui.inputs.pick_one import PickOneInput
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.typeset import Line, Piece, cut_short, spread, wrapped


class PickManyInput(PickOneInput):
    picking = "toggle"
    _enter_picks = False  # it submits

    def show(self, question: Question) -> None:
        super().show(question)
        self._ticked = set(question.entry if isinstance(question.entry, tuple) else ())

    def _chosen(self, value: str) -> None:
        if self.page.shell.seen.objection() == "repeat":
            raise Refused("repeat")
        self._ticked ^= {value}
        if self._query:
            self._search("")
        self.page.keep_draft_soon()

    def current(self) -> Parts:
        return tuple(label.value for label in self._labels if label.value in self._ticked)

    def send(self, *, as_none: bool = False) -> None:
        self.require_meant()
        self.submit(parts.to_send(self.current(), as_none=as_none, half_made=bool(self._query)))

    def keys(self) -> list[Key]:
        none = Key(",".join(wording.keys_for_none(self.question.input)), "none_apply", partial(self.send, as_none=True))
        return [*super().keys(), *(() if self._query else [Key("enter", "submit", self.send)]), none]

    def _state(self, label: Label) -> Piece:
        if label.value not in self._ticked:
            return Piece(" " if self._searching else "[ ]")
        if self.feedback and self.feedback.said:
            extra = [each.given for each in self.feedback.differences]
            is_extra = any(each and each.value == text_of((label.value,)) for each in extra)
            return Piece("[✗]", "wrong") if is_extra else Piece("[✓]", "right")
        return Piece("✓" if self._searching else "[✓]", "warning")

    def _marks(self) -> object:
        return frozenset(self._ticked)

    def lines(self, width: int, height: int) -> list[Line]:
        if self.feedback:
            return super().lines(width, height)
        say, key = self.page.say, wording.keys_for_none(self.question.input)[0].title()
        names = [say.label(label, gloss=False) for label in self._labels if label.value in self._ticked]
        if names:
            ticked = wrapped(
                [Piece(say("list_separator").join(names), "strong")], width, [Piece(say("selected"), "accent")]
            )
        else:
            none = partial(self.send, as_none=True)
            ticked = [spread([Piece(f"    {key} ", "key", none), Piece(say("none_apply"), "", none)], [], width)]
        ticked = cut_short(ticked, 2 if height > 7 else 1, width)
        labels = super().lines(width, height - len(ticked))
        # A long list changes its length as it is searched.
        return [*ticked, *labels] if self._searching else [*labels, *ticked]


make = PickManyInput
