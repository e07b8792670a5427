"""Each annotator's list of items for a task and phase. A slot points to the answer that counts."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from annotator.core.outputs import turned
from annotator.core.records import Answer, Gold, Item, Phase, Response
from annotator.sampling import aids
from annotator.store.study_file import ROWS_AT_ONCE, Store

_OF_LIST = "slots.task = ? AND slots.phase = ? AND slots.annotator = ?"
_SLOT = """
    SELECT position, slots.item, passage, shown, answer, content, seconds, final, slots.turn
    FROM slots JOIN items ON items.id = slots.item LEFT JOIN answers ON answers.id = answer"""


class ListId(NamedTuple):
    task: int
    phase: Phase
    annotator: int


class Slot(NamedTuple):
    """The item and the response are as their owner sees them, after the `turn`."""

    position: int
    number: int  # the item's row in the store
    passage: int
    item: Item
    response: Response | None
    final: bool
    turn: int


class Standing(NamedTuple):
    """The answer that counts in a slot. With no answer, the revision and the id are None."""

    content: str | None
    revision: int | None
    uid: int | None
    final: bool
    turn: int = 0


def append(store: Store, owner: ListId, items: Iterable[int], turns: Mapping[int, int] = {}) -> None:
    rows = [(*owner, position, item, turns.get(item, 0)) for position, item in enumerate(items, size(store, owner))]
    store.run_many("INSERT INTO slots (task, phase, annotator, position, item, turn) VALUES (?, ?, ?, ?, ?, ?)", rows)


def add_missing(store: Store, wanted: Iterable[tuple[int, int, int]]) -> None:
    """Put each item at the end of the annotator's list with its turn, unless it is on it."""
    store.run_many(
        """INSERT OR IGNORE INTO slots (annotator, task, phase, position, item, turn)
           SELECT ?1, task, phase, (
               SELECT coalesce(max(position) + 1, 0) FROM slots
               WHERE slots.task = items.task AND slots.phase = items.phase AND annotator = ?1
           ), id, ?3 FROM items WHERE id = ?2""",
        wanted,
    )


def fix(store: Store, answers: Iterable[tuple[int, int, int]], *, overruling: bool) -> None:
    """Make each answer, given as annotator, item and id, final. What is final stays, unless it is overruled."""
    store.run_many(
        f"""UPDATE slots SET final = 1, answer = (SELECT id FROM answers WHERE (annotator, item, uid) = (?1, ?2, ?3))
            WHERE annotator = ?1 AND item = ?2 {"" if overruling else "AND NOT final"}""",
        answers,
    )


def fix_list(store: Store, owner: ListId) -> None:
    store.run(f"UPDATE slots SET final = 1 WHERE {_OF_LIST} AND NOT final", *owner)


def unfix_list(store: Store, owner: ListId) -> int:
    """The last answer to each item counts again, even one that was set aside. Returns how many answers changed."""
    before = standing(store, owner)
    store.run(
        f"""UPDATE slots SET final = 0, answer = (
                SELECT id FROM answers WHERE annotator = slots.annotator AND item = slots.item
                ORDER BY revision DESC, at DESC, uid DESC LIMIT 1
            ) WHERE {_OF_LIST} AND final""",
        *owner,
    )
    return sum(now.content != before[item].content for item, now in standing(store, owner).items())


def all_final(store: Store, owner: ListId) -> bool:
    return not store.value(f"SELECT 1 FROM slots WHERE {_OF_LIST} AND NOT final LIMIT 1", *owner)


def any_final(store: Store, owner: ListId) -> bool:
    return bool(store.value(f"SELECT 1 FROM slots WHERE {_OF_LIST} AND final LIMIT 1", *owner))


def answers_mark(store: Store, owner: ListId) -> int:
    """Changes whenever another answer comes to count."""
    return int(store.value(f"SELECT coalesce(sum(answer), 0) FROM slots WHERE {_OF_LIST}", *owner))


def position_ranges(store: Store, owner: ListId) -> Iterator[tuple[int, int]]:
    """The first and last position of each part of a long read. Writers get their turn between parts."""
    for first in range(0, size(store, owner), ROWS_AT_ONCE):
        store.give_way()
        yield first, first + ROWS_AT_ONCE - 1


def standing(store: Store, owner: ListId) -> dict[int, Standing]:
    """By item, in the list's order."""
    sql = f"""SELECT slots.item, content, revision, uid, final, slots.turn
              FROM slots LEFT JOIN answers ON answers.id = answer
              WHERE {_OF_LIST} AND position BETWEEN ? AND ? ORDER BY position"""
    parts = (store.rows(sql, *owner, *part) for part in position_ranges(store, owner))
    shared: dict[str | None, str | None] = {}  # one copy of each answer's text
    return {row[0]: Standing(shared.setdefault(row[1], row[1]), *row[2:]) for rows in parts for row in rows}


def position_of(store: Store, owner: ListId, item: str) -> int | None:
    sql = f"SELECT position FROM slots WHERE item = (SELECT id FROM items WHERE key = ?) AND {_OF_LIST}"
    position: int | None = store.value(sql, item, *owner)
    return position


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
    return [_slot(store, owner, row) for row in rows]


def on_passage(store: Store, owner: ListId, passage: int) -> list[Slot]:
    numbers = "SELECT id FROM items WHERE task = ? AND phase = ? AND passage = ?"
    rows = store.rows(
        f"{_SLOT} WHERE slots.item IN ({numbers}) AND slots.annotator = ?", *owner[:2], passage, owner.annotator
    )
    return [_slot(store, owner, row) for row in rows]


def _task_name(store: Store, task: int) -> str:
    return next(name for name, number in store.task_ids.items() if number == task)


def _slot(store: Store, owner: ListId, row: tuple[Any, ...]) -> Slot:
    position, number, passage, shown, answer, content, seconds, final, turn = row
    kind = store.kinds[_task_name(store, owner.task)]
    value, item = store.answer(kind.task.name, content), turned(kind.task, store.decode(shown, Item), turn)
    response = None if answer is None else Response(None if value is None else kind.answer.turned(value, turn), seconds)
    return Slot(position, number, passage, item, response, final=bool(final), turn=turn)


def training_golds(store: Store, task: str, phase: Phase = "training") -> dict[int, Gold]:
    """The only golds that an annotator's process ever reads."""
    sql = "SELECT id, gold FROM items JOIN golds ON item = id WHERE task = ? AND phase = ? AND phase != 'validation'"
    shape = store.gold_shape(task)
    return {number: store.decode(gold, shape) for number, gold in store.rows(sql, store.task_ids[task], phase)}


def training_answers(store: Store, task: str, annotator: int, phase: Phase = "training") -> dict[int, Answer | None]:
    sql = f"SELECT slots.item, content FROM slots JOIN answers ON answers.id = answer WHERE {_OF_LIST}"
    rows = store.rows(sql, store.task_ids[task], phase, annotator)
    return {number: store.answer(task, content) for number, content in rows}


def shown_items(store: Store, task: int) -> dict[int, Item]:
    """Every item of a task, by number, with no gold."""
    sql = "SELECT id, shown FROM items WHERE +task = ? AND id BETWEEN ? AND ?"
    rows = (row for part in store.item_ranges() for row in store.rows(sql, task, *part))
    return {number: store.decode(shown, Item) for number, shown in rows}


def asked_characters(store: Store) -> set[str]:
    """Those whose reading some task asks for."""
    asking = (store.task_ids[name] for name, task in store.tasks.items() if aids.tests_reading(task))
    return aids.asked_characters(item for task in asking for item in shown_items(store, task).values())


def item_ids(store: Store) -> list[str]:
    """In the order of their numbers, which run from 1."""
    return [key for (key,) in store.rows("SELECT key FROM items ORDER BY id")]


def shown_item(store: Store, annotator: int, task: int, item: str) -> tuple[Phase, Item] | None:
    """An item on one of the annotator's lists for a task, by its id."""
    sql = """SELECT items.phase, shown, turn FROM items JOIN slots ON item = id
             WHERE key = ? AND annotator = ? AND items.task = ?"""
    for phase, shown, turn in store.rows(sql, item, annotator, task):
        return phase, turned(store.tasks[_task_name(store, task)], store.decode(shown, Item), turn)
    return None


def answered_in_app(store: Store, owner: ListId) -> bool:
    sql = f"SELECT 1 FROM slots JOIN answers ON answers.id = answer WHERE {_OF_LIST} AND source = 'app' LIMIT 1"
    return bool(store.value(sql, *owner))


def any_answered(store: Store, task: str) -> bool:
    sql = "SELECT 1 FROM slots WHERE task = ? AND phase = 'validation' AND answer NOT NULL LIMIT 1"
    return bool(store.value(sql, store.task_ids[task]))
