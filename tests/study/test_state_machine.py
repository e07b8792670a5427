"""Any mix of answering, handing in, packing, copying, merging, importing, backing up and restoring."""

import shutil
import tempfile
from contextlib import chdir, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from annotator.labelling.worklist import Refused
from annotator.records import Response
from annotator.store import answers, batches, panel, slots
from annotator.store.study_file import Store
from tests.support.project import LABELS, Project, write_csv

STUDY = "study.db"
NAMES, LATECOMERS = ("mei", "jun", "lan"), ("wei", "yan")
ANY = st.integers(0, 1000)


@dataclass
class Known:
    """What a file must hold. An answer is known by its seconds, which no two share."""

    owner: str | None
    acknowledged: set[tuple[str, float]] = field(default_factory=set)
    handed_in: dict[tuple[str, str], str | None] = field(default_factory=dict)

    def learn(self, other, name):
        self.acknowledged |= {each for each in other.acknowledged if each[0] == name}
        self.handed_in = {key: value for key, value in other.handed_in.items() if key[0] == name} | self.handed_in


class Study(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory(dir=".")
        self.inside = chdir(self.folder.name)
        self.inside.__enter__()
        shutil.copy("../start.db", STUDY)
        self.project, self.numbers = Project(), count(1)
        self.files, self.backups = {STUDY: Known(None)}, {}
        self.back_up()
        self.pack(0)
        self.copy(0)

    def teardown(self):
        self.inside.__exit__(None, None, None)
        self.folder.cleanup()

    def new_name(self):
        return f"{next(self.numbers)}.db"

    def packet(self, choice):
        packets = [name for name in self.files if name != STUDY]
        return packets[choice % len(packets)]

    def person(self, choice):
        with Store.open(Path(STUDY)) as store:
            present = [member.name for member in panel.members(store) if member.active]
        return present[choice % len(present)]

    def seat(self, choice):
        file = STUDY if choice % 3 == 0 else self.packet(choice // 3)
        return file, self.files[file].owner or self.person(choice // 3 % 2)

    def give(self, work, file, name, position, value):
        seconds = float(next(self.numbers))
        with suppress(Refused):
            work.answer("validation", position, Response(value, seconds))
            self.files[file].acknowledged.add((name, seconds))

    @rule(where=ANY, position=ANY, value=st.sampled_from([*LABELS, None]))
    def answer_or_revise(self, where, position, value):
        file, name = self.seat(where)
        with self.project.work(name, file) as work:
            if total := work.count("validation").total:
                self.give(work, file, name, position % total, value)

    @rule(where=ANY, value=st.sampled_from(LABELS))
    def finish_and_hand_in(self, where, value):
        file, name = self.seat(where)
        with self.project.work(name, file) as work, suppress(Refused):
            for card in work.cards("validation", 0, 99):
                if card.response is None:
                    self.give(work, file, name, card.position, value)
            shown = {(name, card.item.id): card.response.value for card in work.cards("validation", 0, 99)}
            work.hand_in()
            self.files[file].handed_in = shown | self.files[file].handed_in

    @rule(who=ANY)
    def pack(self, who):
        file, name = self.new_name(), self.person(who % 2 - who % 3 // 2)
        self.project.run("pack", "--as", name, "--out", file)
        self.files[file] = Known(name)
        self.files[file].learn(self.files[STUDY], name)

    @rule(which=ANY)
    def copy(self, which):
        original = self.packet(which)
        self.files[shutil.copy(original, self.new_name())] = deepcopy(self.files[original])

    @rule(which=ANY, into=ANY, home=st.booleans())
    def merge(self, which, into, home):
        source = self.packet(which)
        owner, target = self.files[source].owner, self.packet(into)
        target = STUDY if home or self.files[target].owner != owner else target
        self.project.run("merge", source, "--study", target)
        self.files[target].learn(self.files[source], owner)

    @rule(who=ANY, values=st.lists(st.sampled_from(LABELS), min_size=1, max_size=4), again=st.booleans())
    def import_(self, who, values, again):
        name, handed_in = self.person(who % 2), self.files[STUDY].handed_in
        given = dict(zip((item["item"] for item in self.project.items()), values, strict=False))
        rows = [{"task": "reviews", "item": item, "annotator": name, "answer": value} for item, value in given.items()]
        self.project.run("import", write_csv("given.csv", rows), *(["--again"] if again else []))
        if again:
            with Store.open(Path(STUDY)) as store:
                final = self.counted(store, name, only_final=True)
            handed_in |= {(name, item): value for item, value in given.items() if (name, item) in final}

    @rule()
    def back_up(self):
        file = self.new_name()
        self.project.run("backup", "--out", file)
        self.backups[file] = deepcopy(self.files[STUDY])

    @rule(which=ANY)
    def restore(self, which):
        file = list(self.backups)[which % len(self.backups)]
        shutil.copy(file, STUDY)
        self.files[STUDY] = deepcopy(self.backups[file])

    @precondition(lambda self: len(self.files) > 3)
    @rule(change=st.sampled_from([("withdraw", "lan"), *(("add", name) for name in LATECOMERS)]))
    def change_the_panel(self, change):
        self.project.attempt("panel", *change)

    @staticmethod
    def counted(store, name, only_final=False):
        ids, own = slots.item_ids(store), slots.ListId(1, "validation", panel.member(store, name).id)
        standing = slots.standing(store, own).items()
        return {(name, ids[item - 1]): each.value for item, each in standing if each.final or not only_final}

    @invariant()
    def no_acknowledged_answer_is_lost_and_no_hand_in_has_changed(self):
        for file, known in self.files.items():
            with Store.open(Path(file)) as store:
                names = {member.id: member.name for member in panel.members(store)}
                assert known.acknowledged <= {
                    (names[each.annotator], each.seconds) for each in answers.everything(store)
                }
                for name in {name for name, _ in known.handed_in}:
                    handed_in = {key: value for key, value in known.handed_in.items() if key[0] == name}
                    assert self.counted(store, name, only_final=True) == handed_in, file


@pytest.mark.parametrize(("sharing", "step_rows"), [((), 4000), (("--per-item", 2), 2)])
def test_no_acknowledged_answer_is_lost_and_no_hand_in_changes(project, monkeypatch, sharing, step_rows):
    monkeypatch.setattr(batches, "STEP_ROWS", step_rows)
    monkeypatch.setattr(batches, "_PAUSE_SECONDS", 0)
    project.init("--study", "start.db", *sharing, training=0, validation=4, panel=NAMES)
    run_state_machine_as_test(Study, settings=settings(max_examples=15, stateful_step_count=30))
