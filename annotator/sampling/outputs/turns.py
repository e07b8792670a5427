"""The order in which one person sees a prompt's outputs, so that each system has each place about equally often."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.core.records import DrawnItem
from annotator.core.spec import Task
from annotator.core.text import digest


class _Showing(NamedTuple):
    """Outputs that are turned together: for each, the items that are about it alone, and its authors."""

    items: list[list[int]]
    authors: list[tuple[str, ...]]
    lot: bytes


def _showings(task: Task, run: Sequence[int], drawn: Mapping[int, DrawnItem]) -> list[_Showing]:
    order, one_by_one = task.criterion_values, len(task.outputs) == 1
    groups: dict[object, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number in sorted(run, key=lambda n: (drawn[n].item.rated, order.index(drawn[n].item.criterion), n)):
        item = drawn[number].item
        groups[one_by_one or item.text][item.rated, item.text].append(number)
    found = []
    for group in groups.values():
        firsts = [drawn[items[0]] for items in group.values()]
        authors = [own for each in firsts for own in zip(*each.origin.systems, strict=True)]
        authors = authors or [(str(place),) for place in range(1 if task.side_by_side else len(task.outputs))]
        # With the authors in it, nobody who holds only the items can work out the lot.
        found.append(_Showing(list(group.values()), authors, digest(firsts[0].item.id, authors)))
    return found


def arranged(
    task: Task, runs: Sequence[Sequence[int]], drawn: Mapping[int, DrawnItem], person: int | None
) -> tuple[list[list[int]], dict[int, int]]:
    """Each run in its order, and each item's turn. With no person none is turned, so notes can say "the first"."""
    by_run = [_showings(task, run, drawn) for run in runs]
    showings = sorted((each for own in by_run for each in own), key=lambda each: each.lot)
    turn_of = dict.fromkeys((each.lot for each in showings), 0) if person is None else _balanced(showings, person)
    ordered, turns = [], dict[int, int]()
    for own in by_run:
        run: list[int] = []
        for showing in sorted(own, key=lambda each: digest(each.lot, person)):
            turn = turn_of[showing.lot]
            items = [n for each in (*showing.items[turn:], *showing.items[:turn]) for n in each]
            turns |= dict.fromkeys(items, turn if len(task.outputs) > 1 else 0)
            run += items
        ordered.append(run)
    return ordered, turns


def _balanced(showings: Sequence[_Showing], person: int) -> dict[bytes, int]:
    """Each time, the turn that puts systems where they have been least. Colleagues break ties in other ways."""
    beside_these, anywhere, turns = Counter[object](), Counter[object](), {}
    for showing in showings:
        count, company = len(showing.authors), frozenset(name for own in showing.authors for name in own)
        places = {
            turn % count: [(name, (n - turn) % count, count) for n, own in enumerate(showing.authors) for name in own]
            for turn in range(person, person + count)
        }
        costs = {
            turn: (sum(beside_these[each, company] for each in own), sum(anywhere[each] for each in own))
            for turn, own in places.items()
        }
        turns[showing.lot] = best = min(costs, key=costs.__getitem__)
        beside_these.update((each, company) for each in places[best])
        anywhere.update(places[best])
    return turns
