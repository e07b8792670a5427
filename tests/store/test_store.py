import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.core.records import Response
from annotator.store import answers
from annotator.store.study_file import Store
from tests.support.project import LABELS
from tests.support.screens import seated

FIXTURES = Path(__file__).parent.parent / "fixtures"


@given(st.lists(st.tuples(st.sampled_from([1, 2]), st.integers(1, 4), st.sampled_from([*LABELS, None])), max_size=25))
def test_every_answer_is_kept_and_the_first_counts_in_training_and_the_last_in_validation(project, given_answers):
    Path("study.db").unlink(missing_ok=True)
    project.init(training=2, validation=2)
    expected = {}
    with Store.open(Path("study.db")) as store:
        items = {number: (key, phase) for number, key, phase in store.rows("SELECT id, key, phase FROM items")}
        for annotator, item, value in given_answers:
            answers.record(store, annotator, item, Response(value))
            place = items[item][0], {1: "mei", 2: "jun"}[annotator]
            if items[item][1] == "validation" or place not in expected:
                expected[place] = value or ""
        assert len(list(answers.everything(store))) == len(given_answers)
    assert {(row["item"], row["annotator"]): row["answer"] for row in project.answers(phase=None)} == expected


def test_a_newer_format_and_a_foreign_database_are_refused_unchanged(project):
    project.init()
    for path, statement in (("study.db", "PRAGMA user_version = 99"), ("other.db", "CREATE TABLE t (a)")):
        with closing(sqlite3.connect(path)) as db:
            db.execute(statement)
    assert "made by a newer annotate (format 99" in project.refusal("status")
    assert "other.db is not a study" in project.refusal("advance", "--study", "other.db")


async def test_a_study_of_format_1_opens_whole(project):
    shutil.copy(FIXTURES / "format-1.db", "study.db")
    result, status = project.json("aggregate"), project.json("status")
    assert [task["score"] for task in result["tasks"]] == pytest.approx([75, 100, 75])
    assert (result["corrected"], result["models"][0]["scores"]) == (pytest.approx(275 / 3), {"choice": 100})
    assert (len(project.answers(phase=None)), status["flags"][0]["comment"]) == (54, "有疑问")
    assert "小心" in project.run("export", "--format", "report", "--real-names")
    assert "New answers: 1." in project.run("merge", shutil.copy(FIXTURES / "format-1-packet.db", "packet.db"))
    async with seated("simulated-1", "span") as seat:
        assert "北京" in seat.text


async def test_with_a_read_only_study_the_annotator_is_told_and_stays_on_the_item(project):
    project.init(training=0)
    async with seated("mei", "reviews") as seat:
        seat.app.flow.worklist._store.run("PRAGMA query_only = ON")  # file modes do not stop root
        await seat.press("enter", "1")
        assert "NOT SAVED (attempt to write a readonly database" in seat.text and " 1/10" in seat.lines[0]
    assert project.answers() == []
