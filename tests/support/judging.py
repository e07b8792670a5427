"""A study of made-up systems, and a panel that goes by what it is shown."""

import re

from annotator.core.outputs import shown_outputs
from annotator.core.records import Response
from tests.support.project import PANEL, write_csv

SYSTEMS = ("Zebra-7B", "Yak_2", "Xerus")


def outputs(prompts, systems=SYSTEMS):
    """The first system is the best. Each output shows its quality, as a judge would see it."""
    return [
        {"prompt": f"第{n}个问题"} | {name: f"回答{n}，质量{len(systems) - k}" for k, name in enumerate(systems)}
        for n in range(prompts)
    ]


def make(project, *options, rows=None, kind="preference", panel=PANEL, training=0, file="table.csv"):
    rows = rows or outputs(12)
    columns = "--text", "prompt", "--outputs", ",".join(name for name in rows[0] if name not in ("prompt", "topic"))
    settings = "--kind", kind, *(("--scale", "1:5") if kind == "rating" else ()), "--training", training
    return project.attempt(
        "init", "--data", write_csv(file, rows), *columns, *settings, "--annotators", ",".join(panel), *options
    )


def quality(text):
    return int(found[1]) if (found := re.search(r"质量(\d+)", text)) else 0


def by_quality(texts, rated=0):
    """A preference, or the rating of one of the texts."""
    if len(texts) == 1 or rated:
        return str(quality(texts[max(rated - 1, 0)]) or 1)
    first, second = map(quality, texts)
    return "left" if first > second else "right" if first < second else "tie"


def seen(work, phase="validation"):
    """Each card with the outputs on it."""
    cards = work.cards(phase, 0, work.count(phase).total)
    return [(card, [card.item.fields[name] for name in shown_outputs(work.spec, card.item)]) for card in cards]


def judge(project, name, answer=by_quality, phase="validation", study="study.db"):
    with project.work(name, study) as work:
        for card, texts in seen(work, phase):
            work.answer(phase, card.position, Response(answer(texts, card.item.rated), 2.0))


def by_system(task, key="score"):
    return {each["system"]: each[key] for each in task["systems"]}
