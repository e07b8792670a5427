"""A whole study through `labelling/`, with no user interface."""

import subprocess
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import msgspec
import pytest

from annotator.core.records import Response
from annotator.labelling import views
from annotator.labelling.flow import Flow
from annotator.labelling.refusals import Refused
from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from tests.support.project import PANEL, wrong


class Person:
    """Looks at each view for a second, then acts. Every view is also written as JSON, as a page would get it."""

    def __init__(self, store, name):
        self.flow, self.sent, self._seconds = Flow(Worklist(store, name)), b"", count(0, 2)

    @property
    def view(self):
        return self.flow.view

    def __getattr__(self, action):
        def act(*arguments, after=1.0):
            self.sent += msgspec.json.encode(self.view)
            now = next(self._seconds)
            self.flow.seen.shown_at = now
            self.flow.seen.note(action, now + after, now + after)
            return getattr(self.flow, action)(*arguments)

        return act

    def give(self, entry, **timing):
        self.answer(self.view.card.item.id, entry, **timing)


@pytest.fixture
def arrive(project):
    with ExitStack() as stack:
        yield lambda name: Person(stack.enter_context(Store.open(Path("study.db"))), name)


def refused(reason):
    return pytest.raises(Refused, check=lambda refusal: refusal.reason == reason)


def test_a_whole_study(project, arrive):
    project.init("--consent", training=2, validation=4)
    items = {item["item"]: item for item in project.items(phase=None)}
    people = {name: arrive(name) for name in PANEL}
    for name, person in people.items():
        person.agree()
        person.give_background({"language": "粤语"})
        assert [row.progress.stage for row in person.view.tasks] == ["training"]
        person.open_task("reviews")
        person.start()
        for done in (1, 2):
            person.give(items[person.view.card.item.id]["gold"])
            assert (person.view.feedback.score, person.view.running_score.points) == (1, done)
            person.go_on()
        person.begin_text("note", "")
        person.send_text("note", "", f"{name}的心得")
        person.leave_discussion()
        person.confirm()
    hard = project.items()[0]["item"]
    for name, person in people.items():
        person.refresh()
        if isinstance(person.view, views.DiscussionView):
            assert [note.text for note in person.view.notes[""]] == [f"{each}的心得" for each in sorted(PANEL)]
            person.leave_discussion()
        while isinstance(person.view, views.ItemView):
            item = items[person.view.card.item.id]
            assert person.view.feedback is None
            person.give(wrong(item) if item["item"] == hard and name != "lan" else item["gold"])
        person.ask_to_hand_in()
        person.confirm()
        assert person.view.all_done
    result = project.json("aggregate")
    assert (result["complete"], result["score"], result["mean_individual"]) == (True, 75, pytest.approx(250 / 3))


def test_nothing_comes_before_consent(project, arrive):
    project.init("--consent", training=0)
    mei = arrive("mei")
    for attempt in (mei.go_home, lambda: mei.open_task("reviews"), lambda: mei.give_background({})):
        with refused("no_consent"):
            attempt()
    with project.work("mei") as work:
        for attempt in (lambda: work.card("validation", 0), lambda: work.answer("validation", 0, Response("好评"))):
            with refused("no_consent"):
                attempt()


@pytest.mark.parametrize("consent", [[], ["--consent"]])
def test_nothing_about_a_task_is_given_before_one_is_open(project, arrive, consent):
    project.init(*consent)
    mei = arrive("mei")
    for action, *arguments in (
        ["discussion"],
        ["guidelines", "reviews" if consent else ""],
        ["begin_text", "note", ""],
        ["keep_text", "flag", "", "字"],
        ["send_text", "note", "", "字"],
    ):
        with pytest.raises(Refused):
            getattr(mei, action)(*arguments)


def test_an_answer_names_its_item_which_must_have_been_seen(project, arrive):
    project.init(training=0)
    mei = arrive("mei")
    mei.open_task("reviews")
    mei.start()
    first = mei.view.card.item.id
    with refused("unseen"):
        mei.give("好评", after=0.4)
    with refused("not_an_answer"):
        mei.give("乱写")
    mei.give("好评")
    with refused("other_item"):
        mei.answer(first, "差评")
    assert [(row["item"], row["answer"]) for row in project.answers()] == [(first, "好评")]


def test_each_phase_refuses_what_belongs_to_another(project, arrive):
    project.init(training=1, validation=2, panel=["mei"])
    mei = arrive("mei")
    mei.open_task("reviews")
    mei.start()
    validation = project.items()[0]["item"]
    for reason, attempt in (
        ("unanswered", mei.go_on),
        ("no_item_there", lambda: mei.go_to(0)),
        ("wrong_stage", mei.open_overview),
        ("wrong_stage", mei.discussion),
        ("wrong_stage", mei.confirm),
        ("notes_frozen", lambda: mei.send_text("note", "", "太早")),
        ("wrong_stage", lambda: mei.begin_text("flag", validation)),
    ):
        with refused(reason):
            attempt()
    mei.give("好评")
    with refused("enter_to_go_on"):
        mei.give("差评")
    mei.go_on()
    with refused("other_item"):
        mei.send_text("note", validation, "第一题选好评")
    mei.leave_discussion()
    mei.confirm()
    mei.keep_text("note", "", "太晚")
    with refused("notes_frozen"):
        mei.send_text("note", "", "太晚")
    mei.give(None)
    mei.open_overview()
    with refused("unanswered"):
        mei.ask_to_hand_in()
    mei.go_to_unanswered()
    mei.give("好评")
    mei.ask_to_hand_in()
    mei.confirm()
    mei.open_task("reviews")
    with refused("final"):
        mei.go_to(0)


def test_no_view_holds_a_validation_gold_or_an_aid_that_is_not_being_recorded(project, arrive):
    rows = [{"text": f"银行{n}", "gold": f"秘密{n}"} for n in range(3)]
    project.init_task('kind = "text"\naids = ["readings"]\nfields = ["text"]\n[data]\ngold = "gold"', rows, training=1)
    project.run("advance")
    mei = arrive("mei")
    mei.open_task("own")
    mei.start()
    mei.give("甲")
    mei.go_on()
    mei.give("乙")
    assert "háng" not in mei.sent.decode()
    mei.switch_aids()
    mei.give("丙")
    mei.sent += msgspec.json.encode([mei.view, mei.discussion(), mei.guidelines(), mei.overview_cards(0, 2)])
    assert mei.sent.decode().count("háng") == 1
    assert [item["gold"][0].encode() in mei.sent for item in project.items(phase=None)] == [True, False, False]
    assert project.json("aggregate", "--detail")["tasks"][0]["aids"] == {"readings": 1}


def test_it_loads_no_front_end():
    program = "import sys, annotator.labelling.flow; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "annotator.labelling.views" in loaded and not {"textual", "rich", "typer"} & set(loaded)
