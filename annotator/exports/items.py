"""Every item with its gold, as JSON Lines."""

from typing import Any

from annotator.core.records import PHASES, Item
from annotator.core.spec import Task
from annotator.exports.format import JSON_LINES, Export, Format, Request, json_lines
from annotator.store import golds


def shown_fields(task: Task, item: Item) -> dict[str, Any]:
    """The fields, with the marked words and the options under their source's names."""
    fields: dict[str, Any] = dict(item.fields)
    for field in task.fields if item.highlights else ():
        for blank in item.blanks:
            if blank.field == field.name and blank.current and field.current_blank:
                fields[field.current_blank] = item.text_of(blank)
        for words in item.marks:
            if words.field == field.name:
                mark = field.marks[words.number]
                fields |= {mark.start: words.start, mark.text: item.text_of(words)}
    fields |= {name: value for name in ("criterion", "rated") if (value := getattr(item, name))}
    if item.options:
        fields[task.data.options[0] if len(task.data.options) == 1 else "options"] = item.options
    return fields


def write(request: Request) -> Export:
    rows = (
        {
            "task": task.name,
            "phase": phase,
            "item": each.item.id,
            "source_id": each.origin.source_id,
            "fields": shown_fields(task, each.item),
            "gold": request.store.kinds[task.name].answer.exported_gold(each.gold),
            "tags": each.origin.tags,
        }
        | ({"systems": each.origin.systems, "check": each.origin.check} if task.outputs else {})
        for task in request.tasks
        for phase in PHASES
        for each in golds.drawn_items(request.store, task.name, phase).values()
    )
    return Export(json_lines(rows), ["This holds the golds: keep it from the panel."])


FORMAT = Format(write, JSON_LINES)
