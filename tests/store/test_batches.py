"""Large imports and merges go in steps, and are still all or nothing."""

import shutil

import pytest

from annotator.core.records import Response
from annotator.store import batches
from annotator.store.connection import Connection
from tests.support.project import answer_all, reviews


class Killed(BaseException):
    pass


@pytest.fixture(params=["import", "merge"])
def command(request, project, monkeypatch):
    """One that brings mei's 40 answers in steps of 10."""
    project.init(rows=reviews(40), training=0, validation="all")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    with project.work("mei", "mei.db") as work:
        answer_all(work, "validation")
        work.hand_in()
    shutil.copy("study.db", "fresh.db")
    project.give_golds(panel=["mei"])
    shutil.copy("fresh.db", "study.db")
    monkeypatch.setattr(batches, "STEP_ROWS", 10)
    return request.param, {"import": "given.csv", "merge": "mei.db"}[request.param]


def before_each_write(monkeypatch, action):
    begin, busy = Connection._begin, []

    def hooked(store):
        if store._writing and store._place and not busy:
            busy.append(True)
            try:
                action()
            finally:
                busy.clear()
        begin(store)

    monkeypatch.setattr(Connection, "_begin", hooked)


def test_killed_before_any_one_of_its_writes_it_leaves_all_or_nothing(project, monkeypatch, command):
    left, outcomes = [0], []

    def count_down():
        left[0] -= 1
        if left[0] == 0:
            raise Killed

    before_each_write(monkeypatch, count_down)
    for number in range(1, 100):
        shutil.copy("fresh.db", "study.db")
        left[0] = number
        try:
            project.run(*command)
            break
        except Killed:
            outcomes.append(project.json("status")["tasks"][0]["annotators"][0]["validation"]["done"])
            assert len(project.answers()) == outcomes[-1] and len(project.json("status")["log"]) == outcomes[-1] // 40
            project.run(*command)
            assert len(project.answers()) == 40
    assert (
        outcomes == sorted(outcomes)
        and outcomes.count(0) > 3
        and outcomes.count(40) == len(outcomes) - outcomes.count(0) > 3
    )


def test_an_annotator_answers_between_its_steps_and_never_sees_a_half_in_a_score(project, monkeypatch, command):
    seen = []
    with project.work("jun") as work, monkeypatch.context() as meanwhile:

        def answer_and_score():
            work.answer("validation", len(seen), Response("差评"))
            shutil.copy("study.db", "glimpse.db")
            seen.append(sum(row["annotator"] == "mei" for row in project.answers("--study", "glimpse.db")))

        before_each_write(meanwhile, answer_and_score)
        project.run(*command)
    assert len(seen) > 8 and set(seen) == {0, 40}
    assert len(project.answers()) == 40 + len(seen)
