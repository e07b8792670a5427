"""Killing the program at random moments, and writing from many processes at once.

The tests run a few rounds. For the full run: python -m tests.support.faults
"""

import multiprocessing
import os
import random
import shutil
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import chdir, closing
from pathlib import Path

from annotator.core.records import Response
from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from tests.support.project import Project, answer_all, reviews
from tests.support.terminal import ENTER, HASTY, Terminal

_FORK = multiprocessing.get_context("fork") if os.name == "posix" else None
ITEMS = 1500
CHANGES = {
    "amend": ("amend", "items", "all"),
    "erase": ("panel", "erase", "Zhou Xiaolan", "--yes"),
    "migration": ("panel", "list"),
}
_FORMAT_1 = Path(__file__).parent.parent / "fixtures/format-1-running.db"


def answers_in(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        [(stored, counted)] = db.execute("SELECT (SELECT count(*) FROM answers), count(answer) FROM slots")
    assert stored == counted
    return stored


def _run_killed(action, delay):
    """In a fork, so that the blow lands in the work and not in Python's start-up."""
    process = _FORK.Process(target=action)
    process.start()
    process.join(delay)
    process.kill()
    process.join()


def kill_command(project, command, rounds, dice):
    """Every kill must leave all of the command's work or none. Returns how often each happened."""
    project.init(rows=reviews(ITEMS), training=0, validation="all")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    shutil.copy("study.db", "fresh.db")
    if command == "merge":
        with Store.open(Path("mei.db")) as packet, packet.writing():
            answer_all(Worklist(packet, "mei").tasks[0], "validation")
    elif command == "import":
        project.give_golds(panel=["mei"])

    def act():
        if command == "init":
            project.init(rows=reviews(ITEMS), training=0, validation="all")
        else:
            project.run(command, "mei.db" if command == "merge" else "given.csv")

    def reset():
        Path("study.db").unlink(missing_ok=True)
        if command != "init":
            shutil.copy("fresh.db", "study.db")

    reset()
    began = time.monotonic()
    _run_killed(act, 60)
    usual, outcomes = time.monotonic() - began, Counter()
    for _ in range(rounds):
        reset()
        _run_killed(act, dice.uniform(0.3, 1.1) * usual)
        if command == "init":
            done = Path("study.db").exists()
            assert not done or (answers_in("study.db"), len(project.items())) == (0, ITEMS)
        else:
            done = answers_in("study.db")
            assert done in (0, ITEMS)
        outcomes["whole" if done else "nothing"] += 1
    return outcomes


def _sizes():
    with closing(sqlite3.connect("study.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        counts = {name: db.execute(f"SELECT count(*) FROM {name}").fetchone() for name in tables if name != "meta"}
        return db.execute("PRAGMA user_version").fetchone(), counts


def kill_change(project, change, rounds, dice):
    """As `kill_command`. The next command must work, and after it no byte may be left of someone erased."""
    project.init(rows=reviews(ITEMS), training=0, validation=ITEMS // 2, panel=("mei", "jun", "Zhou Xiaolan"))
    project.give_golds(panel=["mei", "Zhou Xiaolan"])
    shutil.copy(_FORMAT_1 if change == "migration" else "study.db", "fresh.db")

    def run(delay):
        shutil.copy("fresh.db", "study.db")
        began = time.monotonic()
        _run_killed(lambda: project.run(*CHANGES[change]), delay)
        return time.monotonic() - began

    run(0)
    before, usual = _sizes(), run(60)
    after, outcomes = _sizes(), Counter()
    for _ in range(rounds):
        run(dice.uniform(0.3, 1.1) * usual)
        left = _sizes()
        assert left in (before, after) and before != after
        project.run("status")
        assert change != "erase" or (b"Xiaolan" in Path("study.db").read_bytes()) == (left == before)
        outcomes["whole" if left == after else "nothing"] += 1
    return outcomes


def kill_labelling(project, rounds, dice):
    """An answer is acknowledged once the next item has shown."""
    project.init(rows=reviews(ITEMS), training=0, validation="all")
    outcomes, stored = Counter(), 0
    for number in range(rounds):
        with Terminal("label", "--as", "mei", "--task", "reviews", program=HASTY) as app:
            if number == 0:
                app.wait_for("Enter Continue")
                app.press(ENTER)
            app.wait_for(f" {stored + 1}/{ITEMS}")
            app.press("1", then=f" {stored + 2}/{ITEMS}")
            app.press("2")
            time.sleep(dice.uniform(0, 0.006))
            app.process.kill(9)
            app.finish()
            acknowledged = stored + 1 + (f" {stored + 3}/{ITEMS}" in app.text)
        before, stored = stored, answers_in("study.db")
        assert acknowledged <= stored <= before + 2
        outcomes["whole" if stored == before + 2 else "nothing"] += 1
    return outcomes


def _write(name, count, pause):
    with Store.open(Path("study.db")) as store:
        work = Worklist(store, name).tasks[0]
        for position in range(count):
            work.answer("validation", position, Response("好评", 1))
            time.sleep(pause * random.random())


def crowd(project, writers, each, pause=0.0):
    """Writers, with aggregate and backup running beside them. Returns how many backups were made meanwhile."""
    names = [f"w{number}" for number in range(writers)]
    project.init(rows=reviews(each), training=0, validation="all", panel=names)
    processes = [_FORK.Process(target=_write, args=(name, each, pause)) for name in names]
    for process in processes:
        process.start()
    copied = []
    while not copied or any(process.is_alive() for process in processes):
        project.run("aggregate")
        project.run("backup", "--out", f"copy{len(copied)}.db")
        copied.append(answers_in(f"copy{len(copied)}.db"))
    assert [process.join() or process.exitcode for process in processes] == [0] * writers
    assert answers_in("study.db") == writers * each and copied == sorted(copied)
    return len(copied)


if __name__ == "__main__":
    for what in ("labelling", "init", "import", "merge", *CHANGES, "crowd"):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            if what == "crowd":
                print("50 writers, 100 answers each; backups beside them:", crowd(Project(), 50, 100, 0.1))
            elif what == "labelling":
                print(what, dict(kill_labelling(Project(), 50, random.Random(0))))
            else:
                kill = kill_change if what in CHANGES else kill_command
                print(what, dict(kill(Project(), what, 50, random.Random(0))))
