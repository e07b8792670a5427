"""What is scored: the answers of a panel, of its members one by one, or of a model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Self

from msgspec import Struct, structs

from annotator.core.records import Answer, Gold
from annotator.scoring.arrays import Floats, Ints, Mask, distinct, np
from annotator.scoring.ballots import ABSTAINED, Ballots, Items


class Sheet(Struct, frozen=True, dict=True, kw_only=True):
    """Every item has an entry, and tied answers have one each with a share of the weight.

    With `person`, it holds several people's own answers, and its score is that of one of them on average.
    """

    items: Items
    answers: Sequence[Answer]
    item: Ints
    answer: Ints
    weight: Floats
    person: Ints | None = None

    @cached_property
    def pairs(self) -> tuple[list[tuple[Answer | None, Gold]], Ints]:
        """Each different answer with a different gold, and each entry's index among them. None is no answer."""
        golds, gold = self.items.coded_golds
        answers = [None, *self.answers]
        keys, index = distinct(gold[self.item] * len(answers) + self.answer - ABSTAINED)
        return [(answers[key % len(answers)], golds[key // len(answers)]) for key in keys.tolist()], index

    @property
    def people(self) -> Ints:
        return np.zeros(len(self.item), np.intp) if self.person is None else self.person

    @property
    def tied(self) -> Mask:
        return np.bincount(self.item, minlength=len(self.items)) > 1

    def by_item(self) -> list[list[Answer]]:
        found: list[list[Answer]] = [[] for _ in range(len(self.items))]
        for item, answer in zip(self.item.tolist(), self.answer.tolist(), strict=True):
            if answer != ABSTAINED:
                found[item].append(self.answers[answer])
        return found

    def of_items(self, keep: Mask) -> "Sheet":
        own = keep[self.item]
        return Sheet(
            items=self.items.only(keep),
            answers=self.answers,
            item=(np.cumsum(keep) - 1)[self.item[own]],
            answer=self.answer[own],
            weight=self.weight[own],
            person=None if self.person is None else self.person[own],
        )

    def untied(self, preference: Floats) -> Self:
        """Of each item's entries, the one with the highest preference."""
        if len(self.item) == len(self.items):
            return self
        best = np.full(len(self.items), -np.inf)
        np.maximum.at(best, self.item, preference)
        preferred = np.flatnonzero(preference == best[self.item])
        chosen = np.zeros(len(self.items), np.intp)
        chosen[self.item[preferred]] = preferred
        return structs.replace(self, item=self.item[chosen], answer=self.answer[chosen], weight=np.ones(len(chosen)))


def of_individuals(ballots: Ballots) -> Sheet:
    return Sheet(
        items=ballots.items,
        answers=ballots.answers,
        item=ballots.item,
        answer=ballots.answer,
        weight=np.ones(len(ballots.item)),
        person=ballots.annotator,
    )


def of_winners(items: Items, answers: Sequence[Answer], item: Ints, answer: Ints) -> Sheet:
    """An item that has no winner gets an abstention."""
    winners = np.bincount(item, minlength=len(items))
    lacking = np.flatnonzero(winners == 0)
    return Sheet(
        items=items,
        answers=answers,
        item=np.concatenate([item, lacking]),
        answer=np.concatenate([answer, np.full(len(lacking), ABSTAINED)]),
        weight=np.concatenate([1 / winners[item], np.ones(len(lacking))]),
    )


def of_lists(items: Items, chosen: Iterable[Sequence[Answer]]) -> Sheet:
    """From each item's answer: one, none, or several that are tied."""
    codes: dict[Answer, int] = defaultdict(count().__next__)
    entries = [(item, codes[answer]) for item, answers in enumerate(chosen) for answer in answers]
    item, answer = np.array(entries, np.intp).reshape(-1, 2).T
    return of_winners(items, list(codes), item, answer)
