"""The zero-based source rows of each task's validation items, as lm-evaluation-harness's --samples takes them."""

from annotator.exports.format import Export, Format, Request, json_lines
from annotator.store import golds


def write(request: Request) -> Export:
    rows = {
        task: sorted(each.origin.rows[0][0] for each in golds.drawn_items(request.store, task, "validation").values())
        for task in request.task_names
    }
    advice = "Rename each key to the harness's name for the task, and pass the file to lm_eval --samples."
    return Export(json_lines([rows]), [advice])


FORMAT = Format(write, (".json", ".jsonl"), public=True)
