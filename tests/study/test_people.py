"""Renaming, reopening and erasing, the pass mark that binds, and pay."""

import csv
import io
import shutil
from pathlib import Path

import pytest

from annotator.core.records import Response
from annotator.labelling.refusals import Refused
from annotator.labelling.worklist import Worklist
from annotator.server import invitations
from annotator.store import golds, people
from annotator.store.study_file import Store
from tests.support.project import answer_all, write_csv

NAME = "Zhou Xiaolan"
PRIVATE = (NAME, "小兰", "我的私人笔记", "潮州话", "我的疑问", "家里有事", "13800138000")
BINDING = 'pass_mark = 75\npass_mark_binds = true\nfields = ["text"]\nlabels = ["a", "b"]\n[data]\ngold = "label"'
ROWS = [{"text": f"句子{n}", "label": "ab"[n % 2]} for n in range(40)]


def traces(file):
    content = Path(file).read_bytes().lower()
    return [each for each in PRIVATE if each.lower().encode() in content]


def stages(project):
    return {each["annotator"]: each["phase"] for each in project.json("status")["tasks"][0]["annotators"]}


@pytest.fixture
def used(project):
    project.init("--consent", panel=("mei", "jun", NAME))
    for name in ("mei", "jun", NAME):
        with Store.open(Path("study.db")) as store:
            Worklist(store, name).give_consent({"language": "潮州话" if name == NAME else "普通话"})
        project.train(name)
        with project.work(name) as work:
            work.discussion.write_note("", "我的私人笔记" if name == NAME else f"同意{NAME.upper()}的看法")
            work.say_ready()
    with project.work(NAME) as work:
        answer_all(work, "validation")
        work.flag(work.card("validation", 0).item.id, "我的疑问")
    project.run("invite", NAME)
    for name, file in ((NAME, "own.db"), (NAME, f"{NAME}.xlsx"), ("mei", "mei.db")):
        project.run("pack", "--as", name, "--out", file)
    project.run("merge", shutil.copy(f"{NAME}.xlsx", "周_13800138000.xlsx"))
    project.run("panel", "rename", NAME, "小兰")
    project.run("panel", "withdraw", "小兰", "--reason", "家里有事")
    project.run("backup", "--out", "backup.db")
    return project


def test_erasing_leaves_nothing_in_the_bytes_and_nothing_brings_it_back(used):
    assert traces("study.db") == list(PRIVATE)
    assert "--yes" in used.refusal("panel", "erase", "小兰")
    said = used.run("panel", "erase", "小兰", "--yes")
    to_delete, to_keep = said.split("Do not delete")
    assert [Path(line.strip()).name for line in to_delete.splitlines() if Path(line.strip()).is_file()] == [
        f"{NAME}.xlsx", "backup.db", "own.db", "周_13800138000.xlsx",
    ]  # fmt: skip
    assert "mei.db (mei)" in to_keep
    assert "also in" not in said
    for attempt in (("merge", "own.db"), ("merge", f"{NAME}.xlsx"), ("panel", "add", NAME), ("panel", "add", "小兰")):
        assert "erased" in used.refusal(*attempt)
    used.run("merge", "mei.db")
    used.run("panel", "add", "wei")
    assert traces("study.db") == []
    assert [each["id"] for each in used.json("panel", "list")] == [1, 2, 4]
    report = used.run("export", "--format", "report", "--real-names")
    assert "One further annotator was erased" in report
    assert f"同意{people.ERASED}的看法" in report


def test_a_new_packet_erases_them_from_a_colleagues(used):
    used.run("panel", "erase", NAME, "--yes")
    shutil.copy("mei.db", "second.db")
    used.run("pack", "--as", "mei", "--out", "mei.db")
    used.run("merge", "mei.db", "--study", "second.db")
    assert traces("mei.db") == traces("second.db") == []
    used.run("merge", "second.db")


def test_an_erasure_that_was_cut_off_is_finished_by_the_next_command(used, monkeypatch):
    with monkeypatch.context() as cut_off:
        cut_off.setattr(people, "sweep", lambda _: None)
        used.run("panel", "erase", NAME, "--yes")
    used.run("status")
    with Store.open(Path("study.db")) as store:
        assert (store.has_meta("unswept"), store.value("PRAGMA freelist_count")) == (False, 0)


def test_erasing_says_where_the_name_is_part_of_the_data(project):
    project.init(panel=("mei", "东西"))
    project.give_golds(panel=["mei"])
    said = project.run("panel", "erase", "东西", "--yes")
    assert "also in the items" in said
    assert "given.csv" not in said
    assert "last one" in project.refusal("panel", "erase", "mei", "--yes")


def test_open_apps_go_on_through_a_rename_and_an_erasure(project):
    project.init(training=0)
    with project.work("mei") as mei, project.work("jun") as jun:
        answer_all(jun, "validation", most=3)
        project.run("panel", "rename", "mei", "梅")
        project.run("panel", "erase", "jun", "--yes")
        answer_all(mei, "validation")
        mei.hand_in()
        with pytest.raises(Refused):
            jun.answer("validation", 4, Response("好评"))
    assert stages(project) == {"梅": "done", "lan": "validation"}


def test_a_renamed_person_keeps_their_invitation_and_their_old_name_is_not_given_away(project):
    project.init()
    with Store.open(Path("study.db")) as store:
        secret = invitations.invite(store, "mei")
        project.run("panel", "rename", "mei", "梅")
        assert invitations.standing(store) == {"梅": invitations.hashed(secret)}
    assert "earlier name of 梅" in project.refusal("panel", "rename", "jun", "MEI")
    assert "earlier name of 梅" in project.refusal("panel", "add", "mei")
    assert "on the panel" in project.refusal("panel", "rename", "jun", "lan")
    assert "simulated" in project.refusal("panel", "rename", "jun", "Simulated jun")
    assert "mei" not in project.run("export", "--format", "report").lower().split()
    project.run("panel", "rename", "梅", "mei")


def test_a_reopened_hand_in_can_be_revised_and_an_old_packet_does_not_close_it(project):
    project.init(training=0, validation=3)
    assert "has not handed in" in project.refusal("panel", "reopen", "mei")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    with project.work("mei", "mei.db") as work:
        answer_all(work, "validation", lambda _: "好评")
        work.hand_in()
    project.run("merge", "mei.db")
    project.run("panel", "reopen", "mei")
    project.run("merge", "mei.db")
    assert stages(project)["mei"] == "validation"
    project.run("pack", "--as", "mei", "--out", "mei.db")
    with project.work("mei", "mei.db") as work:
        work.answer("validation", 0, Response("差评"))
        work.hand_in()
    project.run("merge", "mei.db")
    assert stages(project)["mei"] == "done"
    assert sorted(each["answer"] for each in project.answers()) == ["好评", "好评", "差评"]
    assert "One hand-in of reviews was reopened" in project.run("export", "--format", "report")


def try_training(project, name, phase, right, study="study.db"):
    with Store.open(Path("study.db")) as store:
        gold = {each.item.id: each.gold[0] for each in golds.drawn_items(store, "own", phase).values()}
    with project.work(name, study) as work:
        assert work.stage() == phase
        answer_all(
            work,
            phase,
            lambda card: gold[card.item.id] if card.position < right else "ba"["ab".index(gold[card.item.id])],
        )
        if work.stage() == "discussion":
            work.say_ready()
    return set(gold)


@pytest.mark.parametrize("sharing", [(), ("--per-item", 2)])
def test_a_binding_pass_mark_gives_one_more_try_and_then_nobody_waits(project, sharing):
    project.init_task(BINDING, ROWS, *sharing, training=4, validation=6)
    assert "has not passed" in project.refusal("pack", "--as", "mei", "--out", "mei.xlsx")
    project.run("pack", "--as", "jun", "--out", "jun.db")
    first = try_training(project, "mei", "training", 3)
    try_training(project, "jun", "training", 2, "jun.db")
    second = try_training(project, "jun", "retry", 3, "jun.db")
    project.run("merge", "jun.db")
    assert (len(first), len(second - first)) == (4, 4)
    try_training(project, "lan", "training", 0)
    assert stages(project) == {"mei": "waiting", "jun": "waiting", "lan": "retry"}
    try_training(project, "lan", "retry", 2)
    assert stages(project) == {"mei": "validation", "jun": "validation", "lan": "barred"}
    assert "barred" in project.run("status")
    write_csv("lan.csv", [{"item": project.items()[0]["item"], "annotator": "lan", "answer": "a"}])
    assert "missed the pass mark" in project.refusal("import", "lan.csv")
    with project.work("lan") as work, pytest.raises(Refused):
        work.cards("validation", 0, 1)
    for name in ("mei", "jun"):
        with project.work(name) as work:
            answer_all(work, "validation")
    result = project.json("aggregate")
    assert (result["complete"], result["tasks"][0]["items"], project.json("status")["finished"]) == (True, 6, True)
    assert "2 took the second try, and 1 did not pass" in project.run("export", "--format", "report")
    project.run("export", "--format", "answers", "--out", "answers.csv")
    assert project.json("aggregate", "--answers", "answers.csv")["tasks"][0]["items"] == 6
    project.run("export", "--format", "release", "--out", "release")
    assert project.json("aggregate", "--study", "release/study.db")["notes"] == result["notes"]


def test_pay_is_the_printed_minutes_at_the_rate(project):
    project.init(training=0)
    with project.work("mei") as work:
        answer_all(work, "validation", seconds=45)
    rows = csv.DictReader(io.StringIO(project.run("export", "--format", "timesheet", "--rate", "80.2")))
    assert [(row["total_minutes"], row["pay"]) for row in rows][:2] == [("7.5", "10.03"), ("0.0", "0.00")]
    assert "--rate" in project.refusal("export", "--format", "timesheet", "--rate", "nan")
    assert "--rate" in project.refusal("export", "--format", "answers", "--rate", "5")


def test_an_exclusion_after_a_look_at_the_results_is_said_to_be_one(project):
    project.init(training=0)
    project.give_golds()
    project.run("panel", "exclude", "jun", "--reason", "careless")
    project.run("aggregate")
    project.run("panel", "exclude", "lan", "--reason", "careless")
    assert "An annotator was excluded, after results were seen." in project.json("aggregate")["notes"]
    assert "One exclusion was decided after results had been seen" in project.run("export", "--format", "report")


def test_erasing_names_the_rulings_that_may_rest_on_their_answers(project):
    project.init(training=0)
    first, second = (item["item"] for item in project.items()[:2])
    project.give(lambda item, number, name: None if number and name == "lan" else "好评")
    for item in (first, second):
        project.run("review", "--item", item, "--settle", "好评", "--reason", "agreed")
    assert f"Look again at {first}.\n" in project.run("panel", "erase", "lan", "--yes")
