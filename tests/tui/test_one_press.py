"""One press, one answer: in a real pseudo-terminal, and over SSH on a bad link."""

import shutil
import sys
import time

import pytest

from tests.support.relay import Relay
from tests.support.serving import Server, invite
from tests.support.terminal import ENTER, HASTY, Terminal, ctrl

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def hold(app, key, seconds, delay=0.5):
    """As a keyboard does: once, again after a delay, and then thirty times a second."""
    began = time.monotonic()
    app.send(key)
    while delay <= seconds:
        app.pump(began + delay - time.monotonic())
        app.send(key)
        delay += 1 / 30


def twice(app, press, gap):
    press()
    app.pump(gap)
    press()


def one_each(project, app, cases):
    """Each case stores one answer, and says that the rest was not taken. Then a plain press is taken."""
    for number, (name, case) in enumerate(cases.items(), 1):
        app.pump(app.reading_time)
        case()
        app.wait_for(lambda text, number=number: "Not taken" in text and f" {number}/50" not in text)
        app.pump(app.reading_time / 2)
        assert (name, len(project.answers())) == (name, number)
    app.press("2", then=f" {len(cases) + 2}/50")


@pytest.mark.parametrize("answers", [True, False], ids=["a terminal that answers requests", "one that does not"])
def test_in_a_terminal(project, answers):
    project.init(training=0, validation=50)
    with Terminal("label", "--as", "mei", "--task", "reviews", answers=answers) as app:
        app.wait_for("Enter Continue")
        app.press(ENTER, then=" 1/50")
        option = app.find("2 好评")
        cases = {
            "a double click": lambda: twice(app, lambda: app.mouse(*option) or app.mouse(*option, "up"), 0.3),
            "a short hold": lambda: hold(app, "1", 0.52),
            "a hold on X11": lambda: hold(app, "1", 1.2, delay=0.62),
            "a burst": lambda: app.send("12" * 25),
        }
        one_each(project, app, cases)


@pytest.mark.skipif(not shutil.which("ssh"), reason="needs OpenSSH's client")
@pytest.mark.parametrize("link", ["slow", "bunching", "stalling"])
def test_over_ssh(project, link):
    project.init(training=0, validation=50)
    with Server() as server, Relay(server.ssh_port) as relay, server.openssh(invite(project, "mei"), relay.port) as app:
        app.wait_for("Enter Open")
        app.send(ENTER)
        app.wait_for("Enter Continue")
        app.send(ENTER)
        app.wait_for(" 1/50")
        relay.up.delay = relay.down.delay = 0.2 if link == "slow" else 0
        relay.up.bunch = relay.down.bunch = 0.25 if link == "bunching" else 0
        app.reading_time = 1.6

        def output_stalls():
            relay.down.stall(1.5)
            twice(app, lambda: app.send("1"), 1)

        def second_press_is_held_up():
            app.send("1")
            app.pump(0.2)
            relay.up.stall(1.2)
            app.send("3")

        cases = {
            "slow": {"again after 300 ms": lambda: twice(app, lambda: app.send("1"), 0.3)},
            "bunching": {"held for 3 s": lambda: hold(app, "1", 3)},
            "stalling": {"output": output_stalls, "input": second_press_is_held_up},
        }
        one_each(project, app, cases[link])


def test_a_search_typed_right_behind_the_key_that_closes_a_page_is_whole(project):
    labels = ["打车", "仙侠", *(f"其他{n}" for n in range(12))]
    project.init_task(f'fields = ["text"]\nlabels = {labels}\n[data]', [{"text": f"句{n}"} for n in range(3)])
    with Terminal("label", "--as", "mei", "--task", "own") as app:
        app.wait_for("Enter Continue")
        app.send(ENTER)
        app.wait_for(" 1/3")
        app.send(ctrl("g"))
        app.wait_for("Esc Close")
        app.send(ENTER + "xx1")
        app.wait_for(lambda text: "› xx" in text and "Not taken" in text)
        app.press("1", then=" 2/3")
    assert [row["answer"] for row in project.answers()] == ["仙侠"]


def test_a_held_enter_neither_skips_feedback_nor_hands_in(project):
    rows = [{"text": f"句{n}", "gold": "答"} for n in range(2)]
    project.init_task('kind = "text"\nfields = ["text"]\n[data]\ngold = "gold"', rows, training=1)
    project.run("advance")
    with Terminal("label", "--as", "mei", "--task", "own") as app:
        app.wait_for("Enter Continue")
        app.send(ENTER)
        for stays_on in ("✓ Right", "Hand in now?"):
            app.wait_for(" 1/1")
            app.press("答")
            hold(app, ENTER, 1.2)
            app.wait_for(lambda text, stays_on=stays_on: stays_on in text and "Not taken" in text)
            if stays_on == "✓ Right":
                app.press(ENTER, then="Validation")
    assert project.json("status")["tasks"][0]["annotators"][0]["phase"] == "validation"


def test_a_drag_from_the_margin_starts_a_new_selection(project):
    project.init_task('kind = "span"\nfields = ["context"]\n[data]', [{"context": "第一行的字\n第二行的字"}])
    with Terminal("label", "--as", "mei", "--task", "own", program=HASTY) as app:
        app.wait_for("Enter Continue")
        app.press(ENTER, then=" 1/1")
        app.mouse(*app.find("一"))
        column, row = app.find("二")
        for start in ((0, row), (column, row + 1)):
            app.mouse(*start)
            app.mouse(column, row, "drag")
            app.mouse(column + 2, row, "drag")
            app.mouse(column + 2, row, "up")
            app.wait_for("Selected: 第二行\n" if start[1] == row else "Selected: 二行\n")


@pytest.mark.skipif(not shutil.which("ssh"), reason="needs OpenSSH's client")
def test_a_slow_link_does_not_lengthen_the_reading_time(project):
    project.init(training=0, validation=50)
    with Server() as server, Relay(server.ssh_port) as relay:
        relay.up.delay = relay.down.delay = 0.4
        with server.openssh(invite(project, "mei"), relay.port) as app:
            for marker in ("Enter Open", "Enter Continue"):
                app.wait_for(marker)
                app.send(ENTER)
            app.wait_for(" 1/50")
            for number, key in enumerate("123", 2):
                app.press(key, then=f" {number}/50")
