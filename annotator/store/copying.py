"""The parts of a study that a packet carries: tasks, items and training golds.

Items are matched by id. A study that was restored from a backup may have given their numbers to others.
"""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from annotator.store.study_file import Store

_TASKS = "SELECT name, spec FROM tasks ORDER BY id"
_ITEMS = """SELECT items.id, key, passage, name, phase, shown,
                   CASE WHEN phase != 'validation' THEN (SELECT gold FROM golds WHERE item = items.id) END
            FROM items JOIN tasks ON tasks.id = +task WHERE items.id BETWEEN ? AND ? ORDER BY items.id"""


class _Item(NamedTuple):
    number: int
    key: str
    passage: int
    task: str
    phase: str
    shown: str
    gold: str | None


def _items(store: Store) -> Iterator[_Item]:
    return (_Item._make(row) for part in store.item_ranges() for row in store.rows(_ITEMS, *part))


def item_numbers(store: Store) -> dict[str, int]:
    return dict(store.rows("SELECT key, id FROM items"))


def copy_material(source: Store, target: Store) -> None:
    """What the target lacks. Validation golds and origins never reach its pages."""
    target.run_many(
        "INSERT INTO tasks (name, spec) SELECT ?1, ?2 WHERE ?1 NOT IN (SELECT name FROM tasks)", source.rows(_TASKS)
    )
    tasks, ours = dict(target.rows("SELECT name, id FROM tasks")), item_numbers(target)
    numbers: dict[int, int] = {}
    golds: list[tuple[int, str]] = []

    def lacking() -> Iterator[tuple[object, ...]]:
        for each in _items(source):
            is_new = each.key not in ours
            number = numbers[each.number] = ours.setdefault(each.key, len(ours) + 1)
            if is_new:
                yield number, each.key, tasks[each.task], each.phase, numbers.get(each.passage, number), each.shown
            if is_new and each.gold is not None:
                golds.append((number, each.gold))

    target.run_many("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", lacking())
    target.run_many("INSERT INTO golds VALUES (?, ?)", golds)
    target.follow_changes()


Fingerprints = dict[tuple[str, str], bytes]


def fingerprints(store: Store) -> Fingerprints:
    """Of each task and each item."""
    found = {("task", name): hashlib.sha256(spec.encode()).digest() for name, spec in store.rows(_TASKS)}
    return found | {("item", each.key): hashlib.sha256(repr(each[3:]).encode()).digest() for each in _items(store)}


def contradicts(store: Store, others: Fingerprints) -> bool:
    """Either file may have more than the other, as tasks and items can be added."""
    own = fingerprints(store)
    return any(others.get(name, each) != each for name, each in own.items())
