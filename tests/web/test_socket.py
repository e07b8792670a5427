"""What the server does with the page's requests."""

import json
import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest

from annotator.core.records import Response
from annotator.labelling.worklist import Worklist
from annotator.store.connection import Connection
from annotator.store.failures import StorageError
from annotator.store.study_file import Store
from annotator.web.messages import Request
from annotator.web.visit import Visit
from tests.support.serving import Server, invite
from tests.support.tabs import socket_to

TRANSLATION = 'kind = "text"\nmetric = "chrf"\nfields = ["text"]\n[data]\ngold = "gold"'
ACTIONS = [
    *("hello", "draft", "assist", "present", "agree", "background", "language", "home", "task", "start", "answer"),
    *("abstain", "go_on", "go_to", "aids", "overview", "rows", "unanswered", "hand_in", "leave_discussion", "send"),
    *("first_draft", "discard", "cancel", "confirm", "turn", "close", "guidelines", "notes", "topic", "note", "flag"),
    *("pause", "help", "nonsense"),
]


def stored_answers():
    with closing(sqlite3.connect("study.db")) as db:
        return [content for (content,) in db.execute("SELECT content FROM answers")]


async def test_a_request_that_is_sent_twice_stores_one_answer_even_across_a_restart(project):
    project.init(training=0, validation=1)
    secret = invite(project, "mei")
    with Server() as server:
        async with socket_to(server, secret) as page:
            await page.start("reviews")
            await page.do("answer", "好评")
            again = json.dumps(page.last)
            assert (await page.exchange(again))["tone"] == "saved"
            await page.do("go_to", "0")
    with Server() as server:
        async with socket_to(server, secret) as page:
            assert (await page.exchange(again))["tone"] == "saved"
            other = json.dumps(json.loads(again) | {"id": "other", "value": "差评"})
            assert "Not saved: item 1" in (await page.exchange(other))["message"]
    assert stored_answers() == ['"好评"']


async def test_a_hand_in_that_discards_a_draft_goes_through_on_a_new_connection(project):
    project.init_task(TRANSLATION, [{"text": "句", "gold": "答"}])
    secret = invite(project, "mei")
    with Server() as server:
        async with socket_to(server, secret) as page:
            await page.start("own")
            for step, text in (
                ("answer", "答"),
                ("go_to", None),
                ("overview", "改"),
                ("hand_in", None),
                ("discard", None),
            ):
                await page.do(step, "0", fields={"text": text} if text else {})
        async with socket_to(server, secret) as again:
            assert "Handed in" in (await again.do("confirm", screen=page.screen))["html"]
    assert stored_answers() == ['"答"']


async def test_an_unseen_or_repeated_press_is_not_taken_and_time_is_the_pages_own(project):
    project.init(training=0)
    with Server() as server:
        async with socket_to(server, invite(project, "mei")) as page:
            await page.start("reviews")
            assert "only just appeared" in (await page.do("answer", "好评", shown_for=0.3, worked=0.3))["message"]
            assert "held down" in (await page.do("answer", "好评", since_same=0, worked=2))["message"]
            await page.do("pause", worked=1)
            await page.do("close", worked=50)
            assert "Item 1 saved" in (await page.do("answer", "好评", worked=1000))["message"]
    assert [row["seconds"] for row in project.answers()] == ["123.3"]


async def test_requests_are_limited_in_size_and_rate_and_bad_ones_lose_nothing(project):
    project.init_task(TRANSLATION, [{"text": "句", "gold": "答"}])
    with Server() as server:
        async with socket_to(server, invite(project, "mei")) as page:
            await page.start("own")
            for bad in ("[", "[" * 100_000, '{"id": "1"}', '{"id": "1", "do": "draft", "worked": -1}', '"\\ud800"'):
                assert (await page.exchange(bad))["failed"]
            assert "too long" in (await page.do("answer", fields={"text": "长" * 20_001}))["message"]
            assert "no answer" in (await page.do("answer", fields={"text": "\u200b\u3000"}))["message"]
            began = time.monotonic()
            for _ in range(80):
                await page.exchange("")
            assert time.monotonic() - began > 1
            await page.do("answer", fields={"text": "答"})
            await page.socket.send_str("x" * 300_000)
            assert (await page.socket.receive(30)).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    assert stored_answers() == ['"答"'] and "Traceback" not in server.said


def test_it_does_not_say_saved_when_the_disk_refuses(project, monkeypatch):
    project.init(training=0)
    with Store.open(Path("study.db")) as store:
        visit, screen = Visit(Worklist(store, "mei"), "en"), ""
        for number, (action, value) in enumerate([("hello", ""), ("task", "reviews"), ("start", "")]):
            screen = visit.reply_to(Request(id=str(number), do=action, value=value, screen=screen)).screen
        answer = Request(id="a", do="answer", value="好评", screen=screen, shown_for=1)

        def full(self, attempt):
            if attempt.__name__ == "commit":
                raise StorageError.of(self.path, "disk full", "")
            return attempt()

        with monkeypatch.context() as patched:
            patched.setattr(Connection, "_patiently", full)
            reply = visit.reply_to(answer)
        assert reply.failed and "NOT SAVED (disk full)" in reply.message and not reply.html and not stored_answers()
        assert "Item 1 saved" in visit.reply_to(answer).message


@pytest.mark.parametrize("kind", ["text", "span"])
@pytest.mark.parametrize("seed", range(2))
def test_no_requests_bring_a_validation_gold_a_colleagues_answer_or_a_crash(project, seed, kind):
    rows = [{"text": f"第{n}句话", "gold": f"GOLD{n}."} for n in range(5)]
    project.init_task(
        f'kind = "{kind}"\nfields = ["text"]\n[data]\ngold = "gold"', rows, "--consent", training=1, validation=2
    )
    project.run("advance")
    with Store.open(Path("study.db")) as store:
        Worklist(store, "jun").give_consent({})
    with project.work("jun") as work:
        work.answer("training", 0, Response("shared", 1))
        work.answer("validation", 0, Response("COLLEAGUE", 1))
    ids, dice, heard = [each["item"] for each in project.items(phase=None)], random.Random(seed), ""
    values = ["", "own", "0", "1", "-1", "99", "zh-Hant", "up", *ids]
    forms = [
        {},
        {"text": "第"},
        {"text": "x", "start": "0", "end": "2"},
        {"start": "7", "end": "3"},
        {"start": "x", "end": "y"},
    ]
    with Store.open(Path("study.db")) as store:
        visit, screen, html = Visit(Worklist(store, "mei"), "en"), "", ""
        for number in range(2000):
            offered = [each.split('"') for each in html.split('data-do="')[1:]]
            action, value = dice.choice(ACTIONS), dice.choice(values)
            if offered and dice.random() < 0.75:
                action, _, value, *_ = dice.choice(offered)
            if dice.random() < 0.03:
                visit = Visit(Worklist(store, "mei"), "en")
            reply = visit.reply_to(
                Request(id=str(number), do=action, value=value, screen=screen, fields=dice.choice(forms), shown_for=1)
            )
            screen, html = reply.screen or screen, reply.html or html
            heard += f"{reply}{visit.update()}"
    [training] = project.items(phase="training")
    assert training["gold"][0] in heard and "shared" in heard and ids[-1] in heard
    assert [each for each in ["COLLEAGUE", *(item["gold"][0] for item in project.items())] if each in heard] == []


def on_the_first_item(project, visitor, settings, gold):
    project.init_task(f'fields = ["text"]\n{settings}\n[data]\ngold = "gold"', [{"text": "张三在北京", "gold": gold}])
    press = visitor("mei")
    press("task", "own")
    assert 'id="item"' in press("start")
    return press


@pytest.mark.parametrize(
    ("settings", "gold", "fields"),
    [
        ('kind = "span"', "北京", {"start": "3", "end": "99"}),
        ('kind = "multi-label"\nlabels = ["喜", "怒"]', ["喜"], {"parts": '["喜", "哀"]'}),
    ],
)
def test_an_answer_that_is_partly_wrong_is_not_stored_in_part(project, visitor, settings, gold, fields):
    on_the_first_item(project, visitor, settings, gold)("answer", **fields)
    assert stored_answers() == []


def test_an_item_is_not_answered_from_a_page_that_hides_it(project, visitor):
    press = on_the_first_item(project, visitor, 'kind = "text"', "答")
    press("pause")
    press("answer", text="答")
    assert stored_answers() == []


@pytest.mark.parametrize(
    ("settings", "keypad"),
    [
        ('kind = "rating"\nscale = { low = 0, high = 100 }', "numeric"),
        ('kind = "rating"\nscale = { low = 0, high = 5, step = 0.1 }', "decimal"),
        ('kind = "rating"\nlabels = ["0.5", "1", "1.5"]', "decimal"),
        ('kind = "rating"\nscale = { low = -3, high = 3 }', "text"),
        ('kind = "number"', "text"),
    ],
)
def test_a_phone_gets_a_keypad_only_if_it_can_type_every_answer(project, visitor, settings, keypad):
    assert f'inputmode="{keypad}"' in on_the_first_item(project, visitor, settings, 1)("hello")
