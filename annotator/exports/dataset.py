"""Each item with its settled answer, as JSON Lines."""

from collections import Counter
from typing import Any

from annotator.exports import names
from annotator.exports.format import JSON_LINES, Export, Format, Request, json_lines
from annotator.exports.items import shown_fields
from annotator.kinds import Kind
from annotator.results.settled import Settled, SettledItem, settle
from annotator.store import panel


def _row(kind: Kind, settled: SettledItem, simulated: bool, tags: list[str]) -> dict[str, Any]:
    item, cell = settled.drawn.item, kind.answer.exported
    ours: dict[str, Any] = {
        "task": kind.task.name,
        "item": item.id,
        "source_id": settled.drawn.origin.source_id_text,
        "source_rows": [number + 1 for number, _ in settled.drawn.origin.rows],
        "answer": cell(settled.answer),
        "answer_text": kind.answer.label(settled.answer, item.options).shown("zh-Hans"),
        "settled_by": settled.by,
        "needs_review": settled.needs_review,
        "votes": [{"answer": cell(each), "count": count} for each, count in Counter(settled.votes).most_common()],
        "simulated": simulated,
    }
    if kind.task.outputs:
        ours["systems"] = settled.drawn.origin.systems
    if tags:
        ours["tags"] = {name: settled.drawn.origin.tags.get(name) for name in tags}
    fields = shown_fields(kind.task, item).items()
    return {f"source_{name}" if name in ours else name: value for name, value in fields} | ours


def remarks(tasks: list[Settled]) -> list[str]:
    counts = (
        ("left out for too few answers", sum(task.too_few_answers for task in tasks)),
        ("left out because all abstained", sum(task.all_abstained for task in tasks)),
        ("dropped in review", sum(task.dropped for task in tasks)),
        (
            "tied and settled by a hash (see `annotate review`)",
            sum(each.by == "tie-break" for task in tasks for each in task.items),
        ),
        (
            "whose answer no majority gave (see `annotate review`)",
            sum(each.needs_review and each.by == "vote" for task in tasks for each in task.items),
        ),
    )
    return [f"Items {what}: {count:,}." for what, count in counts if count]


def write(request: Request) -> Export:
    store = request.store
    simulated = any(member.simulated for member in panel.members(store))
    settled = {task.name: settle(store, task) for task in request.tasks}
    tags = list(
        dict.fromkeys(tag for task in settled.values() for each in task.items for tag in each.drawn.origin.tags)
    )
    rows = [_row(store.kinds[name], each, simulated, tags) for name, task in settled.items() for each in task.items]
    # Loaders take the columns from the first rows, so every row has them all.
    columns = dict.fromkeys(name for row in rows for name in row)
    places = {str(vote["answer"]): row["item"] for row in rows for vote in row["votes"]}
    return Export(
        json_lines(columns | row for row in rows),
        remarks(list(settled.values())),
        names_in=names.in_tags(store, request.tasks)
        + names.mentions(store, ((f"an answer to {item}", answer) for answer, item in places.items())),
    )


FORMAT = Format(write, JSON_LINES, public=True)
