"""One task's answers as arrays, in an order that owes nothing to the order of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotator.kinds import Kind
from annotator.records import Gold
from annotator.stats.intervals import Floats, Ints

ABSTAINED = -1
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Ballots:
    kind: Kind
    # One entry for each item:
    ids: list[str]
    golds: list[Gold]
    passages: Ints
    # What the codes below stand for:
    names: list[str]
    labels: list[str]
    # One entry for each answer:
    item: Ints
    annotator: Ints
    label: Ints
    seconds: Floats

    @property
    def has_gold(self) -> bool:
        return bool(self.golds) and all(self.golds)

    def responses(self) -> Ints:
        return np.bincount(self.item, minlength=len(self.ids))

    def of_answers(self, keep: Mask) -> Self:
        return replace(
            self,
            item=self.item[keep],
            annotator=self.annotator[keep],
            label=self.label[keep],
            seconds=self.seconds[keep],
        )

    def of_items(self, keep: Mask) -> Self:
        if keep.all():
            return self
        kept = self.of_answers(keep[self.item])
        return replace(
            kept,
            ids=list(compress(self.ids, keep)),
            golds=list(compress(self.golds, keep)),
            passages=self.passages[keep],
            item=(np.cumsum(keep) - 1)[kept.item],
        )


def code_answers(kind: Kind, values: Sequence[str | None]) -> tuple[list[str], Ints]:
    """One code for each normalised answer, and the spelling that stands for it."""
    distinct = sorted(value for value in set(values) if value is not None)
    forms = {value: kind.normalise(value) for value in distinct}
    spellings = {forms[value]: value for value in reversed(distinct)}
    codes = {form: code for code, form in enumerate(sorted(spellings))}
    code_of = {None: ABSTAINED} | {value: codes[form] for value, form in forms.items()}
    return [spellings[form] for form in codes], np.fromiter(map(code_of.__getitem__, values), np.intp, len(values))
