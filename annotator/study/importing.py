"""Validation answers that were collected elsewhere."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from annotator import progress
from annotator.errors import UserError
from annotator.formats.columns import Columns, Empty, empty_means, read_columns
from annotator.formats.sources import Source
from annotator.kinds import kind_of
from annotator.records import Logged, Response
from annotator.store import answers, batches, events, golds, panel, slots
from annotator.store.answers import Answer
from annotator.store.batches import Step, in_steps
from annotator.store.panel import Member
from annotator.store.slots import Standing
from annotator.store.study_file import Store, encode, now
from annotator.study import sources
from annotator.text import cell_text, digest, fold, shortened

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
    if events.current(store, "imported", key=fingerprint) and not again:
        return Imported(0, Counter({"imported before (--again applies them anew)": len(table.lines)}))
    imported = Imported(0, outcomes)

    def steps() -> Iterator[Step]:
        for member in panel.members(store):
            revised = set() if again else answers.revised_in_app(store, member.id)
            for task in store.tasks:
                if own := given.get(progress.list_id(store, task, "validation", member)):
                    yield from _steps(store, task, member, own, revised, imported, again=again)

    def record() -> None:
        events.record(store, "imported", source.file_name, key=fingerprint)
        events.log(store, Logged("imported", count=imported.added, file=source.file_name))
        sources.record(store, [source.path])

    batches.apply(store, steps(), record)
    imported.outcomes = +outcomes
    return imported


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


def _steps(
    store: Store,
    task: str,
    member: Member,
    own: _Own,
    revised: set[tuple[int, str | None]],
    imported: Imported,
    *,
    again: bool,
) -> Iterator[Step]:
    """`revised` holds the items and answers that they have replaced in the app. Rows are counted as they go."""
    current = slots.standing(store, progress.list_id(store, task, "validation", member))
    unlisted = Standing(None, None, None, progress.has_handed_in(store, task, member))
    outcomes, name, at = imported.outcomes, member.name, now()
    new: list[Answer] = []
    listing: list[tuple[int, int]] = []
    overruled: list[tuple[int, int, int]] = []
    for item, (value, seconds) in sorted(own.items()):
        earlier = current.get(item, unlisted)
        answered = earlier.revision is not None
        if answered and value == earlier.value:
            outcomes["already in the study"] += 1
            continue
        if answered and value is None:
            outcomes["empty, where the earlier answer is kept"] += 1
            continue
        if not earlier.final and (item, value) in revised:
            outcomes[f"that {name} has since revised in the app, which stands (--again overrides)"] += 1
            continue
        # At revision 0, an empty cell also yields to an answer that is still on its way in a packet.
        revision = 0 if value is None else (earlier.revision or 0) + 1
        new.append(answers.sealed(member.id, item, revision, Response(value, seconds), "imported", at))
        if earlier.final and not again:
            outcomes[f"kept but set aside, as {name} has handed in {task} (--again overrides)"] += 1
            continue
        imported.added += 1
        if earlier is unlisted:
            listing.append((member.id, item))
        if earlier.final:
            overruled.append((member.id, item, new[-1].uid))
            outcomes[f"changing what {name} handed in"] += 1
        elif answered:
            outcomes[f"replacing an earlier answer of {name}"] += 1
        if value is None:
            outcomes["empty, stored as abstaining"] += 1
    yield from (Step(slots=part) for part in in_steps(listing))
    yield from (Step(answers=part) for part in in_steps(new))
    yield from (Step(final=part, overruling=True) for part in in_steps(overruled))
