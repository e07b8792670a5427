"""Who gets which item, and in what order."""

import heapq
import random
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

_Person = TypeVar("_Person", bound=Hashable)


def own_order(runs: Sequence[Sequence[int]], seed: str) -> list[int]:
    """Shuffle runs of items that belong together. `random()` is the same in every Python; `shuffle` need not be."""
    dice = random.Random(seed)
    return [item for run in sorted(runs, key=lambda _: dice.random()) for item in run]


def share_out(
    runs: Sequence[Sequence[int]],
    holders: Mapping[int, set[_Person]],
    loads: Mapping[_Person, int],
    each: int,
    seed: str,
) -> dict[_Person, list[list[int]]]:
    """Give every item `each` holders, always choosing those who have the least. Chance breaks ties, to mix pairs."""
    dice = random.Random(seed)
    people = list(loads)
    queue = [(loads[person], dice.random(), index) for index, person in enumerate(people)]
    heapq.heapify(queue)
    shares: dict[_Person, list[list[int]]] = {person: [] for person in people}
    for run in runs:
        held = {item: set(holders.get(item, ())) for item in run}
        asked = []
        while queue and any(len(those) < each for those in held.values()):
            load, _, index = heapq.heappop(queue)
            person = people[index]
            taken = [item for item, those in held.items() if len(those) < each and person not in those]
            for item in taken:
                held[item].add(person)
            if taken:
                shares[person].append(taken)
            asked.append((load + len(taken), dice.random(), index))
        for entry in asked:
            heapq.heappush(queue, entry)
    return shares
