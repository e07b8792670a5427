"""A press never rests on a list, a match or a preview that the page has not shown."""

from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from annotator.web.messages import Request
from annotator.web.visit import Visit
from tests.support.project import write_lines
from tests.support.serving import Server, invite
from tests.support.tabs import PHONE, Tab

LABELS = ["打车", "地图", "免费", "租车", "汽车咨询", "汽车交易", "婚庆", "家政", "交通", "政务", "社区", "音乐"]
TASKS = {
    "one": f'labels = {LABELS}\n[data]\ngold = "label"',
    "ticks": f'kind = "multi-label"\nlabels = {LABELS}\n[data]\ngold = "labels"',
    "marks": 'kind = "entities"\nlabels = ["地名", "人名"]\n[data]\ngold = "spans"',
    "span": 'kind = "span"\n[data]\ngold = "place"',
    "rating": 'kind = "rating"\nscale = { low = 0, high = 100, step = 1 }\n[data]\ngold = "points"',
}
# Requests wait in the page until the test lets them go, as they would on a slow link.
SLOW_LINK = """() => {
    const send = WebSocket.prototype.send, waiting = [];
    WebSocket.prototype.send = function (text) { waiting.push(() => send.call(this, text)); };
    window.deliver = () => { WebSocket.prototype.send = send; waiting.forEach((go) => go()); };
}"""


@pytest.fixture
def every_input(project):
    row = {"label": "打车", "labels": ["打车"], "spans": [{"start": 2, "end": 4, "label": "地名"}], "place": "北京"}
    write_lines("rows.jsonl", [row | {"text": f"他在北京{n}", "points": 3} for n in range(2)])
    for name, settings in TASKS.items():
        Path(f"{name}.toml").write_text(f'fields = ["text"]\n{settings}\nsplits.all = ["rows.jsonl"]', encoding="utf-8")
    Path("protocol.toml").write_text(f"tasks = {list(TASKS)}\ntraining = 0\nvalidation = 2", encoding="utf-8")
    project.run("init", "--protocol", ".", "--annotators", "mei")
    return project


def test_nothing_stale_is_shown_or_acted_on(every_input, browser):
    def type_ahead(task, box, text):
        page.locator(f"[data-do=task][value={task}]").dispatch_event("click")
        page.locator("[data-do=start]").dispatch_event("click")
        tab.wait_for("1/2")
        page.evaluate(SLOW_LINK)
        page.fill(f"[name={box}]", text)

    def leave():
        page.locator(".leave").dispatch_event("click")

    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(every_input, 'mei')}", **PHONE)
        page = tab.page
        for task in ("one", "ticks"):
            type_ahead(task, "query", "车")
            expect(page.locator(".digit").first).to_be_hidden()
            page.keyboard.press("4")
            page.evaluate("deliver()")
            tab.wait_for("Not taken", "#message")
            assert page.inner_text("#message").startswith(("Not taken: the search", "Not taken: searching"))
            expect(page.locator(".digit:visible")).to_have_count(4)
            assert page.locator("#chips button").count() == 0
            leave()

        type_ahead("marks", "text", "北京")
        assert page.inner_text("#marked") == ""
        page.locator("[data-label=地名]").dispatch_event("click")
        page.evaluate("deliver()")
        tab.wait_for("北京·地名", "#chips")
        leave()

        type_ahead("rating", "text", "40")
        expect(page.locator("#assist span")).to_be_hidden()
        page.evaluate("deliver()")
        tab.wait_for("= 40", "#assist")
    assert every_input.answers() == [] and tab.troubles == []


@pytest.mark.parametrize(
    ("task", "fields"),
    [
        ("rating", {"text": "40"}),
        ("span", {"text": "北京"}),
        ("marks", {"parts": '[{"start": 2, "end": 4, "label": "地名", "text": "北京"}]'}),
    ],
)
def test_the_second_half_of_a_double_tap_does_not_read_as_a_failed_save(every_input, task, fields):
    with closing(Store.open(Path("study.db"))) as store:
        visit, screen = Visit(Worklist(store, "mei"), "en"), ""
        for action in ("hello", "task", "start", "answer"):
            own = fields if action == "answer" else {}
            screen = visit.reply_to(
                Request(id=action, do=action, value=task, screen=screen, shown_for=1, fields=own)
            ).screen
        reply = visit.reply_to(Request(id="again", do="answer", screen=screen, shown_for=0.1, since_same=0.15))
    assert reply.message == "Item 1 saved. Not taken: the press just after it."
