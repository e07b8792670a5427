"""The zero-based source rows of each task's validation items, as lm-evaluation-harness's --samples takes them."""

from collections import defaultdict

from annotator.exports.format import Export, Format, Request, json_lines
from annotator.store import golds


def write(request: Request) -> Export:
    rows: dict[str, list[int]] = defaultdict(list)
    for task in request.tasks:
        for each in golds.drawn_items(request.store, task.name, "validation").values():
            if each.origin.check:
                continue
            subject, _, number = str(each.origin.source_id).rpartition("/")
            if task.data.subjects:  # harnesses have a task for each
                rows[f"{task.name}_{subject}"].append(int(number))
            else:
                rows[task.name].append(each.origin.rows[0][0])
    advice = "Rename each key to the harness's name for the task, and pass the file to lm_eval --samples."
    return Export(json_lines([{name: sorted(set(own)) for name, own in rows.items()}]), [advice])


FORMAT = Format(write, (".json", ".jsonl"), public=True)
