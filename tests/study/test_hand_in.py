"""A hand-in is final, and a person's own work can always come home."""

import shutil
from pathlib import Path

import pytest

from annotator.core.records import Response
from annotator.labelling.refusals import Refused
from tests.support.project import PANEL, answer_all


def hand_in(project, name, study, value):
    with project.work(name, study) as work:
        answer_all(work, "training")
        for position in range(work.count("validation").total):
            if not work.card("validation", position).final:
                work.answer("validation", position, Response(value))
        work.hand_in()


def given(project, name="mei", study="study.db"):
    return [row["answer"] for row in project.answers("--study", study) if row["annotator"] == name]


def phase(project, name):
    return next(each["phase"] for each in project.json("status")["tasks"][0]["annotators"] if each["annotator"] == name)


@pytest.fixture
def packed(project):
    project.init(training=0, validation=3)
    project.run("pack", "--as", "mei", "--out", "mei.db")
    return project


@pytest.mark.parametrize("order", [("mei.db", "copy.db"), ("copy.db", "mei.db")])
@pytest.mark.parametrize("together", [True, False])
def test_a_revision_in_an_abandoned_copy_does_not_change_the_hand_in(packed, order, together):
    with packed.work("mei", "mei.db") as work:
        work.answer("validation", 0, Response("好评"))
    with packed.work("mei", shutil.copy("mei.db", "copy.db")) as work:
        work.answer("validation", 0, Response("差评"))
        abandoned = work.card("validation", 0).item.id
    with packed.work("mei", "mei.db") as work:
        answer_all(work, "validation", lambda card: "好评")
        work.hand_in()
    said = packed.run("merge", *order) if together else "".join(packed.run("merge", path) for path in order)
    assert given(packed) == ["好评"] * 3 and abandoned in said


def test_a_packet_that_is_answered_or_handed_in_after_a_local_hand_in_is_kept_and_set_aside(packed):
    hand_in(packed, "mei", "study.db", "好评")
    hand_in(packed, "mei", "mei.db", "差评")
    said = packed.run("merge", "mei.db")
    assert "New answers: 3." in said and "mei: 0 added, 0 changed, 3 set aside" in said and "already final" in said
    packed.run("pack", "--as", "mei", "--out", "new.db")
    with packed.work("mei", "new.db") as work:
        assert [card.response.value for card in work.cards("validation", 0, 3)] == given(packed) == ["好评"] * 3


def test_earlier_imports_yield_to_a_hand_in_and_later_ones_need_again(packed):
    for value in ("差评", "中评"):
        packed.give(lambda *_, value=value: value, panel=["mei"])
    hand_in(packed, "mei", "mei.db", "好评")
    assert "mei: 0 added, 3 changed, 0 set aside" in packed.run("merge", "mei.db")
    said = packed.give(lambda item, n, name: "差评" if n else "好评", panel=["mei"])
    assert "Added 0 answers" in said and "2 rows kept but set aside, as mei has handed in" in said
    assert given(packed) == ["好评"] * 3
    assert "2 rows changing what mei handed in" in packed.run("import", "given.csv", "--again")
    packed.run("merge", "mei.db")
    assert (given(packed), phase(packed, "mei")) == (["好评", "差评", "差评"], "done")


def test_answers_that_changed_since_they_were_looked_over_are_not_handed_in(packed):
    with packed.work("mei") as work:
        answer_all(work, "validation")
        looked_over = work.answers_mark()
        packed.give(lambda *_: "差评", panel=["mei"])
        with pytest.raises(Refused, match="changed elsewhere"):
            work.hand_in(looked_over)


def test_a_drop_outs_share_reopens_only_the_new_items(project):
    project.init("--per-item", 2, training=0, validation=6)
    hand_in(project, "mei", "study.db", "好评")
    project.run("panel", "withdraw", "lan")
    with project.work("mei") as work, pytest.raises(Refused, match="final"):
        work.answer("validation", 0, Response("差评"))
    hand_in(project, "mei", "study.db", "差评")
    assert (sorted(given(project)), phase(project, "mei")) == (["好评"] * 4 + ["差评"] * 2, "done")


def test_a_packet_comes_home_to_a_backup_from_before_colleagues_trained_and_validation_opened(project):
    project.init()
    project.run("backup", "--out", "backup.db")
    project.train("jun", "lan")
    project.run("advance")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    hand_in(project, "mei", "mei.db", "好评")
    Path("backup.db").replace("study.db")
    said = project.run("merge", "mei.db")
    assert "mei: 13 added" in said and "jun: 3 answers left out" in said
    assert (given(project), phase(project, "mei"), phase(project, "jun")) == (["好评"] * 10, "done", "training")
    project.train("jun", "lan", ready=True)
    assert phase(project, "jun") == "validation"


def test_a_share_that_the_restored_study_never_gave_comes_home(project):
    project.init("--per-item", 2, training=0, validation=6)
    project.run("backup", "--out", "backup.db")
    project.run("panel", "withdraw", "lan")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    hand_in(project, "mei", "mei.db", "好评")
    project.run("merge", "mei.db", "--study", "backup.db")
    assert given(project, study="backup.db") == ["好评"] * 6


@pytest.mark.parametrize("joining_since", [[], ["yan"], ["yan", "WEI"]])
def test_someone_who_joined_after_the_backup_comes_home_under_their_own_name(project, joining_since):
    project.init(training=0, validation=3)
    project.run("backup", "--out", "backup.db")
    project.run("panel", "add", "wei")
    project.run("pack", "--as", "wei", "--out", "wei.db")
    hand_in(project, "wei", "wei.db", "好评")
    Path("backup.db").replace("study.db")
    for name in joining_since:
        project.run("panel", "add", name)
    project.run("merge", "wei.db")
    name = "WEI" if "WEI" in joining_since else "wei"
    assert ({row["annotator"] for row in project.answers()}, phase(project, name)) == ({name}, "done")
    assert "New answers: 0. Other changes: 0." in project.run("merge", "wei.db")
    assert len(project.json("panel", "list")) == len({*PANEL, *joining_since, name})
