"""Our row as YAML for a Hugging Face model card."""

import yaml

from annotator.exports.format import Export, Format, Request
from annotator.exports.leaderboard import publishable
from annotator.exports.ranking import own_name
from annotator.results.record import TaskResult
from annotator.store import golds


def _scope(task: TaskResult) -> str:
    strata = f", {task.strata.scored} of {task.strata.total} values of {task.strata.tag}" if task.strata else ""
    return f"{task.headline}, {task.items} items{strata}"


def write(request: Request) -> Export:
    result, draws = publishable(request), golds.provenance(request.store).draws
    results = [
        {
            "task": {"type": request.store.kinds[task.task].hub_task},
            "dataset": {
                "type": result.protocol,
                "name": result.title,
                "config": task.task,
                "split": draws[task.task].split or "all",
            },
            "metrics": [
                {"type": name, "value": round(value, 2), "name": f"{name} ({_scope(task)})"}
                for name, value in task.metrics.items()
            ],
        }
        for task in result.tasks
        if task.metrics
    ]
    index = {"model-index": [{"name": own_name(result), "results": results}]}
    return Export(yaml.safe_dump(index, allow_unicode=True, sort_keys=False))


FORMAT = Format(write, (".yaml", ".yml", ".md"), public=True)
