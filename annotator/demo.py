"""A short study with simulated colleagues."""

import tomllib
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


def make_demo(path: Path, *, cantonese: bool, with_you: bool) -> None:
    """The colleagues have done their part. Without you, a third is simulated too."""
    folder = files.bundled("data") / "demo"
    if cantonese:
        loaded = load_protocol("cantonese")
        plan = Plan(loaded, tasks=[task.name for task in loaded.tasks if not task.optional], training=2, validation=4)
    else:
        plan = Plan(load_protocol(str(folder)))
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
    wrong = [label.value for label in work.kind.answer.choices(own.item.options)] or [each.gold[0] for each in others]
    wrong = [answer for answer in wrong if answer not in own.gold]
    return own.gold[0] if luck[0] < 256 * _ACCURACY or not wrong else wrong[luck[1] % len(wrong)]
