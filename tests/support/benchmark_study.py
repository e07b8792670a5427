"""FewCLUE's nine tasks, with three simulated annotators' answers and a file for each of five models on each task."""

import random

from annotator.protocol.load import load_protocol
from tests.support.project import PANEL, write_lines

MODELS = {
    "frontier": 0.9,
    "DeepSeek-R1-Distill-Qwen-32B": 0.78,
    "DeepSeek-R1-Distill-Qwen-7B": 0.7,
    "通义千问-1.8B": 0.6,
    "tiny": 0.4,
}
_LABELS = {task.name: [label.value for label in task.labels] for task in load_protocol("fewclue").tasks}


def answer(dice, item, skill):
    others = [each for each in _LABELS[item["task"]] or "0123456" if each != item["gold"]]
    return item["gold"] if dice.random() < skill else dice.choice(others[:3])


def nine_tasks(project, data, *options, panel=PANEL):
    """Returns each model's rows. They are also in runs/MODEL/TASK.jsonl."""
    project.run("init", "--protocol", "fewclue", "--data", data / "fewclue", "--annotators", ",".join(panel), *options)
    dice, rows = random.Random(0), []
    project.give(lambda item, n, name: answer(dice, item, 0.78), panel=panel, way="index")
    items = project.items()
    for model, skill in MODELS.items():
        for task in _LABELS:
            own = [{"item": i["item"], "prediction": answer(dice, i, skill)} for i in items if i["task"] == task]
            write_lines(f"runs/{model}/{task}.jsonl", own)
            rows += [{"model": model, "task": task} | each for each in own]
    return rows
