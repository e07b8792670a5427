"""Each annotator's list of items for a task and phase. A slot points to the answer that counts."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from annotator.records import Gold, Item, Phase, Response
from annotator.store.connection import Store

_OF_LIST = "slots.task = ? AND slots.phase = ? AND slots.annotator = ?"
_SLOT = """
    SELECT position, slots.item, passage, shown, answer, value, seconds, span
    FROM slots JOIN items ON items.id = slots.item LEFT JOIN answers ON answers.id = answer"""


class ListId(NamedTuple):
    task: int
    phase: Phase
    annotator: int


class Slot(NamedTuple):
    position: int
    number: int  # the item's row in the store
    passage: int
    item: Item
    response: Response | None


def append(store: Store, owner: ListId, items: Iterable[int]) -> None:
    """Lists only grow, so a packet's list is always a prefix of the study's."""
    rows = [(*owner, position, item) for position, item in enumerate(items, size(store, owner))]
    store.run_many("INSERT INTO slots (task, phase, annotator, position, item) VALUES (?, ?, ?, ?, ?)", rows)


def size(store: Store, owner: ListId) -> int:
    return int(store.value(f"SELECT coalesce(max(position) + 1, 0) FROM slots WHERE {_OF_LIST}", *owner))


def unanswered(store: Store, owner: ListId) -> int:
    sql = f"SELECT count(*) FROM slots INDEXED BY open_slots WHERE {_OF_LIST} AND answer IS NULL"
    return int(store.value(sql, *owner))


def next_open(store: Store, owner: ListId, start: int = 0) -> int | None:
    """The first unanswered position from `start` on, or else the first of all."""
    sql = f"SELECT min(position) FROM slots INDEXED BY open_slots WHERE {_OF_LIST} AND answer IS NULL AND position >= ?"
    position: int | None = store.value(sql, *owner, start)
    return next_open(store, owner) if position is None and start else position


def items_of(store: Store, owner: ListId) -> list[tuple[int, bool]]:
    """Each item's number in order, and whether it is answered."""
    return store.rows(f"SELECT item, answer IS NOT NULL FROM slots WHERE {_OF_LIST} ORDER BY position", *owner)


def between(store: Store, owner: ListId, start: int, stop: int) -> list[Slot]:
    rows = store.rows(
        f"{_SLOT} WHERE {_OF_LIST} AND position >= ? AND position < ? ORDER BY position", *owner, start, stop
    )
    return [_slot(store, row) for row in rows]


def assigned(store: Store, annotator: int, item: int) -> tuple[int, Phase, Item]:
    """An item's task, phase and content. Raises LookupError if it is not on the annotator's lists."""
    sql = "SELECT slots.task, slots.phase, shown FROM slots JOIN items ON id = item WHERE annotator = ? AND item = ?"
    task, phase, shown = store.rows(sql, annotator, item)[0]
    return task, phase, store.decode(shown, Item)


def on_passage(store: Store, owner: ListId, passage: int) -> list[Slot]:
    numbers = "SELECT id FROM items WHERE task = ? AND phase = ? AND passage = ?"
    rows = store.rows(
        f"{_SLOT} WHERE slots.item IN ({numbers}) AND slots.annotator = ?", *owner[:2], passage, owner.annotator
    )
    return [_slot(store, row) for row in rows]


def _slot(store: Store, row: tuple[Any, ...]) -> Slot:
    position, number, passage, shown, answer, value, seconds, span = row
    response = None
    if answer is not None:
        response = Response(value, seconds, store.decode(span, tuple[int, int]) if span else None)
    return Slot(position, number, passage, store.decode(shown, Item), response)


def training_golds(store: Store, task: int) -> dict[int, Gold]:
    """The only golds that an annotator's process ever reads."""
    rows = store.rows("SELECT id, gold FROM items JOIN golds ON item = id WHERE task = ? AND phase = 'training'", task)
    return {number: store.decode(gold, tuple[str, ...]) for number, gold in rows}


def training_answers(store: Store, owner: ListId) -> dict[int, str | None]:
    sql = f"SELECT slots.item, value FROM slots JOIN answers ON answers.id = answer WHERE {_OF_LIST}"
    return dict(store.rows(sql, owner.task, "training", owner.annotator))
