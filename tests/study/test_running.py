import stat
import sys
from pathlib import Path

import pytest

from annotator.core.records import Response
from annotator.labelling.refusals import Refused
from tests.support.project import PANEL, answer_all, right, write_csv, wrong


def phases(project):
    return {each["annotator"]: each["phase"] for each in project.json("status")["tasks"][0]["annotators"]}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_study_its_backup_and_its_packets_are_readable_by_their_owner_only(project):
    project.init()
    project.run("backup", "--out", "copy.db")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    assert [stat.S_IMODE(path.stat().st_mode) for path in Path().glob("*.db")] == [0o600] * 3


def test_no_command_overwrites_a_study(project):
    project.init()
    for command in (
        ("init", "--protocol", "cantonese", "--annotators", "a"),
        ("demo", "--auto", "--study", "study.db"),
        ("export", "--format", "items", "--out", "study.db"),
        ("pack", "--as", "mei", "--out", "study.db"),
        ("backup", "--out", "study.db"),
    ):
        assert "never overwritten" in project.refusal(*command)


def test_validation_opens_when_the_whole_panel_is_ready(project):
    project.init()
    project.train("mei", ready=True)
    project.train("jun")
    assert phases(project) == {"mei": "waiting", "jun": "discussion", "lan": "training"}
    with project.work("mei") as work:
        for peek in (lambda: work.card("validation", 0), lambda: work.answer("validation", 0, Response("好评"))):
            with pytest.raises(Refused):
                peek()
    with project.work("lan") as work:
        for peek in (work.discussion.topics, work.say_ready, lambda: work.feedback(0)):
            with pytest.raises(Refused):
                peek()
    project.train("jun", "lan", ready=True)
    assert set(phases(project).values()) == {"validation"}


def test_advance_is_logged_and_a_latecomer_still_trains_first(project):
    project.init()
    project.train("mei")
    project.run("advance", "--task", "Reviews")
    project.run("panel", "add", "小王")
    assert phases(project) == {"mei": "validation", "jun": "training", "lan": "training", "小王": "training"}
    project.train("小王")
    assert phases(project)["小王"] == "validation"
    assert "opened validation of reviews" in project.json("status")["log"][0]["text"]
    assert "already on the panel" in project.refusal("panel", "add", "MEI")


def test_a_drop_out_does_not_block_the_rest_and_can_come_back(project):
    project.init()
    project.train("mei", "jun", ready=True)
    assert "Validation has opened" in project.run("panel", "withdraw", "lan")
    assert "has withdrawn" in project.refusal("label", "--as", "lan")
    project.run("panel", "add", "lan")
    assert phases(project) == {"mei": "validation", "jun": "validation", "lan": "training"}


def test_a_revision_is_kept_and_exported_once(project):
    project.init(training=0, validation=50)
    for name in PANEL:
        with project.work(name) as work:
            answer_all(work, "validation")
    with project.work("mei") as work:
        work.answer("validation", 3, Response("差评", 20))
    rows = project.answers()
    assert len(rows) == 150 and [row["answer"] for row in rows].count("差评") == 1
    assert "mei,50,0.0,2.0,0.0,2.0" in project.run("export", "--format", "timesheet")


def test_status_gives_no_hint_of_accuracy(project):
    views = []
    for study, wrong_on in (("good.db", 0), ("bad.db", 10)):
        project.init("--study", study)
        project.give_golds("--study", study, wrong_on=wrong_on)
        views.append(project.run("status", "--study", study))
    assert views[0] == views[1]


def test_importing_a_file_twice_adds_nothing_even_after_a_revision(project):
    project.init(training=0)
    assert "Added 30 answers" in project.give_golds()
    with project.work("mei") as work:
        work.answer("validation", 0, Response(None))
    before = project.answers()
    assert "Added 0 answers" in project.run("import", "given.csv")
    assert project.answers() == before and project.json("aggregate")["tasks"][0]["imported"] == 29


def test_a_later_import_replaces_an_answer_but_an_empty_cell_does_not(project):
    project.init()
    project.give_golds()
    said = project.give(lambda item, n, name: wrong(item) if n == 0 else "" if n == 1 else right(item))
    assert (
        "1 row replacing an earlier answer of jun" in said and "3 rows empty, where the earlier answer is kept" in said
    )
    assert project.json("aggregate")["score"] == 90


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answer": "好坪"}, "line 3: '好坪' is not a label of reviews."),
        ({"annotator": "mie"}, "line 3: 'mie' is not on the panel.\nDid you mean 'mei'?"),
        ({"item": "7"}, "line 3: '7' is not a validation item"),
        ({"task": "review"}, "Did you mean 'reviews'?"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(project, change, message):
    project.init()
    rows = [{"task": "reviews", "item": item["item"], "annotator": "mei", "answer": "好评"} for item in project.items()]
    rows[1] |= change
    assert message in project.refusal("import", write_csv("given.csv", rows))


def test_import_takes_display_names_in_any_script(project, made_up):
    project.run(
        "init",
        "--protocol",
        "fewclue",
        "--task",
        "tnews",
        "--data",
        made_up / "fewclue",
        "--annotators",
        "mei，jun、lan",
    )
    project.give(lambda item, n, name: {"mei": "體育", "jun": " sport", "lan": "103.0"}[name])
    assert {row["answer"] for row in project.answers()} == {"103"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["status", "--study", "nowhere.db"], "There is no study at nowhere.db"),
        (["status", "--study", "reviews.csv"], "reviews.csv is not a study"),
        (["label", "--as", "mei"], "needs a terminal"),
        (["export", "--format", "answer"], "'answer' is not one of"),
        (["export", "--format", "items", "--out", "no/folder"], "does not exist"),
        (["init", "--study", "new.db", "--annotators", "a,A", "--protocol", "fewclue"], "named twice"),
        (["init", "--study", "new.db", "--annotators", "a", "--protocol", "fewclue"], "annotate fetch fewclue"),
        (["init", "--study", "new.db", "--annotators", "a", "--protocol", "fewclu"], "Did you mean 'fewclue'?"),
        (["agregate"], "No such command"),
    ],
)
def test_a_mistake_gets_its_cause_in_two_lines(project, command, message):
    project.init()
    assert message in project.refusal(*command)


def test_a_sheet_that_is_mostly_empty_is_not_taken_for_abstentions(project):
    project.init()
    rows = [
        {"task": "reviews", "item": i["item"], "annotator": n, "answer": right(i) * (n == "mei")}
        for i in project.items()
        for n in PANEL
    ]
    assert "10 of jun's 10 answers are empty" in project.refusal("import", write_csv("sheet.csv", rows))
    project.run("import", "sheet.csv", "--empty", "skip")
    assert len(project.answers()) == 10 and "10 answers so far" in " ".join(project.run("aggregate").split())


def test_an_old_export_does_not_undo_a_revision_unless_asked(project):
    project.init(training=0)
    with project.work("mei") as work:
        work.answer("validation", 0, Response("好评"))
        project.run("export", "--format", "answers", "--out", "old.csv")
        work.answer("validation", 0, Response("差评"))
    assert "mei has since revised" in project.run("import", "old.csv") and project.answers()[0]["answer"] == "差评"
    project.run("import", "old.csv", "--again")
    assert project.answers()[0]["answer"] == "好评"


def test_a_row_says_how_many_really_voted_on_its_items(project):
    project.init()
    project.give(lambda item, n, name: right(item) if name == "mei" or n == 0 else None)
    for name in ("jun", "lan"):
        project.run("panel", "withdraw", name)
    row = project.run("export", "--format", "leaderboard")
    assert "the vote of 1 to 3 annotators" in row and "below the protocol's minimum" in row
