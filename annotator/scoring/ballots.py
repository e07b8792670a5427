"""One task's answers as arrays, in an order that owes nothing to the order of rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple, Self

from msgspec import Struct, structs

from annotator.core.records import Answer, Gold
from annotator.scoring.arrays import Floats, Ints, Mask, distinct, np

ABSTAINED = -1


class Items(Struct, frozen=True, dict=True):
    """One entry for each item. Items that share a passage share its number, as do those of one stratum."""

    ids: list[str]
    golds: list[Gold]
    passages: Ints
    strata: Ints | None = None

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def has_gold(self) -> bool:
        return bool(self.golds) and all(self.golds)

    @cached_property
    def coded_golds(self) -> tuple[list[Gold], Ints]:
        """The different golds, and each item's index among them."""
        seen: dict[Gold, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, self.golds), np.intp, len(self))
        return list(seen), codes

    @cached_property
    def weights(self) -> Floats:
        """Their mean is 1, and every stratum that has an item weighs the same."""
        sizes = np.bincount(self.strata) if self.strata is not None else np.zeros(0, np.intp)
        return len(self) / (np.count_nonzero(sizes) * sizes[self.strata]) if len(sizes) else np.ones(len(self))

    def mean(self, scores: Floats | Sequence[float]) -> float:
        return float(np.average(scores, weights=self.weights))

    def only(self, keep: Mask) -> "Items":
        strata = None if self.strata is None else self.strata[keep]
        return Items(list(compress(self.ids, keep)), list(compress(self.golds, keep)), self.passages[keep], strata)

    def sums(self, item: Ints, values: Floats | Ints | Mask) -> Floats:
        return np.bincount(item, values, len(self)).astype(float)


class Tally(NamedTuple):
    """One entry for each different answer to each item, sorted by item. `entry` is that of each vote cast."""

    item: Ints
    answer: Ints
    votes: Ints
    entry: Ints


class Ballots(Struct, frozen=True, dict=True, kw_only=True):
    """The arrays have one entry for each response. `annotator` and `answer` index `names` and `answers`."""

    items: Items
    names: list[str]
    answers: Sequence[Answer]
    item: Ints
    annotator: Ints
    answer: Ints
    seconds: Floats

    @cached_property
    def responses(self) -> Ints:
        return np.bincount(self.item, minlength=len(self.items))

    @cached_property
    def tally(self) -> Tally:
        width = max(len(self.answers), 1)
        keys, entry = distinct((self.item * width + self.answer)[self.answer != ABSTAINED])
        item, answer = np.divmod(keys, width)
        return Tally(item, answer, np.bincount(entry, minlength=len(keys)), entry)

    def counts(self) -> Iterator[dict[Answer, int]]:
        """For each item, its answers and how many people gave each."""
        tally = self.tally
        entries = [
            (self.answers[code], votes) for code, votes in zip(tally.answer.tolist(), tally.votes.tolist(), strict=True)
        ]
        ends = np.cumsum(np.bincount(tally.item, minlength=len(self.items))).tolist()
        return (dict(entries[start:end]) for start, end in zip([0, *ends], ends, strict=False))

    def of_responses(self, keep: Mask) -> Self:
        if keep.all():
            return self
        return structs.replace(
            self,
            item=self.item[keep],
            annotator=self.annotator[keep],
            answer=self.answer[keep],
            seconds=self.seconds[keep],
        )

    def of_items(self, keep: Mask) -> Self:
        if keep.all():
            return self
        kept = self.of_responses(keep[self.item])
        return structs.replace(kept, items=self.items.only(keep), item=(np.cumsum(keep) - 1)[kept.item])

    def with_golds(self, golds: list[Gold]) -> Self:
        return structs.replace(self, items=Items(self.items.ids, golds, self.items.passages, self.items.strata))
