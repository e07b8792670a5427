"""What `compare --json` prints."""

from collections.abc import Sequence

from msgspec import structs

from annotator.results.record import Comparison, Overall, Result

Record = dict[str, object]


def comparison_json(result: Result, names: Sequence[str]) -> Record:
    """One model's record, or a list of them as `models`."""
    shared = {"complete": result.complete, "simulated": result.simulated}
    models = [{"name": name} | shared | _of_model(result, name) for name in names]
    pairs = [pair for pair in result.pairs if pair.first in names or pair.second in names]
    return (models[0] if len(models) == 1 else shared | {"models": models}) | {"pairs": pairs}


def _of_model(result: Result, name: str) -> Record:
    overall = next((row.overall for row in result.models if row.name == name), None)
    tasks = []
    for task in result.tasks:
        model = next((each for each in task.models if each.name == name), None)
        own: Record = {"task": task.task, "metric": task.metric, "items": task.items} | _figures(model)
        if model:
            own |= {"metrics": model.metrics, "unreadable": model.unreadable}
            own |= {"ruled": model.ruled, "harness": model.harness}
        for judge in (each for each in task.judges if each.name == name):
            own |= {key: value for key, value in structs.asdict(judge).items() if key != "name"}
        if model or task.score is None:
            tasks.append(own)
    return {"overall": _figures(overall) | {"tasks": overall.tasks if overall else []}, "tasks": tasks}


def _figures(model: Comparison | Overall | None) -> Record:
    if model is None:
        return dict.fromkeys(("human", "model", "difference", "ci", "p"))
    return structs.asdict(model.against_headline) | {
        "model": model.score,
        "model_ci": model.ci,
        "unclear": model.unclear,
        "model_bounds": model.bounds,
        "against_individual": model.against_individual,
    }
