"""The parts of a study that a packet carries unchanged."""

import hashlib

from annotator.store.connection import Store

_TASKS = "SELECT id, name, spec FROM tasks ORDER BY id"
_ITEMS = "SELECT id, key, task, phase, passage, shown FROM items ORDER BY id"
_TRAINING_GOLDS = "SELECT item, gold FROM golds JOIN items ON id = item WHERE phase = 'training' ORDER BY item"


def copy_material(source: Store, target: Store) -> None:
    """Tasks, items and training golds. Validation golds and origins never reach the target's pages."""
    target.run_many("INSERT INTO tasks VALUES (?, ?, ?)", source.rows(_TASKS))
    target.run_many("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", source.rows(_ITEMS))
    target.run_many("INSERT INTO golds VALUES (?, ?)", source.rows(_TRAINING_GOLDS))


def check_schema(packet: Store, study: Store) -> None:
    """A view in the place of a table could give other rows each time it is read, or never end."""
    sql = "SELECT type, name FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY name"
    if not set(study.rows(sql)) >= set(packet.rows(sql)):
        raise packet.damaged()


def material_digest(store: Store) -> str:
    hashed = hashlib.sha256()
    for sql in (_TASKS, _ITEMS, _TRAINING_GOLDS):
        for row in store.rows(sql):
            hashed.update(repr(row).encode())
    return hashed.hexdigest()
