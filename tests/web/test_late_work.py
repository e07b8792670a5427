"""Work that waited for the network is kept, wherever the person has got to meanwhile."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from msgspec import structs

from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from annotator.web.messages import Request
from annotator.web.place import Place
from annotator.web.visit import Visit

NUMBERS = 'kind = "number"\nfields = ["text"]\n[data]\ngold = "gold"'
IDS = count()


class Device:
    def __init__(self, store, name):
        self.store, self.name, self.screen = store, name, ""

    def connect(self):
        self.visit = Visit(Worklist(self.store, "mei"), "en")
        return self.press("hello")

    def request(self, action, value="", **fields):
        return Request(
            id=str(next(IDS)), do=action, value=value, screen=self.screen, fields=fields, shown_for=1, device=self.name
        )

    def send(self, request):
        reply = self.visit.reply_to(request)
        self.screen = reply.screen or self.screen
        return reply

    def press(self, action, value="", **fields):
        return self.send(self.request(action, value, **fields))

    def send_late(self, request):
        self.connect()
        return self.send(structs.replace(request, is_late=True))


@pytest.fixture
def devices(project):
    def start(training=0):
        rows = [{"text": f"题{n}", "gold": n} for n in range(2 + training)]
        project.init_task(NUMBERS, rows, training=training, validation=2)
        phone, laptop = (Device(stack.enter_context(Store.open(Path("study.db"))), name) for name in "AB")
        phone.connect()
        phone.press("task", "own")
        phone.press("start")
        return phone, laptop

    with ExitStack() as stack:
        yield start


def answers(project, **which):
    return [str(row["answer"]) for row in project.answers(**which)]


@pytest.mark.parametrize("phase", ["training", "validation"])
def test_an_answer_is_stored_and_the_amendment_comes_next(project, devices, phase):
    phone, _ = devices(training=2 if phase == "training" else 0)
    waiting = phone.request("answer", text="111")
    Path("new.txt").write_text("只写数字。", encoding="utf-8")
    project.run("amend", "guidelines", "new.txt", "--task", "own")
    reply = phone.send_late(waiting)
    assert reply.tone == "saved" and answers(project, phase=phase) == ["111"]
    assert 'id="changes"' in (phone.press("go_on") if phase == "training" else reply).html


def test_a_revision_a_draft_and_a_flag_outlast_a_visit_from_another_device(project, devices):
    def after_a_visit(waiting):
        laptop.connect()
        laptop.press("home")
        return phone.send_late(waiting)

    phone, laptop = devices()
    phone.press("answer", text="1")
    phone.press("go_to", "0")
    assert after_a_visit(phone.request("answer", text="2")).message == "Item 1 saved: 2"
    phone.press("flag", Place.from_text(phone.screen).item)
    after_a_visit(phone.request("send", text="题目有误"))
    assert answers(project) == ["2"] and project.json("status")["flags"][0]["comment"] == "题目有误"
    assert "item 2 is not sent" in after_a_visit(phone.request("draft", text="345")).message
    assert "345" in phone.press("task", "own").html


def test_an_answer_that_was_overtaken_is_named_and_kept_as_a_draft_until_the_hand_in(project, devices):
    phone, laptop = devices()
    waiting = phone.request("answer", text="111")
    laptop.connect()
    laptop.press("answer", text="7")
    laptop.press("answer", text="8")
    said = phone.send_late(waiting).message
    assert "item 1 has been answered" in said and said.endswith("draft: 111")
    laptop.connect()
    assert "111" in laptop.press("hand_in").html
    laptop.press("discard")
    laptop.press("confirm")
    said = phone.send_late(waiting).message
    assert "item 1 has been handed in" in said and said.endswith("was: 111") and sorted(answers(project)) == ["7", "8"]


def test_a_note_begun_before_validation_opened_is_saved(project, devices):
    phone, _ = devices(training=1)
    phone.press("answer", text="1")
    phone.press("go_on")
    phone.press("note")
    waiting = phone.request("send", text="先看单位")
    project.run("advance")
    assert phone.send_late(waiting).tone == "saved"
    with project.work("mei") as work:
        assert [note.text for note in work.discussion.notes()[""]] == ["先看单位"]


@pytest.mark.parametrize("second", ["A", "B"], ids=["another tab", "another device"])
def test_an_answer_whose_reply_was_lost_is_confirmed_after_later_work(project, devices, second):
    phone, laptop = devices()
    laptop.name = second
    phone.visit.reply_to(waiting := phone.request("answer", text="111"))
    laptop.connect()
    laptop.press("answer", text="222")
    assert phone.send_late(waiting).message == "Item 1 saved: 111" and sorted(answers(project)) == ["111", "222"]
