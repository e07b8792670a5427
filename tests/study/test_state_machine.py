"""Any mix of answering, handing in, packing, copying, merging, importing, backing up and restoring."""

import random
import shutil
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest

from annotator.core.records import Response
from annotator.labelling.refusals import Refused
from annotator.store import answers, batches, panel, slots
from annotator.store.study_file import Store
from tests.support.project import LABELS, write_csv

STUDY = "study.db"
# How often each move is made.
MOVES = {
    "answer_or_revise": 8, "hand_in": 3, "pack": 2, "copy": 2, "merge_home": 5, "merge_into_own": 1, "import_": 2,
    "back_up": 1, "restore": 2, "change_the_panel": 1,
}  # fmt: skip


@dataclass
class Known:
    """What a file must hold. An answer is known by its seconds, which no two share."""

    owner: str | None
    acknowledged: set[tuple[str, float]] = field(default_factory=set)
    handed_in: dict[tuple[str, str], str | None] = field(default_factory=dict)

    def learn(self, other, name):
        self.acknowledged |= {each for each in other.acknowledged if each[0] == name}
        self.handed_in = {key: value for key, value in other.handed_in.items() if key[0] == name} | self.handed_in


def final_answers(store):
    ids = slots.item_ids(store)
    return {
        (member.name, ids[item - 1]): store.answer("reviews", each.content)
        for member in panel.members(store)
        for item, each in slots.standing(store, slots.ListId(1, "validation", member.id)).items()
        if each.final
    }


class Machine:
    """Each move returns the file that it may have changed."""

    def __init__(self, project, dice):
        self.project, self.dice, self.numbers = project, dice, count(1)
        self.files, self.backups, self.said = {STUDY: Known(None)}, {}, ""
        self.back_up()
        self.pack()

    def new_name(self):
        return f"{next(self.numbers)}.db"

    def packet(self):
        return self.dice.choice([name for name in self.files if name != STUDY])

    def person(self):
        """Mostly the same one, so that their files meet."""
        present = [each["name"] for each in self.project.json("panel", "list") if not each["withdrawn"]]
        return self.dice.choice([present[0], present[0], present[-1]])

    def seat(self):
        file = STUDY if self.dice.random() < 0.25 else self.packet()
        return file, self.files[file].owner or self.person()

    def give(self, work, file, name, position):
        seconds = float(next(self.numbers))
        work.answer("validation", position, Response(self.dice.choice([*LABELS, None]), seconds))
        self.files[file].acknowledged.add((name, seconds))

    def answer_or_revise(self):
        file, name = self.seat()
        with self.project.work(name, file) as work, suppress(Refused):
            for _ in range(3 if (total := work.count("validation").total) else 0):
                self.give(work, file, name, self.dice.randrange(total))
        return file

    def hand_in(self):
        file, name = self.seat()
        with self.project.work(name, file) as work, suppress(Refused):
            for card in work.cards("validation", 0, 99):
                if card.response is None:
                    self.give(work, file, name, card.position)
            shown = {(name, card.item.id): card.response.value for card in work.cards("validation", 0, 99)}
            work.hand_in()
            self.files[file].handed_in = shown | self.files[file].handed_in
        return file

    def pack(self):
        file, name = self.new_name(), self.person()
        self.project.run("pack", "--as", name, "--out", file)
        self.files[file] = Known(name)
        self.files[file].learn(self.files[STUDY], name)
        return file

    def copy(self):
        original = self.packet()
        file = shutil.copy(original, self.new_name())
        self.files[file] = deepcopy(self.files[original])
        return file

    def merge(self, source, target):
        self.said += self.project.run("merge", source, "--study", target)
        self.files[target].learn(self.files[source], self.files[source].owner)
        return target

    def merge_home(self):
        return self.merge(self.packet(), STUDY)

    def merge_into_own(self):
        source = self.packet()
        own = [name for name, known in self.files.items() if known.owner == self.files[source].owner]
        return self.merge(source, self.dice.choice(own))

    def import_(self):
        name, again, handed_in = self.person(), self.dice.random() < 0.3, self.files[STUDY].handed_in
        given = {item["item"]: self.dice.choice(LABELS) for item in self.dice.sample(self.project.items(), 2)}
        is_done = name in [
            each["annotator"]
            for each in self.project.json("status")["tasks"][0]["annotators"]
            if each["phase"] == "done"
        ]
        rows = [{"task": "reviews", "item": item, "annotator": name, "answer": value} for item, value in given.items()]
        self.said += self.project.run("import", write_csv("given.csv", rows), *(["--again"] if again else []))
        if again:
            handed_in |= {(name, item): value for item, value in given.items() if is_done or (name, item) in handed_in}
        return STUDY

    def back_up(self):
        file = self.new_name()
        self.project.run("backup", "--out", file)
        self.backups[file] = deepcopy(self.files[STUDY])
        return STUDY

    def restore(self):
        file = self.dice.choice(list(self.backups))
        self.files[STUDY] = deepcopy(self.backups[file])
        return shutil.copy(file, STUDY)

    def change_the_panel(self):
        self.project.attempt("panel", *self.dice.choice([("withdraw", "jun"), ("add", "wei"), ("add", "yan")]))
        return STUDY

    def check(self, file):
        with Store.open(Path(file)) as store:
            names = {member.id: member.name for member in panel.members(store)}
            stored = {(names[each.annotator], each.seconds) for each in answers.everything(store)}
            assert self.files[file].acknowledged <= stored
            assert final_answers(store) == self.files[file].handed_in


@pytest.mark.parametrize("seed", range(8))
def test_no_acknowledged_answer_is_lost_and_no_hand_in_changes(project, monkeypatch, seed):
    monkeypatch.setattr(batches, "STEP_ROWS", 2 if seed % 4 > 1 else 1000)
    monkeypatch.setattr(batches, "_PAUSE_SECONDS", 0)
    project.init(*(("--per-item", 2) if seed % 2 else ()), training=0, validation=5)
    dice = random.Random(seed)
    machine = Machine(project, dice)
    for move in dice.choices(list(Counter(MOVES).elements()), k=120):
        machine.check(getattr(machine, move)())
    for packet in [name for name in machine.files if name != STUDY]:
        machine.check(machine.merge(packet, STUDY))
    assert "are already final" in machine.said
