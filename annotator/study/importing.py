"""Validation answers that were collected elsewhere."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from annotator.errors import UserError
from annotator.formats.columns import Columns, Empty, empty_means, read_columns
from annotator.formats.sources import Source
from annotator.kinds import kind_of
from annotator.records import Response
from annotator.store import answers, events, golds, panel, slots
from annotator.store.connection import Store, encode, now
from annotator.text import cell_text, counted, digest, fold, shortened

# By item: the answer and its seconds.
_Own = dict[int, tuple[str | None, float | None]]
_Given = dict[slots.ListId, _Own]


@dataclass
class Imported:
    """`outcomes` counts rows by what became of them."""

    added: int
    outcomes: Counter[str]


def import_answers(store: Store, source: Source, *, empty: Empty | None = None, again: bool = False) -> Imported:
    """All rows are checked before any is stored. With `again`, nothing is passed over for having been seen before."""
    golds.require_study(store)
    table = read_columns(source, ["task", "item", "annotator", "answer"], ["phase", "seconds"])
    outcomes: Counter[str] = Counter()
    given = _checked(store, table, empty_means(table, empty), outcomes)
    # The content, not the bytes: the same table saved again is the same import.
    fingerprint = digest(encode([(owner, sorted(own.items())) for owner, own in sorted(given.items())])).hex()
    names = {member.id: member.name for member in panel.members(store)}
    with store.writing():
        if events.current(store, "imported", key=fingerprint) and not again:
            return Imported(0, Counter({"imported before (--again applies them anew)": len(table.lines)}))
        added = sum(
            answers.add(store, _new(store, owner, names[owner.annotator], own, outcomes, again=again))
            for owner, own in given.items()
        )
        events.record(store, "imported", source.file_name, key=fingerprint)
        events.log(store, f"Imported {counted(added, 'answer')} from {source.file_name}.")
    return Imported(added, +outcomes)


def _checked(store: Store, table: Columns, empty: Empty, outcomes: Counter[str]) -> _Given:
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
        if value is None and empty == "skip":
            outcomes["empty, and skipped"] += 1
            continue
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
    store: Store, owner: slots.ListId, name: str, own: _Own, outcomes: Counter[str], *, again: bool
) -> list[answers.Answer]:
    current = answers.current(store, owner.task, owner.annotator)
    revised = set() if again else answers.revised_in_app(store, owner.task, owner.annotator)
    slots.append(store, owner, [item for item in own if item not in current])
    at = now()
    new = []
    for item, (value, seconds) in sorted(own.items()):
        revision, earlier = current.get(item, (None, None))
        if revision is not None and value == earlier:
            outcomes["already in the study"] += 1
        elif revision is not None and value is None:
            outcomes["empty, where the earlier answer is kept"] += 1
        elif (item, value) in revised:
            outcomes[f"that {name} has since revised in the app, which stands (--again overrides)"] += 1
        else:
            if revision is not None:
                outcomes[f"replacing an earlier answer of {name}"] += 1
            if value is None:
                outcomes["empty, stored as abstaining"] += 1
            # At revision 0, an empty cell also yields to an answer that is still on its way in a packet.
            revision = 0 if value is None else (revision or 0) + 1
            new.append(answers.sealed(owner.annotator, item, revision, Response(value, seconds), "imported", at))
    return new
