"""Krippendorff's alpha and Fleiss' kappa for any distance, and pairwise F1."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple

from annotator.core.records import Answer
from annotator.scoring import intervals
from annotator.scoring.arrays import np
from annotator.scoring.ballots import Ballots
from annotator.scoring.distances import Distance, Undefined


class Agreement(NamedTuple):
    alpha: float
    alpha_interval: tuple[float, float]
    fleiss_kappa: float


def agreement(ballots: Ballots, distance: Distance) -> Agreement:
    items, tally, apart = ballots.items, ballots.tally, distance.to_colleagues(ballots)
    pairable = items.sums(tally.item, tally.votes)[tally.item] >= 2
    item, answer, votes, apart = tally.item[pairable], tally.answer[pairable], tally.votes[pairable], apart[pairable]
    if not len(item):
        raise Undefined("no item has answers from two people")

    size = items.sums(item, votes)
    total, used = float(size.sum()), size > 0
    disagreeing = items.sums(item, votes * apart) / np.maximum(size - 1, 1)
    shares = np.bincount(answer, votes, len(ballots.answers)) / total
    far = distance.to_everyone(ballots.answers, shares)
    by_chance = float(shares @ far)
    if by_chance <= 1e-12:
        raise Undefined("only one label was used")
    observed = float(disagreeing.sum()) / total
    expected = by_chance * total / (total - 1)

    # Each item's pull on observed / expected disagreement, in units of the first.
    pull_on_chance = 2 * items.sums(item, votes * (far[answer] - by_chance))
    residuals = disagreeing - observed * size - observed / by_chance * pull_on_chance
    per_vote = disagreeing[used] / size[used]
    by_passage, sizes = intervals.passage_sums(residuals[used], items.passages[used])
    sums, _ = intervals.passage_sums(per_vote, items.passages[used])
    effective = intervals.effective_items(observed, intervals.variance_of_mean(by_passage, total), sums, sizes)
    low, high = intervals.wilson(observed, effective)

    # Fleiss weighs items equally, which is his formula when all have as many answers.
    item_shares = np.bincount(answer, votes / size[item], len(ballots.answers)) / np.count_nonzero(used)
    kappa = 1 - float(per_vote.mean()) / float(item_shares @ distance.to_everyone(ballots.answers, item_shares))
    return Agreement(1 - observed / expected, (max(1 - high / expected, -1.0), 1 - low / expected), kappa)


def alpha_by(distance: Distance) -> Callable[[Ballots], float]:
    return lambda ballots: agreement(ballots, distance).alpha


def pairwise_f1(things: Callable[[Answer], Collection[Hashable]], ballots: Ballots) -> float:
    """Micro-F1 over every two people's answers to every item."""
    shared = marked = 0
    for counts in ballots.counts():
        others = sum(counts.values()) - 1
        by_thing = Counter(thing for answer, votes in counts.items() for thing in list(things(answer)) * votes)
        shared += sum(votes * (votes - 1) for votes in by_thing.values())
        marked += others * by_thing.total()
    if not marked:
        raise Undefined("nothing was marked on an item that two people answered")
    return shared / marked
