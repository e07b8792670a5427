"""People's answers about systems' outputs, and what a ranking of the systems is made of."""

from collections.abc import Callable
from itertools import compress
from typing import Literal, NamedTuple, Self

from msgspec import Struct, structs

from annotator.core.languages import Wording
from annotator.core.records import Answer
from annotator.scoring import student
from annotator.scoring.arrays import Floats, Ints, Mask, distinct, np

MAX_SYSTEMS = 300
# The annotator of a tie between identical outputs.
NOBODY = -1
# Why a system lacks a figure, or why its figure may mislead.
Lack = Literal["unjudged", "unconnected", "unbeaten", "winless", "apart", "own_raters", "one_prompt"]


class Judgements(Struct, frozen=True, kw_only=True):
    """The arrays have an entry for each answer that is not an abstention.

    `shown` and `length` have a column for each output that it is about, in the order shown. `value` is a rating, or the
    first output's share of the win. `place` puts one person's answers in order. What is not known is NaN.
    """

    systems: list[str]
    shown: Ints
    value: Floats
    annotator: Ints
    item: Ints
    prompt: Ints
    criterion: Ints
    stratum: Ints
    length: Floats
    place: Floats

    def only(self, keep: Mask | Ints) -> Self:
        arrays = {name: each[keep] for name, each in structs.asdict(self).items() if name != "systems"}
        return structs.replace(self, **arrays)

    def of_systems(self, keep: Mask) -> Self:
        own = self.only(keep[self.shown[:, 0]])
        return structs.replace(own, systems=list(compress(self.systems, keep)), shown=(np.cumsum(keep) - 1)[own.shown])

    def prompts_of_each(self, weights: Floats) -> Floats:
        """Kish's effective number, for each system."""
        count, width = len(self.systems), int(self.prompt.max()) + 1
        keys, cell = distinct((self.shown * width + self.prompt[:, None]).ravel())
        sizes = np.bincount(cell, np.repeat(weights, self.shown.shape[1]))
        totals, squares = (np.bincount(keys // width, each, count) for each in (sizes, sizes**2))
        found: Floats = (totals**2 / np.maximum(squares, 1e-300)).round(9)
        return found


class Fit(Struct, frozen=True, kw_only=True):
    """An entry for each system, which is NaN where it has no such figure. `p` has one for each two.

    `plain` is the score with no allowance for opponents or raters. `one_sided` says that sides and systems cannot be
    told apart.
    """

    scores: Floats
    plain: Floats
    low: Floats
    high: Floats
    p: Floats
    strengths: Floats
    lacks: dict[int, Lack]
    one_sided: bool = False

    def among(self, own: Mask, plain: Floats, why: Lack) -> "Fit":
        """As the fit of more systems, of which the others have only a `plain` score, if that."""
        places = np.flatnonzero(own)

        def spread_out(values: Floats) -> Floats:
            return np.where(own, values[np.cumsum(own) - 1], np.nan)

        p = np.ones((len(own), len(own)))
        p[np.ix_(own, own)] = self.p
        lacks: dict[int, Lack] = {int(places[system]): lack for system, lack in self.lacks.items()}
        lacks |= {each: "unjudged" if np.isnan(plain[each]) else why for each in np.flatnonzero(~own).tolist()}
        figures = {name: spread_out(getattr(self, name)) for name in ("scores", "low", "high", "strengths")}
        return structs.replace(self, plain=plain, p=p, lacks=lacks, **figures)


class Ranker(NamedTuple):
    """How a kind's answers rank systems. One answer is about so many `outputs`."""

    outputs: int
    number: Callable[[Answer], float]
    fit: Callable[[Judgements, int], Fit]
    score: Literal["win rate", "mean rating"]
    sentence: Wording


class Uncertainty(NamedTuple):
    """Of the systems' scores, with prompts as the units. `grain` is the least by which one answer can move a score."""

    covariance: Floats
    prompts: Floats
    grain: Floats

    def margins(self) -> Floats:
        """Half of each 95% interval."""
        freedom = np.maximum(self.prompts - 1, 1)
        variance = np.diag(self.covariance) * (freedom + 1) / freedom + self.grain**2
        t = np.array(list(map(student.for_95_percent, freedom)))
        return np.where(self.prompts >= 2, t * np.sqrt(variance), np.nan)

    def p_values(self, scores: Floats) -> Floats:
        """For each two systems being equal. The grain keeps a few alike answers from passing for certainty."""
        first, second = np.triu_indices(len(scores), 1)
        own, prompts = np.diag(self.covariance), np.minimum(self.prompts[first], self.prompts[second])
        freedom, grain = np.maximum(prompts - 1, 1), np.maximum(self.grain[first], self.grain[second])
        seen = np.maximum(own[first] + own[second] - 2 * self.covariance[first, second], 0)
        gap = np.maximum(np.abs(scores[first] - scores[second]) - grain / 2, 0)
        t = gap / np.sqrt(seen * (freedom + 1) / freedom + grain**2)
        p = np.ones(self.covariance.shape)
        p[first, second] = p[second, first] = np.where(prompts >= 2, student.two_sided(t, freedom), 1.0)
        return p


def reach(steps: Mask) -> Mask:
    """Which can be reached from which, in any number of these steps."""
    found = steps | np.eye(len(steps), dtype=bool)
    while ((further := found.astype(float) @ found > 0) != found).any():
        found = further
    return found


def largest_group(together: Mask, answers: Floats) -> Mask:
    """Of groups with as many systems, the one with the most answers."""
    group: Mask = together[np.lexsort((-(together @ answers).round(6), -together.sum(axis=1)))[0]]
    return group
