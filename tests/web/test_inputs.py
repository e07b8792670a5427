"""Each sort of input, by finger, mouse and keys."""

import sqlite3
from contextlib import closing, contextmanager

from tests.support.project import reviews
from tests.support.serving import Server, invite
from tests.support.tabs import PHONE, Tab

PASSAGE = "𨋢壞咗😀我哋行樓梯上去"
HOSTILE = "</textarea><img src=x onerror=alert(1)>[b]{{7*7}}"


@contextmanager
def started(project, browser, then, **options):
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}", **options)
        tab.start(then)
        yield tab
        assert tab.troubles == [] and all(url.startswith((server.url, "data:")) for url in tab.requests)


def stored():
    with closing(sqlite3.connect("study.db")) as db:
        return [content for (content,) in db.execute("SELECT content FROM answers ORDER BY id")]


def spans(project, passage, count):
    rows = [{"text": passage, "question": f"问{n}", "gold": "上去"} for n in range(count)]
    project.init_task('kind = "span"\nfields = ["text", "question"]\n[data]\ngold = "gold"', rows)


def at(tab, offset):
    return tab.page.locator(f'[data-at="{offset}"]')


def drag(tab, first, last):
    start, end = at(tab, first).bounding_box(), at(tab, last).bounding_box()
    tab.page.mouse.move(start["x"] + 2, start["y"] + start["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(end["x"] + end["width"] - 2, end["y"] + end["height"] / 2, steps=4)
    tab.page.mouse.up()


def test_a_dragged_span_is_stored_in_code_points_and_survives_a_reload(project, browser):
    spans(project, PASSAGE, 2)
    with started(project, browser, "1/2") as tab:
        tab.page.get_by_label("By character").check()
        drag(tab, 6, 8)
        tab.page.reload()
        tab.wait_for("Selected: 行樓梯")
        tab.press("Enter", "Item 1 saved")
        tab.choose("Back", "Yours: 行樓梯", read=False)
        assert "Your answer" not in tab.page.inner_text("main")
    assert stored() == ['{"text":"行樓梯","at":[6,9]}']


def test_spans_snap_to_words_by_mouse_keys_and_search(project, browser):
    spans(project, "😀他在北京大学读书，后来去了上海。", 4)
    with started(project, browser, "1/4") as tab:
        drag(tab, 4, 7)
        tab.press("Enter", "2/4")
        for key in ("ArrowRight",) * 4 + ("Shift+ArrowRight", "Control+Shift+ArrowLeft"):
            tab.page.keyboard.press(key)
        tab.press("Enter", "3/4")
        tab.read()
        tab.page.keyboard.type("shanghai\n")
        tab.wait_for("4/4")
        tab.page.keyboard.type("nowhere")
        tab.press("Enter", "All answered")
    assert stored() == [
        '{"text":"北京大学读书","at":[3,9]}',
        '{"text":"北京大学读","at":[3,8]}',
        '{"text":"上海","at":[14,16]}',
        '{"text":"nowhere"}',
    ]


def test_a_finger_taps_the_first_word_and_the_last_and_trims_by_a_character(project, browser):
    spans(project, "他在北京大学读书，后来去了上海。", 1)
    with started(project, browser, "1/1", **PHONE) as tab:
        at(tab, 3).tap()
        tab.wait_for("Selected: 北京大学")
        at(tab, 6).tap()
        tab.choose("Start one character later", "Selected: 京大学读书", read=False)
        tab.choose("Submit", "All answered")
    assert stored() == ['{"text":"京大学读书","at":[3,8]}']


def test_many_labels_are_found_as_in_the_terminal_even_when_typed_fast(project, browser, made_up):
    options = ("--task", "iflytek", "--data", made_up / "fewclue", "--training", 0, "--validation", 4)
    project.run("init", "--protocol", "fewclue", "--annotators", "mei", *options)
    with started(project, browser, "1/4") as tab:
        tab.page.keyboard.press("1")
        tab.wait_for("Not taken")
        tab.press("Enter")
        tab.read()
        tab.page.keyboard.type("dc1")
        tab.wait_for("Item 1 saved: 打车")
        tab.read()
        tab.compose("zu che", "租车")
        tab.page.keyboard.insert_text("１")
        tab.wait_for("Item 2 saved: 租车")
        tab.press("ArrowDown", "1\n政务")
        tab.page.keyboard.down("1")
        tab.wait_for("Item 3 saved: 政务")
        tab.read()
        tab.page.keyboard.down("1")
        tab.wait_for("held down")
    assert len(stored()) == 3


def test_an_input_methods_enter_submits_nothing_and_paste_works(project, browser):
    project.init_task(
        'kind = "text"\nmetric = "chrf"\nfields = ["text"]\n[data]\ngold = "gold"', [{"text": HOSTILE, "gold": "答"}]
    )
    with started(project, browser, HOSTILE) as tab:
        tab.read()
        session = tab.context.new_cdp_session(tab.page)
        session.send("Input.imeSetComposition", {"text": "ni hao", "selectionStart": 6, "selectionEnd": 6})
        tab.page.keyboard.press("Enter")
        session.send("Input.insertText", {"text": "你好，"})
        for key in ("Control+a", "Control+c", "End", "Control+v"):
            tab.page.keyboard.press(key)
        tab.page.keyboard.insert_text(HOSTILE)
        tab.press("Control+k", "first empty the box")
        tab.press("Enter", "All answered")
        tab.press("Control+b", "Yours:")
        assert tab.page.get_by_role("textbox").input_value().endswith(HOSTILE) and not tab.page.query_selector("img")
    assert [row["answer"].replace("\n", "") for row in project.answers()] == [f"你好，你好，{HOSTILE}"]


def test_a_keypads_comma_is_the_decimal_point(project, browser):
    settings = 'kind = "rating"\nscale = { low = 0, high = 5, step = 0.1 }\nfields = ["text"]\n[data]\ngold = "gold"'
    project.init_task(settings, [{"text": "句", "gold": 1}])
    with started(project, browser, "1/1", **PHONE) as tab:
        tab.page.get_by_role("textbox").press_sequentially("3,5")
        tab.choose("Submit", "All answered")
    assert stored() == ["3.5"]


def test_readings_are_ruby_and_their_use_is_recorded(project, browser):
    project.init_task(
        'fields = ["评论"]\naids = ["words", "readings"]\nlabels = ["好评", "差评", "中评"]\n[data]\ngold = "标签"',
        reviews(1),
    )
    with started(project, browser, "1/1", **PHONE) as tab:
        assert "píng" not in "".join(tab.heard)
        tab.choose("Reading aids", "can be wrong", read=False)
        tab.choose("Reading aids", "píng", read=False)
        assert "评píng" in tab.page.locator("ruby").all_text_contents()
        tab.choose("好评", "All answered")
    assert project.json("aggregate")["tasks"][0]["aids"] == {"readings": 1, "words": 1}
