"""What the page shows around an item, and when the study changes."""

from pathlib import Path

from msgspec import structs

from annotator.i18n.texts import Texts
from annotator.labelling import wording
from annotator.labelling.flow import Flow
from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from tests.tui.test_beside import HINTED
from tests.tui.test_changes import study


def test_a_search_shows_the_first_labels_hint_and_only_ones_own_examples(project, visitor):
    rows = [{"text": f"叫<b>车{n}", "gold": "打车"} for n in range(4)]
    project.init_task(f'fields = ["text"]\n{HINTED}\n[data]\ngold = "gold"', rows, training=2)
    mei, jun = visitor("mei"), visitor("jun")
    for press in (mei, jun):
        press("task", "own")
        press("start")
        assert "</b> 关于打车的提示" in press("assist", query="dc")
    mei("answer", "地图")
    mei("go_on")
    assert mei("assist", query="dc").count("叫&lt;b&gt;车") == 1
    assert "Example" not in jun("assist", query="dc")


def test_the_page_shows_a_pass_mark_an_amendment_a_second_try_and_the_end(project, visitor):
    study(project, ["one"], "training = 1\npass_mark = 60\npass_mark_binds = true")
    press = visitor("mei")
    assert "You need 60 out of 100" in press("task", "one")
    assert "反话算好评" in press("start").partition('id="beside"')[2]
    press("answer", "差评")
    Path("new.txt").write_text("只看字面。<反话>算差评。", encoding="utf-8")
    project.run("amend", "guidelines", "new.txt", "--task", "one")
    changed = press("go_on")
    assert "<del>反话算好评。</del>" in changed and "<ins>&lt;反话&gt;算差评。</ins>" in changed
    item = press("start")
    assert "Second try" in item and "算差评" in item.partition('id="beside"')[2]
    press("answer", "差评")
    assert "timesheet" in press("go_on")


def test_home_says_that_a_hand_in_was_reopened(project, visitor):
    study(project, ["one"], "training = 0")
    press = visitor("mei")
    for step in (("task", "one"), ("start",), ("answer", "好评"), ("hand_in",)):
        press(*step)
    assert "eopened" not in press("confirm")
    project.run("panel", "reopen", "mei")
    home = press("home")
    assert "Reopened 1/1" in home and "has reopened “one”" in home


def test_guidelines_are_compared_by_sentence_in_whichever_language_changed(project):
    study(project, ["one"], "training = 0")
    with Store.open(Path("study.db")) as store:
        view = Flow(Worklist(store, "mei"), "one").view

    def changes(before, after):
        task = structs.replace(view.task, guidelines=after)
        return wording.changes(Texts("en"), structs.replace(view, before=before, task=task))

    assert changes("1. Use 0.5 here. Be quick.", "1. Use 0.5 here. Be slow.\n- Ask") == [
        ("removed", "Be quick."),
        ("added", "Be slow."),
        ("added", "Ask"),
    ]
    assert changes({"en": "A.", "zh-Hans": "“甲。”"}, {"en": "A.", "zh-Hans": "“甲。”乙"}) == [("added", "乙")]
    assert changes("甲。乙。", "甲。\n\n乙。") == [] and changes("", "甲") == [("added", "甲")]
