"""A stalled or cut network, a reload, Back, a second tab and a restart lose nothing, and claim nothing."""

from contextlib import contextmanager

import pytest

from tests.support.relay import Relay
from tests.support.serving import Server, invite
from tests.support.tabs import PHONE, Tab

SENTENCE = "你好，谢谢𨋢。"


@pytest.fixture
def translating(project):
    rows = [{"text": f"第{n}句", "gold": "答"} for n in range(4)]
    project.init_task('kind = "text"\nmetric = "chrf"\nfields = ["text"]\n[data]\ngold = "gold"', rows)
    return project


@contextmanager
def behind_a_relay(project, browser):
    with Server() as server:

        def own_origin(data):
            return data.replace(f"Origin: http://127.0.0.1:{relay.port}".encode(), f"Origin: {server.url}".encode())

        with Relay(server.port, own_origin) as relay:
            tab = Tab(browser, f"http://127.0.0.1:{relay.port}/#{invite(project, 'mei')}", **PHONE)
            tab.start("1/4")
            yield relay, tab


def answers(project):
    return [row["answer"] for row in project.answers()]


@pytest.mark.parametrize("direction", ["up", "down"])
def test_a_stall_shows_and_the_answer_is_saved_once_when_it_ends(translating, browser, direction):
    with behind_a_relay(translating, browser) as (relay, tab):
        getattr(relay, direction).stall(5)
        tab.wait_for("No connection", "#trouble", seconds=4)
        tab.page.get_by_role("textbox").fill(SENTENCE)
        tab.wait_for("NOT saved yet", "#trouble")
        tab.choose("Submit", read=False)
        tab.choose("Submit", read=False)
        tab.wait_for("Not taken: your earlier press", "#message")
        assert tab.page.get_by_role("textbox").input_value() == SENTENCE
        tab.wait_for("Item 1 saved")
        assert answers(translating) == [SENTENCE] and tab.page.is_hidden("#trouble")


def test_an_answer_whose_reply_was_lost_is_stored_once_and_said_to_be_saved(translating, browser):
    with behind_a_relay(translating, browser) as (relay, tab):
        tab.page.get_by_role("textbox").fill(SENTENCE)
        tab.read()
        relay.down.stall(2)
        tab.choose("Submit", "NOT saved yet", read=False)
        relay.cut()
        relay.is_cut = False
        tab.wait_for("2/4")
        tab.wait_for(f"Item 1 saved: {SENTENCE}", "#message")
        assert answers(translating) == [SENTENCE] and tab.page.get_by_role("textbox").input_value() == ""


def test_closing_the_page_asks_only_while_text_is_unsaved_and_the_text_survives_it(translating, browser):
    with behind_a_relay(translating, browser) as (relay, tab):
        relay.cut()
        tab.page.get_by_role("textbox").fill(SENTENCE)
        tab.wait_for("NOT saved yet")
        link = tab.page.url
        with tab.page.expect_event("dialog") as asked:
            tab.page.close(run_before_unload=True)
        assert asked.value.type == "beforeunload"
        asked.value.accept()
        relay.is_cut = False
        tab = Tab(browser, link, context=tab.context)
        tab.wait_for("1/4")
        assert tab.page.get_by_role("textbox").input_value() == SENTENCE and answers(translating) == []
        tab.choose("Submit", "Item 1 saved")
        tab.page.on("dialog", lambda dialog: dialog.dismiss())
        with tab.page.expect_event("close"):
            tab.page.close(run_before_unload=True)


def test_old_text_neither_replaces_another_devices_nor_vanishes_with_its_invitation(translating, browser):
    with behind_a_relay(translating, browser) as (relay, phone):
        relay.cut()
        phone.page.get_by_role("textbox").fill("旧的")
        link = phone.page.url
        phone.page.close()
        relay.is_cut = False
        desktop = Tab(browser, link)
        desktop.page.get_by_role("textbox").fill("新的")
        desktop.choose("Guidelines", "Continue", read=False)
        phone = Tab(browser, link, context=phone.context)
        phone.wait_for("could not be saved: 旧的")
        assert phone.page.get_by_role("textbox").input_value() == "新的"

        relay.cut()
        phone.page.get_by_role("textbox").fill(SENTENCE)
        invite(translating, "mei")
        relay.is_cut = False
        phone.wait_for(f"not saved. {SENTENCE}")


@pytest.mark.parametrize("blow", ["terminate", "kill"])
def test_it_goes_on_by_itself_after_a_restart_with_a_flag_half_written(translating, browser, blow):
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(translating, 'mei')}")
        tab.start("1/4")
        tab.page.keyboard.type(SENTENCE)
        tab.choose("Flag", "What is wrong", read=False)
        getattr(server.process, blow)()
        server.process.wait(30)
    tab.page.keyboard.type("原文有误")
    tab.choose("Save", "NOT saved yet", read=False)
    with Server(port=server.port):
        tab.wait_for("flagged")
        assert tab.page.get_by_role("textbox").input_value() == SENTENCE
        tab.press("Enter", "Item 1 saved")
    assert answers(translating) == [SENTENCE] and translating.json("status")["flags"][0]["comment"] == "原文有误"


def test_a_reload_keeps_training_feedback_and_back_leaves_the_screen(project, browser):
    project.init(training=1)
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}。")
        tab.start("1/1")
        tab.press("1", "Answer:")
        tab.page.reload()
        tab.wait_for("Answer:")
        tab.press("Control+g", "Labels")
        tab.page.evaluate("history.back()")
        tab.wait_for("Answer:")
        tab.page.evaluate("history.back()")
        tab.wait_for("Light or dark")
    assert len(project.answers(phase="training")) == 1


def test_a_second_tab_takes_over_with_what_was_typed_and_the_first_can_take_it_back(translating, browser):
    with Server() as server:
        first = Tab(browser, link := f"{server.url}/#{invite(translating, 'mei')}")
        first.start("1/4")
        first.page.keyboard.type(SENTENCE)
        second = Tab(browser, link, context=first.context)
        first.wait_for("another window")
        second.wait_for("1/4")
        second.press("Enter", "Item 1 saved")
        first.press("Enter")
        first.choose("Connect again", "2/4")
        second.wait_for("another window")
    assert answers(translating) == [SENTENCE]
