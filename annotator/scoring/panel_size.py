"""The panel's expected score with 1, 2, 3... of the people who answered."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations

from annotator.core.records import Answer, Gold
from annotator.scoring.ballots import Ballots

_LARGEST = 9
_MOST_SUBSETS = 252
_ABSTAINED = -1

# Each different answer to an item, with its votes.
Pattern = tuple[tuple[Answer, int], ...]


def expected_scores(
    ballots: Ballots,
    patterns: Sequence[Pattern],
    golds: Sequence[Gold],
    choose: Callable[[Mapping[Answer, int]], Sequence[Answer]],
    score: Callable[[Answer, Gold], float],
    seed: int,
) -> list[float]:
    """Up to the fewest responses that any item has, so that every size is scored on the same items."""

    def expected(pattern: Pattern, gold: Gold, responses: int, size: int) -> float:
        panels, total = _panels([votes for _, votes in pattern], responses, size, seed), 0.0
        for panel, times in panels.items():
            if counts := Counter(pattern[index][0] for index in panel if index != _ABSTAINED):
                winners = choose(counts)
                total += times * sum(score(answer, gold) for answer in winners) / len(winners)
        return total / panels.total()

    cases = Counter(zip(patterns, golds, ballots.responses.tolist(), ballots.items.weights.tolist(), strict=True))
    return [
        math.fsum(
            count * weight * expected(pattern, gold, responses, size)
            for (pattern, gold, responses, weight), count in cases.items()
        )
        / len(patterns)
        for size in range(1, min(int(ballots.responses.min()), _LARGEST) + 1)
    ]


def _panels(votes: list[int], responses: int, size: int, seed: int) -> Counter[tuple[int, ...]]:
    """The smaller panels of one item's respondents, each as the indexes of its members' answers."""
    people = [index for index, count in enumerate(votes) for _ in range(count)]
    people += [_ABSTAINED] * (responses - len(people))
    subsets: Iterable[Sequence[int]] = combinations(people, size)
    if math.comb(responses, size) > _MOST_SUBSETS:
        dice = random.Random(f"{seed}{people}")
        subsets = (dice.sample(people, size) for _ in range(_MOST_SUBSETS))
    return Counter(tuple(sorted(subset)) for subset in subsets)
