"""Validation answers that were collected elsewhere."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from annotator.errors import UserError
from annotator.formats.columns import Columns, read_columns
from annotator.formats.sources import Source
from annotator.kinds import kind_of
from annotator.records import Response
from annotator.store import answers, events, golds, panel, slots
from annotator.store.connection import Store, now
from annotator.text import cell_text, counted, digest, fold, shortened

# By list, then by item: the answer and its seconds.
_Given = dict[slots.ListId, dict[int, tuple[str | None, float | None]]]


@dataclass
class Imported:
    """`outcomes` counts rows by what became of them."""

    added: int
    outcomes: Counter[str]


def import_answers(store: Store, source: Source) -> Imported:
    """All rows are checked before any is stored."""
    golds.require_study(store)
    table = read_columns(source, ["task", "item", "annotator", "answer"], ["phase", "seconds"])
    outcomes: Counter[str] = Counter()
    given = _checked(store, table, outcomes)
    # The content, not the bytes: the same table saved again is the same import.
    fingerprint = digest(*(digest(owner, sorted(own.items())).hex() for owner, own in sorted(given.items()))).hex()
    with store.writing():
        if events.current(store, "imported", key=fingerprint):
            return Imported(0, Counter({"imported before": len(table.lines)}))
        added = sum(answers.add(store, _new(store, owner, own, outcomes)) for owner, own in given.items())
        events.record(store, "imported", source.file_name, key=fingerprint)
        events.log(store, f"Imported {counted(added, 'answer')} from {source.file_name}.")
    return Imported(added, +outcomes)


def _checked(store: Store, table: Columns, outcomes: Counter[str]) -> _Given:
    @cache
    def items_of(task: str) -> dict[str, tuple[int, tuple[str, ...]]]:
        drawn = golds.drawn_items(store, task, "validation")
        return {fold(each.item.id): (number, tuple(each.item.options)) for number, each in drawn.items()}

    @cache
    def list_of(task: object, annotator: object) -> tuple[str, slots.ListId]:
        name = store.task(cell_text(task)).name
        return name, slots.ListId(store.task_ids[name], "validation", panel.member(store, cell_text(annotator)).id)

    @cache
    def value_of(task: str, typed: object, options: tuple[str, ...]) -> str | None:
        return kinds[task].check(typed, options) if cell_text(typed) else None

    kinds = {name: kind_of(task) for name, task in store.tasks.items()}
    given: _Given = defaultdict(dict)
    rows = zip(
        table.values("task"),
        table.values("item", fold),
        table.values("annotator"),
        table.values("answer"),
        table.values("phase", fold),
        table.values("seconds", _seconds),
        strict=False,
    )
    for row, (task, item, annotator, typed, phase, seconds) in enumerate(rows):
        if phase == "training":
            outcomes["of the training phase, which is never imported"] += 1
            continue
        try:
            name, owner = list_of(task, annotator)
            if item not in items_of(name):
                raise UserError(
                    f"'{shortened(item)}' is not a validation item of {name}.",
                    "Use the ids that `annotate export --format items` gives.",
                )
            number, options = items_of(name)[item]
            value = value_of(name, typed, options)
        except UserError as error:
            raise error.at(table.place(row)) from None
        if number in given[owner]:
            outcomes["repeating an item, of which the lower counts"] += 1
        if value is not None or number not in given[owner]:
            given[owner][number] = value, seconds
    return given


def _seconds(cell: object) -> float | None:
    try:
        seconds = float(cell_text(cell).replace(",", "."))
    except ValueError:
        return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None


def _new(
    store: Store, owner: slots.ListId, own: dict[int, tuple[str | None, float | None]], outcomes: Counter[str]
) -> list[answers.Answer]:
    current = answers.current(store, owner.task, owner.annotator)
    slots.append(store, owner, [item for item in own if item not in current])
    at = now()
    new = []
    for item, (value, seconds) in sorted(own.items()):
        revision, earlier = current.get(item, (0, None))
        if revision and value == earlier:
            outcomes["already in the study"] += 1
        elif revision and value is None:
            outcomes["empty, where the earlier answer is kept"] += 1
        else:
            outcomes["replacing an earlier answer"] += bool(revision)
            outcomes["empty, stored as abstaining"] += value is None
            new.append(answers.sealed(owner.annotator, item, revision + 1, Response(value, seconds), "imported", at))
    return new
