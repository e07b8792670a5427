"""Counting votes and scoring them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotator.analysis.ballots import ABSTAINED, Ballots, Mask
from annotator.kinds import Kind
from annotator.stats import dawid_skene
from annotator.stats.intervals import Floats, Ints
from annotator.text import digest

_SAME = 1e-9


@dataclass(frozen=True)
class Tally:
    """One entry for each different answer to each item, sorted by item."""

    ballots: Ballots
    item: Ints
    label: Ints
    count: Ints

    @cached_property
    def entry(self) -> Ints:
        """The entry of each vote that was cast."""
        return np.searchsorted(self.item * _width(self.ballots) + self.label, _keys(self.ballots))

    @cached_property
    def starts(self) -> Ints:
        """Item i has the entries from starts[i] up to starts[i + 1]."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.item, minlength=len(self.ballots.ids)))])

    def entries(self, item: int) -> range:
        return range(self.starts[item], self.starts[item + 1])

    def answers(self, entries: Sequence[int]) -> list[str]:
        return [self.ballots.labels[self.label[entry]] for entry in entries]

    def per_item(self, values: Floats | Ints | Mask) -> Floats:
        return np.bincount(self.item, values, len(self.ballots.ids)).astype(float)

    @cached_property
    def wins(self) -> Mask:
        most = np.zeros(len(self.ballots.ids), np.intp)
        np.maximum.at(most, self.item, self.count)
        wins: Mask = self.count == most[self.item]
        if not self.ballots.kind.categorical:
            for item in np.flatnonzero((most == 1) & (np.diff(self.starts) > 2)).tolist():
                entries = self.entries(item)
                wins[entries.start : entries.stop] = closest(self.ballots.kind, self.answers(entries))
        return wins

    @cached_property
    def scores(self) -> dict[str, Floats]:
        """Each metric of each entry."""
        ballots, kind = self.ballots, self.ballots.kind
        if kind.categorical:
            width = len(ballots.labels)
            codes = {label: code for code, label in enumerate(ballots.labels)}
            right = [item * width + codes[g] for item, gold in enumerate(ballots.golds) for g in gold if g in codes]
            return {kind.metric: np.isin(self.item * width + self.label, right, assume_unique=True).astype(float)}
        scored = [
            kind.scores(ballots.labels[label], ballots.golds[item])
            for item, label in zip(self.item.tolist(), self.label.tolist(), strict=True)
        ]
        return {metric: np.array([each[metric] for each in scored], float) for metric in kind.metrics}

    def vote(self, metric: str) -> Floats:
        """Each item's score. Tied answers share it; where all abstained it is 0."""
        return self.per_item(self.scores[metric] * self.wins) / np.maximum(self.per_item(self.wins), 1)

    def individual(self, metric: str) -> Floats:
        return self.per_item(self.scores[metric] * self.count) / np.maximum(self.ballots.responses(), 1)

    def headline(self, metric: str | None = None) -> Floats:
        kind = self.ballots.kind
        return (self.vote if kind.votes else self.individual)(metric or kind.metric)

    def answer_scores(self) -> Floats:
        """The score of each answer in the ballots. An abstention is wrong."""
        scores = np.zeros(len(self.ballots.label))
        scores[self.ballots.label != ABSTAINED] = self.scores[self.ballots.kind.metric][self.entry]
        return scores

    def tie_bounds(self) -> tuple[float, float]:
        """The mean score if every tie went its worst way, and its best."""
        items, scores = self.item[self.wins], self.scores[self.ballots.kind.metric][self.wins]
        best = np.zeros(len(self.ballots.ids))
        np.maximum.at(best, items, scores)
        worst = best.copy()
        np.minimum.at(worst, items, scores)
        return float(worst.mean()), float(best.mean())

    def winners(self) -> list[list[str]]:
        found: list[list[str]] = [[] for _ in self.ballots.ids]
        for item, label in zip(self.item[self.wins].tolist(), self.label[self.wins].tolist(), strict=True):
            found[item].append(self.ballots.labels[label])
        return found

    def votes(self) -> list[dict[str, int]]:
        found: list[dict[str, int]] = [{} for _ in self.ballots.ids]
        for item, label, count in zip(self.item.tolist(), self.label.tolist(), self.count.tolist(), strict=True):
            found[item][self.ballots.labels[label]] = count
        return found


def _width(ballots: Ballots) -> int:
    return max(len(ballots.labels), 1)


def _keys(ballots: Ballots) -> Ints:
    """A number for each cast vote, which is the same for the same answer to the same item."""
    keys: Ints = (ballots.item * _width(ballots) + ballots.label)[ballots.label != ABSTAINED]
    return keys


def tally(ballots: Ballots) -> Tally:
    keys = np.sort(_keys(ballots))
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    item, label = np.divmod(keys[starts], _width(ballots))
    return Tally(ballots, item, label, np.diff(starts, append=len(keys)))


def closest(kind: Kind, answers: Sequence[str]) -> list[bool]:
    """Of answers that all differ, those closest to the others."""
    totals = [sum(kind.closeness(answer, other) for other in answers if other is not answer) for answer in answers]
    return [total >= max(totals) - _SAME for total in totals]


def pick(tied: Sequence[str], seed: int, item: str) -> str | None:
    """The one answer to write out. Neither the gold nor the order of rows has a say."""
    return min(tied, key=lambda answer: digest(seed, item, answer)) if len(tied) > 1 else next(iter(tied), None)


def dawid_skene_tally(ballots: Ballots) -> Tally:
    """Each item's likeliest labels, as a tally with one vote for each."""
    cast = ballots.label != ABSTAINED
    if not cast.any():
        return tally(ballots)
    belief = dawid_skene.posteriors(ballots.item[cast], ballots.annotator[cast], ballots.label[cast], len(ballots.ids))
    item, label = np.nonzero(((belief >= belief.max(axis=0) - _SAME) & (belief > 0)).T)
    return Tally(ballots, item, label, np.ones(len(item), np.intp))
