"""Renaming, replacing or restoring a study while programs have it open."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from annotator.core.records import Response
from annotator.store import answers, batches
from annotator.store.failures import Replaced, StorageError
from annotator.store.study_file import Store
from tests.support.faults import answers_in
from tests.support.project import answer_all, reviews
from tests.support.serving import Server, invite
from tests.support.terminal import ENTER, HASTY, Terminal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows does not let an open file be renamed")
STOPPED = "was moved, replaced or restored while it was open"
SWAPS = {"renamed": os.replace, "copied over": shutil.copyfile}


@pytest.fixture
def two_studies(project):
    project.init(rows=reviews(300), training=0, validation="all")
    project.give_golds(panel=["jun", "lan"])
    project.init("--study", "other.db", rows=reviews(300), training=0, validation="all")
    return project


def swap_and_label(project):
    Path("study.db").rename("old.db")
    Path("other.db").rename("study.db")
    with project.work("mei") as work:
        answer_all(work, "validation")


@pytest.mark.parametrize(
    ("command", "first"), [(("label", "--as", "mei"), "Enter Open"), (("status", "--watch"), "validation 0/300")]
)
def test_a_screen_that_is_open_stops_and_neither_file_is_harmed(two_studies, command, first):
    with Terminal(*command, size=(200, 24)) as app:
        app.wait_for(first)
        swap_and_label(two_studies)
        assert app.finish() == 1 and STOPPED in app.raw.decode()
    assert (answers_in("old.db"), answers_in("study.db")) == (600, 300)


@pytest.mark.parametrize("swap", SWAPS)
def test_a_server_stops_when_a_backup_is_restored_and_tells_its_annotators(project, swap):
    project.init(training=0)
    secret = invite(project, "mei")
    project.run("backup", "--out", "backup.db")
    with Server() as server, server.openssh(secret) as client:
        client.wait_for("Enter Open")
        SWAPS[swap]("backup.db", "study.db")
        project.run("invite", "--revoke", "mei")
        assert server.process.wait(30) == 1
        client.finish()
        assert "tell the coordinator" in client.raw.decode() and "answers are saved" not in client.raw.decode()[-200:]
    assert STOPPED in server.said and answers_in("study.db") == 0


@pytest.mark.parametrize("swap", SWAPS)
@pytest.mark.parametrize("other", ["twin.db", "backup.db"])
def test_no_answer_goes_into_a_file_that_took_the_studys_place(project, swap, other):
    """The twin has the same size and change counter, so SQLite by itself would trust its cache."""
    project.init("--study", "twin.db", "--seed", 1, training=0)
    project.init(training=0)
    project.run("backup", "--out", "backup.db")
    with project.work("mei") as work:
        work.card("validation", 0)
        if other == "backup.db":
            work.answer("validation", 0, Response("好评"))
        content = Path(other).read_bytes()
        SWAPS[swap](other, "study.db")
        with pytest.raises(Replaced):
            work.answer("validation", 1, Response("好评"))
    assert Path("study.db").read_bytes() == content


@pytest.mark.parametrize("swap", SWAPS)
def test_a_swap_in_the_middle_of_a_transaction_harms_neither_file(two_studies, swap):
    os.link("study.db", "old.db") if swap == "renamed" else shutil.copy("study.db", "old.db")
    content = Path("other.db").read_bytes()
    with Store.open(Path("study.db")) as store, pytest.raises(StorageError), store.writing():
        answers.record(store, 1, 1, Response("好评"))
        SWAPS[swap]("other.db", "study.db")
    assert (Path("study.db").read_bytes(), answers_in("old.db")) == (content, 600)


def test_a_copy_that_lands_just_after_a_commit_is_not_taken_for_our_own_write(two_studies, monkeypatch):
    content = Path("other.db").read_bytes()
    with Store.open(Path("study.db")) as store:
        patiently = store._patiently

        def copy_after_commit(attempt):
            result = patiently(attempt)
            if attempt.__name__ == "commit":
                shutil.copyfile("other.db", "study.db")
            return result

        monkeypatch.setattr(store, "_patiently", copy_after_commit)
        answers.record(store, 1, 1, Response("好评"))
        with pytest.raises(Replaced):
            answers.record(store, 1, 2, Response("好评"))
    assert Path("study.db").read_bytes() == content


def test_a_large_import_that_loses_its_study_is_finished_under_the_new_name(two_studies, monkeypatch):
    monkeypatch.setattr(batches, "STEP_ROWS", 50)
    carry_out, steps = batches._carry_out, []

    def swapping(store, step):
        steps.append(step)
        if len(steps) == 3:
            Path("study.db").rename("old.db")
        carry_out(store, step)

    monkeypatch.setattr(batches, "_carry_out", swapping)
    with pytest.raises(AssertionError, match=STOPPED):
        two_studies.give_golds(panel=["mei"])
    assert len(two_studies.answers("--study", "old.db")) == 900 and not Path("study.db").exists()


def test_text_that_was_being_typed_is_given_back(project):
    project.init_task('kind = "text"\nfields = ["text"]\n[data]', [{"text": "句"}])
    with Terminal("label", "--as", "mei", "--task", "own", program=HASTY) as app:
        app.wait_for("Enter Continue")
        app.press(ENTER, then=" 1/1")
        Path("study.db").rename("old.db")
        app.send("写了很久的句子")
        assert app.finish() == 1
    assert "could not be saved:\r\n写了很久的句子" in app.raw.decode()


def leave_a_hot_journal():
    """A crash in the middle of a commit: the file has been written, and the journal is still there."""
    crash = (
        "import os, sqlite3\n"
        "db = sqlite3.connect('study.db', isolation_level=None)\n"
        "db.executescript('PRAGMA cache_size = 1; BEGIN; PRAGMA user_version = 77;"
        "UPDATE slots SET answer = NULL; DELETE FROM answers')\n"
        "os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash], check=True)
    assert Path("study.db-journal").read_bytes()[0]


def test_a_crashs_journal_repairs_its_own_file_and_no_other(two_studies):
    two_studies.run("backup", "--out", "backup.db")
    two_studies.run("panel", "add", "wei")
    two_studies.run("panel", "add", "yan")
    leave_a_hot_journal()
    Path("study.db").rename("old.db")
    shutil.copy("backup.db", "study.db")
    assert "was left by a crash" in two_studies.refusal("status")
    Path("study.db-journal").rename("old.db-journal")
    assert [len(two_studies.answers("--study", name)) for name in ("old.db", "study.db")] == [600, 600]


def test_a_long_wait_for_the_study_is_shown_and_the_answer_is_saved_after_it(project):
    project.init(training=0)
    with Terminal("label", "--as", "mei", "--task", "reviews", program=HASTY) as app:
        app.wait_for("Enter Continue")
        app.press(ENTER, then=" 1/10")
        with closing(sqlite3.connect("study.db", isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            app.press("1", then="Not saved yet: waiting for another program (1 s)")
            app.send("2")
            app.pump(0.1)
        app.wait_for(lambda text: " 2/10" in text and "Not taken" in text and "waiting" not in text)
    assert [row["answer"] for row in project.answers()] == ["中评"]
