"""What only shows through a pseudo-terminal."""

import re
import signal
import sys
import time

import pytest

from tests.support.project import answer_all, reviews
from tests.support.terminal import DOWN, ENTER, ESCAPE, HASTY, PAGE_DOWN, PAGE_UP, SHIFT_RIGHT, TAB, Terminal, ctrl

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
NORMAL_SCREEN = b"\x1b[?1049l"


def opened(task="reviews", **options):
    app = Terminal("label", "--as", "mei", "--task", task, **{"program": HASTY} | options)
    app.wait_for("Enter Continue")
    app.press(ENTER, then=" 1/")
    return app


def test_the_demo_goes_through_all_three_phases_and_ends_on_the_score(project):
    with Terminal("demo", "--study", "demo.db", program=HASTY) as app:
        for _ in range(3):
            app.wait_for("Enter Open")
            app.press(ENTER, then="Enter Continue")
            for number in (1, 2, 3):
                app.press(ENTER, then=f" {number}/3")
                app.press("1", then="Answer:")
            app.press(ENTER, then="simulated-1:")
            app.press(ctrl("y"), then="Are you ready?")
            app.press(ENTER, then=" 1/5")
            for number in (2, 3, 4, 5):
                app.press("2", then=f" {number}/5")
            app.press("2", then="All answered")
            app.press(ENTER, then="Hand in now?")
            app.press(ENTER)
        assert app.finish() == 0
    assert all(text in app.raw.decode() for text in ("simulated panel baseline", "Overall", "Try next"))


def test_a_task_with_many_labels_is_typed_at_full_speed(project, made_up):
    options = ("--data", made_up / "fewclue", "--training", 2, "--validation", 15)
    project.run("init", "--protocol", "fewclue", "--task", "iflytek", "--annotators", "mei", *options)
    with opened("iflytek") as app:
        for after in (" 2/2", "Discussion"):
            app.press("dache1", then="Answer:")
            app.press(ENTER, then=after)
        app.press(ctrl("y"), then="Are you ready?")
        app.press(ENTER, then=" 1/15")
        for number in range(1, 16):
            app.press("waimai1", then=f" {number + 1}/15" if number < 15 else "All answered")
    assert [row["answer"] for row in project.answers()] == ["108"] * 15


def test_an_input_methods_text_goes_into_the_note_and_answers_nothing(project):
    project.init()
    project.train("mei")
    with Terminal("label", "--as", "mei", "--task", "reviews") as app:
        app.wait_for("Discussion")
        app.press(ENTER, then="Write a note")
        app.press(ENTER, then="Ctrl+S")
        app.press("我知道x\x7f\r１２３" + ctrl("s"), then="mei: 我知道")
        assert b"\x1b[>" not in app.raw  # the kitty keyboard protocol stays off
    with project.work("mei") as work:
        assert [notes[0].text for notes in work.discussion.notes().values()] == ["我知道\n１２３"]
    assert len(project.answers(phase=None)) == 3


@pytest.mark.parametrize("blow", ["SIGKILL", "SIGHUP"])
def test_killed_after_answer_37_it_opens_at_item_38(project, blow):
    project.init(training=0, validation=50)
    with project.work("mei") as work:
        answer_all(work, "validation", most=36)
    with Terminal("label", "--as", "mei", "--task", "reviews") as app:
        app.wait_for("Enter Continue")
        app.press(ENTER, then=" 37/50")
        app.press("１", then=" 38/50")
        app.process.kill(getattr(signal, blow))
        app.finish()
    with Terminal("label", "--as", "mei") as app:
        app.wait_for(" 38/50")
    assert len(project.answers()) == 37


def test_time_away_is_not_counted(project):
    project.init(training=0)
    began = time.monotonic()
    with opened() as app:
        app.press(ctrl("q"))
        app.finish()
    time.sleep(1)
    with Terminal("label", "--as", "mei") as app:
        app.wait_for(" 1/10")
        app.press("1", then=" 2/10")
    assert 0.15 < float(project.answers()[0]["seconds"]) < time.monotonic() - began - 1


@pytest.mark.parametrize("keys", ["", ctrl("f"), ctrl("g"), ESCAPE])
def test_ctrl_c_restores_the_terminal_from_any_screen(project, keys):
    project.init(training=0)
    with opened() as app:
        app.press(keys)
        app.press(ctrl("c"))
        assert app.finish() == 0
    assert NORMAL_SCREEN in app.raw[-300:] and b"\x1b[?25h" in app.raw[-300:]


def test_the_dashboard_shows_new_flags_and_closes_on_ctrl_c(project):
    project.init(training=0)
    with Terminal("status", "--watch") as dashboard:
        dashboard.wait_for("validation 0/10")
        with project.work("mei") as work:
            answer_all(work, "validation", most=4, seconds=30)
            work.flag(work.card("validation", 0).item.id, "[b]乱码")
        dashboard.wait_for("mei: [b]乱码")
        assert re.search(r"mei .* 4/10 .* 30.0 s +3 min", dashboard.text) and "NEW" in dashboard.text
        dashboard.send(ctrl("c"))
        assert dashboard.finish() == 0
    assert NORMAL_SCREEN in dashboard.raw


def test_when_the_disk_is_full_the_annotator_is_told_and_stays_on_the_item(project):
    import resource

    project.init(training=0)
    with opened() as app:
        limit = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        app.press("1", then="NOT SAVED")
        assert " 1/10" in app.lines[0] and project.answers() == []
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limit)
        app.press("2", then=" 2/10")
    assert [row["answer"] for row in project.answers()] == ["好评"]


def test_a_crash_prints_no_variables(project):
    project.init(rows=reviews(60))
    broken = (
        "from annotator.labelling.assignment import Assignment\n"
        "def answer(*arguments): secret = 'go' + 'lden'; raise KeyError(secret)\n"
        "Assignment.answer = answer\nfrom annotator.cli import main\nmain()"
    )
    with opened(program=[sys.executable, "-c", broken]) as app:
        app.press("1")
        assert app.finish() == 1
    assert b"the app has stopped" in app.raw and b"golden" not in app.raw and NORMAL_SCREEN in app.raw


def test_the_item_is_laid_out_again_on_resize(project):
    project.init_task('fields = ["text"]\nlabels = ["a", "b"]\n[data]', [{"text": "字" * 50}])
    with opened("own") as app:
        app.wait_for(" " + "字" * 39 + "\n")
        app.resize(50, 16)
        app.wait_for(lambda text: " " + "字" * 24 + "\n " + "字" * 24 in text and "2 b" in text)


SPAN = 'kind = "span"\nfields = ["context"]\n[data]'


def stored_spans(project):
    with project.work("mei") as work:
        return [
            (card.response.value.text, card.response.value.at)
            for card in work.cards("validation", 0, 200)
            if card.response
        ]


@pytest.mark.parametrize("half", [0, 1])
def test_dragging_gives_offsets_in_code_points(project, half):
    project.init_task(SPAN, [{"context": "𨋢壞咗😀我哋行樓梯上去"}])
    with opened("own") as app:
        (first, row), (last, _) = app.find("行樓梯"), app.find("梯")
        app.mouse(first + half, row)
        app.mouse(last + half, row, "drag")
        app.mouse(last + half, row, "up")
        app.press(ENTER, then="All answered")
    assert stored_spans(project) == [("行樓梯", (6, 9))]


def place_of(app, passage, offset):
    """Where an offset is on screen, found from what is shown. Scrolls if it has to."""
    wanted = len("".join(passage[:offset].split()))
    squeezed = "".join(passage.split())
    for _ in range(20):
        rows = range(3, next(n for n, line in enumerate(app.lines) if line.strip() == "Question") - 1)
        rows = [row for row in rows if not re.search("[▲▼]", app.lines[row])]
        cells = [(x, row, c.data) for row in rows for x, c in enumerate(app.cells(row)) if c.data.strip()]
        cells = [(x, row, character) for x, row, data in cells for character in data]
        index = wanted - squeezed.index("".join(character for _, _, character in cells))
        if 0 <= index < len(cells):
            return cells[index][:2]
        before = app.text
        app.send(PAGE_UP if index < 0 else PAGE_DOWN)
        app.wait_for(lambda text, before=before: text != before)
        app.pump(0.1)
    raise AssertionError(app.text)


@pytest.mark.parametrize("by", ["keys", "mouse"])
def test_a_hundred_real_gold_spans_are_selected(project, shared, by):
    options = ("--data", shared / "data/clue", "--training", 0, "--validation", 115)
    project.run("init", "--protocol", "clue", "--task", "cmrc2018", "--annotators", "mei", *options)
    items = {item["item"]: item for item in project.items()}
    with project.work("mei") as work:
        order = [items[card.item.id] for card in work.cards("validation", 0, 115)]
    wanted = []
    with opened("cmrc2018") as app:
        app.press(TAB)
        for number, item in enumerate(order, 1):
            passage = item["fields"]["context"]
            gold = next((each for each in item["gold"] if each in passage), None)
            if len(wanted) == 100:
                break
            if gold is None:
                app.press(ctrl("n"), then=f" {number + 1}/115")
                continue
            start = passage.index(gold)
            app.pump(0.1)
            if by == "keys":
                earlier = len(re.findall(re.escape(gold[0]), passage[:start], re.IGNORECASE))
                app.send(gold[0] + DOWN * earlier + SHIFT_RIGHT * (len(gold) - 1))
            else:
                app.mouse(*place_of(app, passage, start))
                end = place_of(app, passage, start + len(gold) - 1)
                app.mouse(*end, "drag")
                app.mouse(*end, "up")
            app.send(ENTER)
            app.wait_for(f" {number + 1}/115")
            wanted.append((gold, (start, start + len(gold))))
    assert len(wanted) == 100 and stored_spans(project) == wanted
