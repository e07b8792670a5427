"""What only the coordinator may read: items with their golds, and everyone's answers."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.records import Decision, DrawnItem, Item, Origin, Phase, Provenance
from annotator.core.spec import Task
from annotator.store import batches, events, slots
from annotator.store.answers import Source
from annotator.store.study_file import Store, encode, encode_answer


class Ways(NamedTuple):
    """How many of some of one person's answers came by each other way, and had each aid."""

    annotator: int
    imported: int
    from_workbooks: int
    aids: list[str]


class CountedAnswers(NamedTuple):
    """The answers that count, a list for each column."""

    items: list[int]
    annotators: list[int]
    contents: list[str | None]
    seconds: list[float | None]
    ways: list[Ways]


def require_study(store: Store) -> Store:
    if store.setup.owner is not None:
        raise UserError(
            f"{store.path} is {store.setup.owner}'s packet, not the study.",
            f"Open it with `annotate label --study {store.path}`, or merge it into the study.",
        )
    return store


def provenance(store: Store) -> Provenance:
    return require_study(store).meta("provenance", Provenance)


def recipe_key(task: str) -> str:
    """Under which `meta` has how a task's rows are read. A release and a study of format 1 have none."""
    return f"recipe of {task}"


def add_task(store: Store, task: Task, drawn: list[DrawnItem]) -> None:
    store.run("INSERT INTO tasks (name, spec) VALUES (?, ?)", task.name, encode(task))
    add_items(store, task.name, drawn)


def add_items(store: Store, task: str, drawn: list[DrawnItem], stored_passages: Iterable[int] = ()) -> None:
    task_id = store.value("SELECT id FROM tasks WHERE name = ?", task)
    first = store.value("SELECT count(*) + 1 FROM items")
    # In the order of their ids, which are hashes: a row's number then says nothing about its gold.
    numbered = list(enumerate(sorted(drawn, key=lambda each: each.item.id), first))
    passages = {each: each for each in stored_passages}
    store.run_many(
        "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)",
        (
            (n, each.item.id, task_id, each.phase, passages.setdefault(each.passage, n), encode(each.item))
            for n, each in numbered
        ),
    )
    store.run_many("INSERT INTO golds VALUES (?, ?)", ((n, encode(each.gold)) for n, each in numbered))
    store.run_many("INSERT INTO origins VALUES (?, ?)", ((n, encode(each.origin)) for n, each in numbered))
    store.follow_changes()


def drawn_items(store: Store, task: str, phase: Phase) -> dict[int, DrawnItem]:
    sql = """SELECT id, shown, passage, gold, origin FROM items JOIN golds ON golds.item = id
             JOIN origins ON origins.item = id WHERE +task = ? AND phase = ? AND id BETWEEN ? AND ? ORDER BY id"""
    task_id = require_study(store).task_ids[task]
    rows = (row for part in store.item_ranges() for row in store.rows(sql, task_id, phase, *part))
    gold_type = store.gold_shape(task)
    return {
        number: DrawnItem(
            store.decode(shown, Item), phase, passage, store.decode(gold, gold_type), store.decode(origin, Origin)
        )
        for number, shown, passage, gold, origin in rows
    }


def tags(store: Store, task: str) -> dict[int, dict[str, str]]:
    """Of each item that has any."""
    sql = """SELECT id, origin FROM items JOIN origins ON item = id
             WHERE +task = ? AND id BETWEEN ? AND ? AND json_extract(origin, '$.tags') != '{}'"""
    rows = (row for part in store.item_ranges() for row in store.rows(sql, require_study(store).task_ids[task], *part))
    return {number: store.decode(origin, Origin).tags for number, origin in rows}


def checks(store: Store, task: str) -> set[int]:
    """The numbers of its attention checks."""
    sql = "SELECT id FROM items JOIN origins ON item = id WHERE task = ? AND json_extract(origin, '$.check')"
    return {number for (number,) in store.rows(sql, store.task_ids[task])} if store.tasks[task].outputs else set()


def item_numbers(store: Store, task: str, phase: Phase) -> list[int]:
    sql = "SELECT id FROM items WHERE task = ? AND phase = ? ORDER BY id"
    return [number for (number,) in store.rows(sql, store.task_ids[task], phase)]


def counted_answers(store: Store, task: str, phase: Phase) -> CountedAnswers:
    # Whole columns as JSON arrays are several times quicker to fetch than a row for each answer.
    sql = """SELECT json_group_array(slots.item), json_group_array(slots.annotator),
                    json_group_array(content), json_group_array(seconds), slots.annotator,
                    total(source = 'imported'), total(source = 'workbook'), group_concat(nullif(aids, ''))
             FROM slots JOIN answers ON answers.id = answer
             WHERE task = ? AND phase = ? AND slots.annotator = ? AND position BETWEEN ? AND ?"""

    def read() -> list[Any]:
        lists = (slots.ListId(store.task_ids[task], phase, n) for (n,) in store.rows("SELECT id FROM annotators"))
        return [store.rows(sql, *own, *part)[0] for own in lists for part in slots.position_ranges(store, own)]

    parts = batches.between_batches(store, read)
    items, annotators, contents, seconds = (
        list(chain.from_iterable(store.decode(part[column], list) for part in parts)) for column in range(4)
    )
    ways = [
        Ways(annotator, int(imported), int(filled), aids.split(",") if aids else [])
        for *_, annotator, imported, filled, aids in parts
    ]
    return CountedAnswers(items, annotators, contents, seconds, ways)


def showings(store: Store, task: str) -> dict[tuple[int, int], tuple[int | None, int]]:
    """By annotator and item, each validation answer's position and turn. An import has no position."""
    sql = """SELECT slots.item, CASE WHEN source != 'imported' THEN position END, answers.turn
             FROM slots JOIN answers ON answers.id = answer
             WHERE task = ? AND phase = 'validation' AND slots.annotator = ?"""
    return {
        (person, item): (position, turn)
        for (person,) in store.rows("SELECT id FROM annotators")
        for item, position, turn in store.rows(sql, store.task_ids[task], person)
    }


def ways_of_answering(store: Store, task: str, phase: Phase) -> list[tuple[int, Source, int, int]]:
    """For each annotator and each source, how many of the answers that count came that way, and how many had aids."""
    sql = """SELECT slots.annotator, source, count(*), sum(aids != '') FROM slots JOIN answers ON answers.id = answer
             WHERE task = ? AND phase = ? AND slots.annotator = ? GROUP BY source"""
    people = store.rows("SELECT id FROM annotators")
    return [row for (person,) in people for row in store.rows(sql, store.task_ids[task], phase, person)]


def decisions(store: Store, task: str) -> dict[str, Decision]:
    """The rulings in review, by item id."""
    found = {each.key: store.decode(each.value, Decision) for each in events.standing(store, "decision", task=task)}
    return {
        item: structs.replace(each, value=store.answer(task, encode_answer(each.value))) for item, each in found.items()
    }
