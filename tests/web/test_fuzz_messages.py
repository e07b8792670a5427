"""Whatever one page sends, the server goes on, stores only sound answers, and tells no secret."""

import html
import json
import random
import re
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from annotator.server.gate import Gate
from annotator.web import site
from annotator.web.messages import LARGEST_REQUEST
from annotator.web.place import Place
from tests.support import judging
from tests.support.fuzzing import JUNK, ROUNDS, damaged, mutated
from tests.support.project import write_lines
from tests.support.serving import invite
from tests.support.tabs import socket_to
from tests.web.test_socket import ACTIONS

SECRET = "SECRET"
MANY = ",".join(f"类{each}" for each in "甲乙丙丁戊己庚辛壬癸子丑")
ENTITY = {"start": 0, "end": 2, "label": "类甲", "text": "张三"}
# The options of `init`, a gold, and the form of a sound answer.
KINDS = {
    "choice": (["--labels", MANY], "类甲", {"query": "l", "first": "0", "listed": "l"}),
    "multi-label": (["--labels", MANY], ["类甲"], {"parts": ["类甲", "类乙"], "query": ""}),
    "rating": (["--scale", "0:100"], 7, {"text": "42"}),
    "entities": (["--labels", MANY], [ENTITY], {"parts": [ENTITY], "text": "", "start": "", "end": ""}),
    "span": ([], "北京", {"text": "北", "start": "0", "end": "2", "as_typed": ""}),
    "text": ([], "答", {"text": "回答"}),
    "number": ([], 7, {"text": "1/3"}),
    "preference": (None, None, {}),
}
TEXTS = [
    *("", " ", "\0", "\u200b", "\ud83d", "²", "٣", "NaN", "inf", "1e999", "1/0", "-1", "0", "1", "5", "99", "9" * 30),
    *("none", "left", "down", "zh-Hant", "d", "类甲", "张三", "bj", "(", "[" * 5000, "字" * 20_001, "9" * 5000),
]
VALUES = [*JUNK, *TEXTS, float("nan"), 0, 2, 3, 99, 0.5, 1e9]
# A decoder skips a part that it does not know, but has to walk through it.
DEEP = "[" * 40_000 + "]" * 40_000


def make_study(project, kind):
    """Nobody has every item."""
    options, gold, _ = KINDS[kind]
    shared = "--per-item", 2, "--validation", 6, "--consent"
    if options is None:
        assert judging.make(project, *shared, training=1).status == 0
    else:
        data = write_lines("d.jsonl", [{"text": f"张三在北京😀 第{n}次", "gold": gold} for n in range(8)])
        columns = "--data", data, "--text", "text", "--gold", "gold", "--kind", kind
        project.run("init", *columns, *options, *shared, "--training", 1, "--annotators", "mei,jun,lan")


def sql(statement, rows=None):
    with closing(sqlite3.connect("study.db")) as db, db:
        return (db.execute(statement) if rows is None else db.executemany(statement, rows)).fetchall()


@asynccontextmanager
async def serving(told):
    gate = Gate(Path("study.db"), 10, told.append)
    server = site.Site(gate)
    server.url = f"http://127.0.0.1:{await server.start('127.0.0.1', 0, None)}"
    server.origins = [server.url]
    try:
        yield server
    finally:
        await gate.close()
        await server.stop()


class Fumbler:
    """Presses what the page offers, so as to get on, and spoils or repeats about half of its requests."""

    def __init__(self, dice, form, ids):
        self.dice, self.form, self.ids, self.sent = dice, form, ids, []
        self.screen = Place().as_text()  # the last that the server named

    def message(self, page):
        dice, lot = self.dice, self.dice.random()
        request = self._press(page)
        if lot < 0.1:
            value = dice.choice(dice.choice([TEXTS, self.ids]))
            request |= {"do": dice.choice(ACTIONS), "value": value, "is_late": dice.random() < 0.5}
        elif lot < 0.25:
            request |= {"do": dice.choice([request["do"], "answer", "draft", "assist"]), "fields": self._spoilt_form()}
        elif lot < 0.32:
            request = mutated(request, dice, VALUES)
        elif lot < 0.37:
            request["screen"] = self.spoilt_screen()
        elif lot < 0.45 and self.sent:
            earlier = dice.choice(self.sent)
            request = dice.choice([earlier, request | {"id": earlier["id"]}, request | {"screen": earlier["screen"]}])
        text = json.dumps(request, ensure_ascii=False).encode(errors="backslashreplace")
        return (damaged(text, dice) if lot > 0.97 else text).decode(errors="replace")

    def _press(self, page):
        buttons = re.findall(r'data-do="(\w+)"(?: value="([^"]*)")?([^>]*)', page.html) or [("hello", "", "")]
        weights = [10 if action in ("answer", "task") or "primary" in rest else 1 for action, _, rest in buttons]
        [(action, value, _)] = self.dice.choices(buttons, weights)
        request = {"id": str(len(self.sent)), "do": action, "value": html.unescape(value), "screen": page.screen}
        form = self.form if 'id="item"' in page.html else {"text": "备注"}
        self.sent.append(request | {"fields": _as_fields(form), "shown_for": 1, "worked": 1, "device": "phone"})
        return self.sent[-1].copy()

    def _spoilt_form(self):
        form = self.form | self.dice.choice([{}, {}, *(other for _, _, other in KINDS.values())])
        spoilt = mutated(form, self.dice, [*VALUES, *[f'[{{"other": {DEEP}}}]'] * 4])
        return _as_fields(spoilt) if isinstance(spoilt, dict) else spoilt

    def spoilt_screen(self):
        place = json.loads(self.screen)
        dice, sorts = self.dice, ("guidelines", "notes", "topic", "note", "flag", "pause")
        asides = [[dice.choice(sorts), dice.choice([*place[:3], *self.ids])] for _ in range(dice.randrange(6))]
        others = mutated(place, dice, VALUES), [*place[:4], asides, dice.randrange(-1, 9)]
        return dice.choice([*map(json.dumps, others), f"{json.dumps(place)[:-1]}, {DEEP}]"])


def _as_fields(form):
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in form.items()}


async def fumble(server, secret, fumbler, connections):
    """Returns all that the server said."""
    heard = []
    for _ in range(connections):
        async with socket_to(server, secret) as page:
            page.screen = fumbler.spoilt_screen() if fumbler.dice.random() < 0.4 else fumbler.screen
            for _ in range(fumbler.dice.randrange(30)):
                if len((message := fumbler.message(page)).encode()) < LARGEST_REQUEST:
                    heard.append(reply := await page.exchange(message))
                    assert "ended" not in reply, message[:1000]
                    fumbler.screen = reply.get("screen", fumbler.screen)
    return json.dumps(heard, ensure_ascii=False)


def assert_sound_answers(project):
    """Each is on one of mei's own items, and is read back as itself."""
    assert sql("SELECT annotator, item FROM answers EXCEPT SELECT annotator, item FROM slots") == []
    assert sql("SELECT DISTINCT name FROM answers JOIN annotators ON annotators.id = annotator") in ([], [("mei",)])
    with project.work("mei") as work:
        answer, done = work.kind.answer, work.count("validation").done
        for card in work.cards("validation", 0, work.count("validation").total) if done else ():
            if card.response and (value := card.response.value) is not None:
                assert answer.from_entry(answer.to_entry(value), card.item) == value
    return done


@pytest.mark.parametrize("kind", KINDS)
async def test_spoilt_and_stale_messages(project, monkeypatch, kind):
    monkeypatch.setattr(site, "_REQUESTS_A_SECOND", 10**6)
    make_study(project, kind)
    mei, jun = invite(project, "mei"), invite(project, "jun")
    ids = [each["item"] for each in project.items(phase=None)]
    golds = sql("SELECT gold, item FROM golds JOIN items ON id = item WHERE phase = 'validation'")
    fresh, scored = Path("study.db").read_bytes(), 0
    for seed in range(max(ROUNDS // 40, 1)):
        Path("study.db").write_bytes(fresh)
        # A label is on the screen anyway. This gold would show, or else fail to be read.
        sql("UPDATE golds SET gold = ? WHERE item = ?", [(json.dumps([SECRET]), item) for _, item in golds])
        fumbler, told = Fumbler(random.Random(f"{kind} {seed}"), KINDS[kind][2], ids), []
        async with serving(told) as server, socket_to(server, jun) as colleague:
            await colleague.do("hello")
            try:
                heard = await fumble(server, mei, fumbler, connections=4)  # as far as the discussion
                project.run("advance")
                heard += await fumble(server, mei, fumbler, connections=4)
            finally:
                assert [line for line in told if not line.endswith("connected.")] == []
            assert 'data-do="background"' in (await colleague.do("agree"))["html"]
        assert [each for each in (SECRET, "NOT SAVED", *judging.SYSTEMS) if each in heard] == []
        sql("UPDATE golds SET gold = ? WHERE item = ?", golds)
        if assert_sound_answers(project):
            scored += bool(project.json("aggregate")["tasks"])
    assert scored
