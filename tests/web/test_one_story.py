"""One scripted story gives the same stored study through the terminal and through the page."""

import sqlite3
from contextlib import closing

from tests.support.project import answer_all
from tests.support.serving import Server, invite
from tests.support.tabs import Tab
from tests.support.terminal import ENTER, ESCAPE, Terminal, ctrl

# What to do, and what then shows. Text is typed; the rest are the keys that both front ends have.
STORY = [
    ("Enter", "Continue"),
    ("Enter", "1/2"),
    ("1", "Answer:"),
    ("Enter", "2/2"),
    ("Control+k", "You abstained"),
    ("Enter", "I am ready"),
    ("Control+y", "When everyone is ready"),
    ("Enter", "1/3"),
    ("2", "2/3"),
    ("Control+]", "What is wrong"),
    ("有错字，请看。", None),
    ("Enter", "flagged"),
    ("Control+g", "Labels"),
    ("Escape", "2/3"),
    ("Control+k", "3/3"),
    ("Control+b", "2/3"),
    ("Control+b", "1/3"),
    ("3", "3/3"),
    ("1", "All answered"),
    ("Enter", "Hand in now?"),
    ("Enter", "Handed in"),
]
IN_TERMINAL = {"Enter": ENTER, "Escape": ESCAPE, "Control+]": "\x1d"}


def stored(study):
    queries = (
        "SELECT annotator, item, revision, content, aids, source FROM answers ORDER BY id",
        "SELECT * FROM slots ORDER BY 1, 2, 3, 4",
        "SELECT kind, task, actor, key, value FROM events WHERE kind NOT IN ('time', 'invitation', 'served')"
        " ORDER BY 1, 2, 3",
    )
    with closing(sqlite3.connect(study)) as db:
        return [db.execute(query).fetchall() for query in queries]


def test_the_same_story_stores_the_same_study(project, browser):
    for study in ("terminal.db", "study.db"):
        project.init("--study", study, training=2, validation=3, panel=["mei", "jun"])
        with project.work("jun", study) as work:
            answer_all(work, "training")
            work.say_ready()
    with Terminal("label", "--as", "mei", "--study", "terminal.db") as app:
        app.wait_for("Enter Open")
        for step, then in STORY:
            keys = IN_TERMINAL.get(step) or (ctrl(step[-1]) if step.startswith("Control") else step)
            app.press(keys, then=then or step)
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}")
        tab.wait_for("Training 0/2")
        for step, then in STORY:
            tab.press(step, then) if then else tab.page.keyboard.type(step)
    assert stored("study.db") == stored("terminal.db") and len(stored("study.db")[0]) == 8 and tab.troubles == []
