"""The parts of a study that a packet carries unchanged."""

import hashlib
from collections.abc import Iterator
from typing import Any

from annotator.store.study_file import Store

_TASKS = "SELECT id, name, spec FROM tasks ORDER BY id"
_ITEMS = "SELECT id, key, task, phase, passage, shown FROM items WHERE id BETWEEN ? AND ? ORDER BY id"
_TRAINING_GOLDS = "SELECT item, gold FROM golds JOIN items ON id = item WHERE phase = 'training' ORDER BY item"


def _items(store: Store) -> Iterator[Any]:
    return (row for part in store.item_ranges() for row in store.rows(_ITEMS, *part))


def copy_material(source: Store, target: Store) -> None:
    """Tasks, items and training golds. Validation golds and origins never reach the target's pages."""
    target.run_many("INSERT INTO tasks VALUES (?, ?, ?)", source.rows(_TASKS))
    target.run_many("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", _items(source))
    target.run_many("INSERT INTO golds VALUES (?, ?)", source.rows(_TRAINING_GOLDS))


def material_digest(store: Store) -> str:
    hashed = hashlib.sha256()
    for rows in (store.rows(_TASKS), _items(store), store.rows(_TRAINING_GOLDS)):
        for row in rows:
            hashed.update(repr(row).encode())
    return hashed.hexdigest()
