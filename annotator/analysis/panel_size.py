"""The vote's expected score with 1, 2, 3... of the people who answered."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from annotator.analysis.vote import Tally, closest
from annotator.kinds import Kind

_LARGEST = 9
_MOST_SUBSETS = 252

# Each different answer to an item as (votes, score, text), and the number of abstentions.
_Pattern = tuple[tuple[tuple[int, float, str], ...], int]


def by_panel_size(votes: Tally, seed: int) -> list[float]:
    """Up to the fewest responses that any item has, so that every size is scored on the same items."""
    ballots, kind = votes.ballots, votes.ballots.kind
    responses = ballots.responses()
    texts = [""] * len(votes.label) if kind.categorical else votes.answers(range(len(votes.label)))
    entries = list(zip(votes.count.tolist(), votes.scores[kind.metric].tolist(), texts, strict=True))
    starts = votes.starts.tolist()
    abstentions = (responses - votes.per_item(votes.count)).astype(np.intp).tolist()
    patterns: Counter[_Pattern] = Counter(
        (tuple(sorted(entries[start:stop])), absent)
        for start, stop, absent in zip(starts, starts[1:], abstentions, strict=False)
    )
    return [
        100 * math.fsum(count * _expected(kind, each, size, seed) for each, count in patterns.items()) / len(responses)
        for size in range(1, min(int(responses.min()), _LARGEST) + 1)
    ]


def _expected(kind: Kind, pattern: _Pattern, size: int, seed: int) -> float:
    answers, abstentions = pattern
    people = [index for index, (count, _, _) in enumerate(answers) for _ in range(count)] + [-1] * abstentions
    subsets: Iterable[Sequence[int]] = combinations(people, size)
    if math.comb(len(people), size) > _MOST_SUBSETS:
        dice = random.Random(f"{seed}{pattern}")
        subsets = (dice.sample(people, size) for _ in range(_MOST_SUBSETS))
    panels = Counter(tuple(sorted(subset)) for subset in subsets)
    total = 0.0
    for panel, times in panels.items():
        counts = Counter(index for index in panel if index >= 0)
        most = max(counts.values(), default=0)
        winners = [index for index, count in counts.items() if count == most]
        if most == 1 and len(winners) > 2 and not kind.categorical:
            nearest = closest(kind, [answers[index][2] for index in winners])
            winners = [index for index, wins in zip(winners, nearest, strict=True) if wins]
        total += times * sum(answers[index][1] for index in winners) / max(len(winners), 1)
    return total / panels.total()
