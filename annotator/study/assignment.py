"""Filling annotators' lists: at the start, for a latecomer, and when someone drops out."""

from collections import defaultdict

from annotator.core.records import PHASES, DrawnItem, Phase
from annotator.core.spec import Task
from annotator.labelling.progress import list_id
from annotator.sampling.outputs.turns import arranged
from annotator.sampling.shares import own_order, share_out
from annotator.store import golds, panel, passing, slots
from annotator.store.panel import Member
from annotator.store.study_file import Store


def assign(store: Store, newcomers: list[Member], *, topping_up: bool = False) -> None:
    """Give newcomers their items, and see that each shared-out item still has enough people.

    With `topping_up`, the rest of the panel also get the items that were added since they got theirs.
    """
    seed, per_item = golds.provenance(store).seed, store.setup.per_item
    receiving = [each for each in panel.members(store) if each.active] if topping_up else newcomers
    for task in store.tasks.values():
        for phase in PHASES:
            sharing = per_item if phase == "validation" else None
            if not (receiving or sharing):
                continue
            shares: dict[Member, list[list[int]]] = defaultdict(list)
            for takers, runs in _by_takers(store, task, phase).items():
                given = dict.fromkeys((member for member in receiving if member.id in takers), runs)
                if sharing:
                    joining = [member for member in newcomers if member.id in takers]
                    given = _shares(store, task, runs, sharing, takers, joining, shares, f"{seed}/{task.name}")
                for member, own in given.items():
                    shares[member] += own
            drawn = golds.drawn_items(store, task.name, phase) if task.outputs else {}
            checks = _by_passage({number: each for number, each in drawn.items() if each.origin.check})
            for member, own in shares.items():
                owner, turns = list_id(store, task.name, phase, member), dict[int, int]()
                if member in receiving:
                    own += checks
                if held := {item for item, _ in slots.items_of(store, owner)}:
                    own = [left for run in own if (left := [item for item in run if item not in held])]
                if task.outputs:
                    own, turns = arranged(task, own, drawn, member.id if phase == "validation" else None)
                slots.append(store, owner, own_order(own, f"{seed}/{task.name}/{phase}/{member.name}"), turns)


def _by_takers(store: Store, task: Task, phase: Phase) -> dict[frozenset[int], list[list[int]]]:
    """The runs, by the ids of those who may be given them. Everyone trains on the same items."""
    runs, members = _runs(store, task, phase), panel.members(store)
    if phase != "validation" or not task.data.stratify or not any(member.subjects for member in members):
        return {frozenset(member.id for member in members): runs}
    drawn, found = golds.drawn_items(store, task.name, phase), defaultdict(list)
    for run in runs:
        found[frozenset(each.id for each in members if any(each.takes(drawn[item]) for item in run))].append(run)
    return found


def _runs(store: Store, task: Task, phase: Phase) -> list[list[int]]:
    """Items that are to be done in a row. Blanks come in reading order. Checks are apart, as everyone gets them."""
    if not task.together:
        return [[number] for number in golds.item_numbers(store, task.name, phase)]
    return _by_passage(
        {n: each for n, each in golds.drawn_items(store, task.name, phase).items() if not each.origin.check}
    )


def _by_passage(drawn: dict[int, DrawnItem]) -> list[list[int]]:
    by_passage: dict[int, list[int]] = defaultdict(list)
    for number, each in drawn.items():
        by_passage[each.passage].append(number)

    def blanks(number: int) -> list[int]:
        return [each.start for each in drawn[number].item.blanks if each.current]

    return [sorted(run, key=blanks) for run in by_passage.values()]


def _shares(
    store: Store,
    task: Task,
    runs: list[list[int]],
    per_item: int,
    takers: frozenset[int],
    newcomers: list[Member],
    so_far: dict[Member, list[list[int]]],
    seed: str,
) -> dict[Member, list[list[int]]]:
    """`so_far` has what is about to be added to people's lists already."""
    holders: dict[int, set[Member]] = defaultdict(set)
    loads: dict[Member, int] = {}
    waiting: set[int] = set()
    for member in passing.members(store, task.name):
        own = slots.items_of(store, list_id(store, task.name, "validation", member))
        if member.active and member.id in takers:
            loads[member] = len(own) + sum(map(len, so_far.get(member, ())))
        for item, answered in own:
            if member.active or (answered and not member.excluded):
                holders[item].add(member)
            if member.active and not answered:
                waiting.add(item)
    shares = share_out(runs, holders, loads, per_item, seed)
    # A latecomer whom nothing is left for takes a share of what others have yet to reach.
    fair = -(-len(runs) * per_item // max(len(loads), 1))
    for member in newcomers:
        if holders and not shares[member]:
            shares[member] = [run for run in runs if waiting.intersection(run)][-fair:]
    return shares
