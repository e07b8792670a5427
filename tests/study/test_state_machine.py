"""Any mix of answering, handing in, packing, copying, merging, importing, backing up, restoring and amending."""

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
    "back_up": 1, "restore": 2, "change_the_panel": 1, "add_items": 1, "amend_guidelines": 1, "rename": 1, "reopen": 2,
    "erase": 1,
}  # fmt: skip


@dataclass
class Known:
    """What a file must hold. An answer is known by its seconds, which no two share, and people by first name."""

    owner: str | None
    acknowledged: set[tuple[str, float]] = field(default_factory=set)
    handed_in: dict[tuple[str, str], str | None] = field(default_factory=dict)
    reopenings: set[tuple[str, int]] = field(default_factory=set)
    erased: set[str] = field(default_factory=set)

    def reopen(self, name, reopenings):
        if reopenings - self.reopenings:
            self.reopenings |= reopenings
            self.forget_hand_in(name)

    def forget_hand_in(self, name):
        self.handed_in = {key: value for key, value in self.handed_in.items() if key[0] != name}

    def learn(self, other, name, items):
        """Only a packet takes the coordinator's changes from another file."""
        theirs = {each for each in other.reopenings if each[0] == name}
        if self.owner:
            self.reopen(name, theirs)
        self.acknowledged |= {each for each in other.acknowledged if each[0] == name and each[1] in items}
        if {each for each in self.reopenings if each[0] == name} <= theirs:
            offered = {key: value for key, value in other.handed_in.items() if key[0] == name and key[1] in items}
            self.handed_in = offered | self.handed_in


def items_in(file):
    with Store.open(Path(file)) as store:
        return set(slots.item_ids(store))


def final_answers(store):
    ids = slots.item_ids(store)
    return {
        (panel.first_name(store, member.name), ids[item - 1]): store.answer("reviews", each.content)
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
        with Store.open(Path(STUDY)) as store:
            present = [panel.first_name(store, each.name) for each in panel.members(store) if not each.withdrawn]
        return self.dice.choice([present[0], present[0], present[-1]])

    def seat(self):
        file = STUDY if self.dice.random() < 0.25 else self.packet()
        return file, self.files[file].owner or self.person()

    def give(self, work, file, name, position):
        seconds = float(next(self.numbers))
        work.answer("validation", position, Response(self.dice.choice([*LABELS, None]), seconds))
        self.files[file].acknowledged.add((name, work.card("validation", position).item.id, seconds))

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
        self.files[file].learn(self.files[STUDY], name, items_in(file))
        return file

    def copy(self):
        original = self.packet()
        file = shutil.copy(original, self.new_name())
        self.files[file] = deepcopy(self.files[original])
        return file

    def merge(self, source, target):
        owner = self.files[source].owner
        if owner in self.files[target].erased:
            assert "erased" in self.project.attempt("merge", source, "--study", target).err
            return target
        self.said += self.project.run("merge", source, "--study", target)
        self.files[target].learn(self.files[source], owner, items_in(target))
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
        with self.project.work(name) as work:
            is_done = work.stage() == "done"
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

    def add_items(self):
        self.project.run("amend", "items", self.dice.choice([1, 2]))
        return STUDY

    def amend_guidelines(self):
        Path("guidelines.txt").write_text(f"Rule {next(self.numbers)}.", encoding="utf-8")
        self.project.run("amend", "guidelines", "guidelines.txt")
        return STUDY

    def rename(self):
        name = self.person()
        self.project.run("panel", "rename", name, f"{name} {next(self.numbers)}th")
        return STUDY

    def reopen(self):
        name, known = self.person(), self.files[STUDY]
        was_closed = any(key[0] == name for key in known.handed_in)
        assert (self.project.attempt("panel", "reopen", name).status == 0) == was_closed
        known.reopen(name, {(name, next(self.numbers))} if was_closed else set())
        return STUDY

    def erase(self):
        name, known = self.dice.choice(["lan", "wei"]), self.files[STUDY]
        if self.project.attempt("panel", "erase", name, "--yes").status == 0:
            known.erased.add(name)
            known.acknowledged = {each for each in known.acknowledged if each[0] != name}
            known.forget_hand_in(name)
        return STUDY

    def check(self, file):
        with Store.open(Path(file)) as store:
            names = {member.id: panel.first_name(store, member.name) for member in panel.members(store)}
            ids = slots.item_ids(store)
            stored = {(names[each.annotator], ids[each.item - 1], each.seconds) for each in answers.everything(store)}
            assert self.files[file].erased.isdisjoint(names.values())
            assert self.files[file].acknowledged <= stored
            assert final_answers(store) == self.files[file].handed_in


@pytest.mark.parametrize("seed", range(8))
def test_no_acknowledged_answer_is_lost_and_no_hand_in_changes(project, monkeypatch, seed):
    monkeypatch.setattr(batches, "STEP_ROWS", 2 if seed % 4 > 1 else 1000)
    monkeypatch.setattr(batches, "_PAUSE_SECONDS", 0)
    project.init(*(("--per-item", 2) if seed % 2 else ()), training=0, validation=5)
    dice = random.Random(seed)
    machine = Machine(project, dice)
    for move in dice.choices(list(Counter(MOVES).elements()), k=130):
        machine.check(getattr(machine, move)())
    for packet in [name for name in machine.files if name != STUDY]:
        machine.check(machine.merge(packet, STUDY))
    assert "are already final" in machine.said
