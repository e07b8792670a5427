"""Requests that ask a model what the panel was asked, as JSON Lines in OpenAI's batch form."""

from annotator.comparison.prompts import Prompter
from annotator.core.outputs import id_with_turn, turned
from annotator.exports.format import JSON_LINES, Export, Format, Request, json_lines
from annotator.store import golds

_ANY_MODEL = "MODEL"


def write(request: Request) -> Export:
    rows = []
    for task in request.tasks:
        prompter = Prompter(request.store.kinds[task.name], request.language)
        examples = golds.drawn_items(request.store, task.name, "training").values() if request.with_training else ()
        lead = prompter.lead(examples)
        for each in golds.drawn_items(request.store, task.name, "validation").values():
            for turn in range(2 if len(task.outputs) > 1 else 1):
                messages = [*lead, prompter.question(turned(task, each.item, turn))]
                own, body = (
                    id_with_turn(each.item.id, turn),
                    {"model": request.model or _ANY_MODEL, "messages": messages},
                )
                rows.append({"custom_id": own, "method": "POST", "url": "/v1/chat/completions", "body": body})
    remarks = [] if request.model else [f"Each request's model is {_ANY_MODEL}. Name yours with --model."]
    if any(len(task.outputs) > 1 for task in request.tasks):
        remarks.append("Each item is asked twice, with the outputs in another order.")
    return Export(json_lines(rows), [*remarks, "Run these as a batch, and give its output to `annotate compare`."])


FORMAT = Format(write, JSON_LINES)
