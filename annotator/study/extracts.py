"""The study's own data, as rows for the coordinator: items, answers, the settled data set and the timesheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotator.analysis.snapshot import decisions, take_snapshot
from annotator.analysis.vote import pick
from annotator.kinds import kind_of
from annotator.protocol.items import field_text
from annotator.records import PHASES, Item
from annotator.spec import Task
from annotator.store import answers, events, golds, panel, slots
from annotator.store.study_file import Store

ANSWER_COLUMNS = ("task", "phase", "item", "annotator", "answer", "seconds")
TIMESHEET_COLUMNS = ("annotator", "answers", "training_minutes", "validation_minutes", "other_minutes", "total_minutes")
_DATASET_COLUMNS = ("task", "item", "source_id", "answer", "answer_text", "settled_by", "votes", "simulated")


def shown_fields(task: Task, item: Item) -> dict[str, Any]:
    """The fields, with the marked words and the options under their source's names."""
    fields: dict[str, Any] = dict(item.fields)
    for field in task.fields:
        for each in item.highlights:
            if each.field == field.name and each.role.isdecimal():
                mark = field.marks[int(each.role)]
                fields |= {
                    mark.start: each.start,
                    mark.text: field_text(item.fields[field.name])[each.start : each.end],
                }
            elif each.field == field.name and each.role == "blank" and field.current_blank:
                fields[field.current_blank] = field_text(item.fields[field.name])[each.start : each.end]
    if item.options:
        fields[task.data.options[0] if len(task.data.options) == 1 else "options"] = item.options
    return fields


def items(store: Store, tasks: Sequence[Task]) -> Iterator[dict[str, Any]]:
    for task in tasks:
        kind = kind_of(task)
        for phase in PHASES:
            for each in golds.drawn_items(store, task.name, phase).values():
                yield {
                    "task": task.name,
                    "phase": phase,
                    "item": each.item.id,
                    "source_id": each.origin.source_id,
                    "fields": shown_fields(task, each.item),
                    "gold": kind.exported_gold(each.gold),
                }


def latest_answers(store: Store, tasks: Sequence[Task]) -> Iterator[tuple[object, ...]]:
    """An abstention has an empty answer."""
    names = {member.id: member.name for member in panel.members(golds.require_study(store))}
    ids = [None, *slots.item_ids(store)]
    for task in tasks:
        for phase in PHASES:
            counted = golds.counted_answers(store, task.name, phase)
            for item, annotator, value, seconds in sorted(zip(*counted[:4], strict=True)):
                yield task.name, phase, ids[item], names[annotator], value, seconds


def source_rows(store: Store, tasks: Sequence[Task]) -> dict[str, list[int]]:
    """The zero-based rows of each task's validation items, as lm-evaluation-harness's --samples takes them."""
    return {
        task.name: sorted(each.origin.rows[0][0] for each in golds.drawn_items(store, task.name, "validation").values())
        for task in tasks
    }


def dataset(store: Store, tasks: Sequence[Task]) -> tuple[list[dict[str, Any]], Counter[str]]:
    """Each item with its settled answer, and a count of what needs the coordinator's attention."""
    seed = golds.provenance(store).seed
    simulated = any(member.simulated for member in panel.members(store))
    rows, remarks = [], Counter[str]()
    for task in tasks:
        snapshot, rulings, kind = take_snapshot(store, task), decisions(store, task.name), kind_of(task)
        remarks["left out for want of answers"] += len(snapshot.drawn) - len(snapshot.counted_items)
        for each, tied, votes in zip(
            snapshot.counted_items, snapshot.votes.winners(), snapshot.votes.votes(), strict=True
        ):
            ruling = rulings.get(each.item.id)
            answer = ruling.value if ruling else pick(tied, seed, each.item.id)
            if answer is None:
                remarks["dropped in review" if ruling else "left out because all abstained"] += 1
                continue
            remarks["tied and settled by a hash (see `annotate review`)"] += not ruling and len(tied) > 1
            source_id = each.origin.source_id
            ours = (
                task.name,
                each.item.id,
                None if source_id is None else str(source_id),
                answer,
                kind.shown(answer, each.item.options, "zh-Hans"),
                "review" if ruling else "tie-break" if len(tied) > 1 else "vote",
                [{"answer": value, "count": count} for value, count in Counter(votes).most_common()],
                simulated,
            )
            fields = shown_fields(task, each.item).items()
            row = {f"source_{name}" if name in _DATASET_COLUMNS else name: value for name, value in fields}
            rows.append(row | dict(zip(_DATASET_COLUMNS, ours, strict=True)))
    # Loaders take the columns from the first rows, so every row has them all.
    columns = dict.fromkeys(name for row in rows for name in row)
    return [columns | row for row in rows], +remarks


def timesheet(store: Store) -> list[tuple[object, ...]]:
    """Active minutes in the app. Other minutes went on guidelines, feedback and discussion."""
    answered: Counter[int] = Counter()
    seconds: dict[tuple[object, str], float] = defaultdict(float)
    for annotator, _, phase, count, total in answers.time_spent(golds.require_study(store)):
        answered[annotator] += count
        seconds[annotator, phase] += total
    for event in events.history(store, "time"):
        seconds[event.actor, "other"] += store.decode(event.value, float)
    rows: list[tuple[object, ...]] = []
    for member in panel.members(store):
        parts = [seconds[member.id, "training"], seconds[member.id, "validation"], seconds[member.name, "other"]]
        rows.append((member.name, answered[member.id], *(round(each / 60, 1) for each in (*parts, sum(parts)))))
    return rows
