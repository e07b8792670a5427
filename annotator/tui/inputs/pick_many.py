"""Ticking any number of labels, with the digits and the search that pick one."""

from functools import partial

from annotator.core.spec import Label
from annotator.kinds.inputs import Parts
from annotator.labelling import parts, wording
from annotator.tui.inputs.base import Question
from annotator.tui.inputs.pick_one import PickOneInput
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.typeset import Line, Piece, cut_short, spread, wrapped


class PickManyInput(PickOneInput):
    picking = "toggle"

    def show(self, question: Question) -> None:
        super().show(question)
        self._ticked = set(question.entry if isinstance(question.entry, tuple) else ())

    def _chosen(self, value: str) -> None:
        self._ticked ^= {value}
        if self._query:
            self._search("")
        self.page.keep_draft_soon()

    def current(self) -> Parts | None:
        return tuple(label.value for label in self._labels if label.value in self._ticked) or None

    def send(self, *, as_none: bool = False) -> None:
        self.submit(parts.to_send(self.current() or (), as_none=as_none))

    def keys(self) -> list[Key]:
        none = Key(",".join(wording.keys_for_none(len(self._labels))), "none_apply", partial(self.send, as_none=True))
        return [*super().keys(), *(() if self._query else [Key("enter", "submit", self.send)]), none]

    def _state(self, label: Label) -> Piece:
        return Piece("[x]", "warning") if label.value in self._ticked else Piece("[ ]")

    def _marks(self) -> object:
        return frozenset(self._ticked)

    def lines(self, width: int, height: int) -> list[Line]:
        if self.feedback:
            return super().lines(width, height)
        say, key = self.page.say, wording.keys_for_none(len(self._labels))[0].title()
        names = [say.label(label, gloss=False) for label in self._labels if label.value in self._ticked]
        if names:
            ticked = wrapped(
                [Piece(say("list_separator").join(names), "strong")], width, [Piece(say("selected"), "accent")]
            )
        else:
            none = partial(self.send, as_none=True)
            ticked = [spread([Piece(f"    {key} ", "key", none), Piece(say("none_apply"), "", none)], [], width)]
        return [*super().lines(width, height - 1), *cut_short(ticked, 1, width)]


make = PickManyInput
