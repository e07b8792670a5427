"""A short study with simulated colleagues."""

import tomllib
from enum import Enum, auto
from pathlib import Path

from annotator.core import files
from annotator.core.records import PHASES, Answer, DrawnItem, Response
from annotator.core.text import digest
from annotator.labelling.assignment import Assignment
from annotator.labelling.worklist import Worklist
from annotator.protocol.load import load_protocol
from annotator.store import answers, golds, panel
from annotator.store.study_file import Store
from annotator.study.create import Plan, create

YOU = "you"
_COLLEAGUES = ["simulated-1", "simulated-2"]
_ACCURACY = 0.75


class Demo(Enum):
    USUAL = auto()
    CANTONESE = auto()
    KINDS = auto()


def make_demo(path: Path, demo: Demo, *, with_you: bool) -> None:
    """The colleagues have done their part. Without you, a third is simulated too."""
    folder = files.bundled("data") / "demo"
    if demo is Demo.CANTONESE:
        loaded = load_protocol("cantonese")
        plan = Plan(loaded, tasks=[task.name for task in loaded.tasks if not task.optional], training=2, validation=4)
    else:
        plan = Plan(load_protocol(str(folder / "kinds" if demo is Demo.KINDS else folder)))
    simulated = _COLLEAGUES if with_you else [*_COLLEAGUES, "simulated-3"]
    create(path, plan, [YOU, *simulated] if with_you else simulated)
    notes = tomllib.loads((folder / "notes.toml").read_text(encoding="utf-8"))
    with Store.open(path) as store, store.writing():
        for number, name in enumerate(simulated):
            for work in Worklist(store, name).tasks:
                _answer_all(store, work, name)
                if number < len(notes.get(work.name, [])):
                    work.discussion.write_note("", notes[work.name][number])
                work.say_ready()


def _answer_all(store: Store, work: Assignment, name: str) -> None:
    annotator = panel.member(store, name).id
    for phase in PHASES:
        drawn = golds.drawn_items(store, work.name, phase)
        for number, each in drawn.items():
            answers.record(
                store, annotator, number, Response(_simulated_answer(work, each, list(drawn.values()), name))
            )


def _simulated_answer(work: Assignment, own: DrawnItem, others: list[DrawnItem], name: str) -> Answer:
    luck = digest(name, own.item.id)
    # Outputs have no gold, so the colleagues lean to the longer one.
    right = own.gold or (_longer_output(work, own),)
    wrong = [answer for answer in _mistakes(work, own, others, right[0]) if answer not in right]
    return right[0] if luck[0] < 256 * _ACCURACY or not wrong else wrong[luck[1] % len(wrong)]


def _mistakes(work: Assignment, own: DrawnItem, others: list[DrawnItem], right: Answer) -> list[Answer]:
    if isinstance(right, tuple):  # labels or entities, of which one is missed
        return [right[:-1]]
    if isinstance(right, float):  # a rating, which is a point out
        return [each.gold[0] for each in others if abs(each.gold[0] - right) <= 1]
    return [label.value for label in work.kind.answer.choices(own.item.options)] or [each.gold[0] for each in others]


def _longer_output(work: Assignment, own: DrawnItem) -> Answer:
    left, right = (len(own.item.fields[name]) for name in work.spec.outputs)
    return "left" if left > right else "right"
