"""Studies and packets that the first release wrote."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from annotator.store.formats import format_2

FIXTURES = Path(__file__).parent.parent / "fixtures"
SAID = json.loads((FIXTURES / "format-1-running.json").read_bytes())


@pytest.fixture
def running(project):
    for name, copy in (("running", "study"), ("handed-in", "packet"), ("stale", "stale")):
        shutil.copy(FIXTURES / f"format-1-{name}.db", f"{copy}.db")
    return project


def test_it_gives_the_same_log_answers_and_scores_and_its_packets_merge_unchanged(running):
    assert [entry["text"] for entry in running.json("status")["log"]] == SAID["log"]
    assert "simulated-b: 15 added" in running.run("merge", "packet.db")
    assert Path("packet.db").read_bytes() == (FIXTURES / "format-1-handed-in.db").read_bytes()
    assert running.answers() == SAID["answers"]
    result = running.json("aggregate")
    assert [result["score"], *result["ci"]] == pytest.approx([SAID["score"], *SAID["ci"]])
    for task in result["tasks"]:
        ours = task | {"model": task["models"][0]["score"], "p": task["models"][0]["against_headline"]["p"]}
        for key, value in SAID["tasks"][task["task"]].items():
            shared = {name: ours[key][name] for name in value} if isinstance(value, dict) else ours[key]
            assert shared == pytest.approx(value), (task["task"], key)


def test_its_packets_merge_after_it_is_changed(running):
    Path("g.txt").write_text("新的指南", encoding="utf-8")
    running.run("amend", "guidelines", "g.txt", "--task", "mood")
    running.run("panel", "rename", "simulated-b", "simulated-e")
    running.run("panel", "erase", "simulated-a", "--yes")
    assert "simulated-e: 15 added" in running.run("merge", "packet.db")
    assert "erased" in running.refusal("merge", "stale.db")
    assert "whether results had been seen is not recorded" in running.run("export", "--format", "report")


def test_its_hand_ins_are_final(running):
    running.run("merge", "packet.db")
    assert "simulated-a: 0 added, 0 changed, 14 set aside" in running.run("merge", "stale.db")
    phases = {each["annotator"]: each["phase"] for each in running.json("status")["tasks"][0]["annotators"]}
    assert (running.answers(), list(phases.values())) == (SAID["answers"], ["done", "done", "validation"])


def test_its_drafts_are_kept_and_its_reading_aids_and_log_give_nothing_away(running):
    with running.work("simulated-c", task="translate") as work:
        assert [draft.content for draft in work.unsent()] == ["改了一半"]
    with running.work("simulated-c", task="mood") as work:
        readings = work.card("validation", 0).item.analyses["text"].readings
    assert readings[:7] == ["ngo5", "daa2", "", "", "bei2", "", ""]
    report = running.run("export", "--format", "report")
    assert "Simulated 4 withdrew." in report
    assert [text for text in ("生病了", "simulated-a", "from-d.csv", "model.jsonl") if text in report] == []


def test_a_file_that_it_was_made_from_is_known_by_its_name(running):
    running.run("status")
    Path("mood.jsonl").write_text("edited since", encoding="utf-8")
    assert "was made from" in running.refusal("export", "--format", "items", "--out", "mood.jsonl")


def test_a_migration_that_fails_changes_nothing(running, monkeypatch):
    def fail(db):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(format_2, "_name_drafts_by_task", fail)
    running.refusal("status")
    with closing(sqlite3.connect("study.db")) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(1,)]
