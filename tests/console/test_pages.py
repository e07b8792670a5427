import json
import re
from pathlib import Path

import pytest

from annotator.store import events
from annotator.store.study_file import Store
from tests.console.driving import console
from tests.support import judging
from tests.support.project import PANEL, reviews, right, write_lines, wrong


async def test_rulings_reach_the_data_set_and_the_corrected_score_but_not_the_headline(here):
    here.init(training=0)
    tied, disputed, flagged = here.items()[:3]
    here.give(
        lambda item, n, name: wrong(item, PANEL.index(name)) if n == 0 else wrong(item) if n == 1 else right(item)
    )
    with here.work("mei") as work:
        work.flag(flagged["item"], "[/b]乱码\x1b[31m")
    before = here.json("aggregate")["score"]
    async with console("review") as me:
        await me.sees("tie", "against gold", "flagged", "0/3 ruled on")
        await me.press("enter")
        await me.submit(answer=wrong(tied))
        await me.sees("Please fill in: Reason")
        await me.submit(reason="-ok")
        await me.sees("1/3 ruled on", "--reason=-ok")
        await me.press("enter")
        await me.submit(reason="typo")
        await me.sees("2/3 ruled on", "[/b]乱码\ufffd[31m")
        await me.press("enter")
        await me.submit(ruling="drop", reason="bad")
        await me.sees("Are you sure?")
        await me.press("y")
        await me.sees("3/3 ruled on")
        await me.press("1")
        await me.sees("30 of 30 answers", "mei: [/b]乱码")
        assert not re.search("annotate|[好中差]评", me.text)
    result = here.json("aggregate")
    assert result["score"] == before
    assert result["tasks"][0]["corrected"] == {"items": 9, "score": pytest.approx(100 * (8 + 1 / 3) / 9)}
    rows = {row["item"]: row for row in map(json.loads, here.run("export", "--format", "dataset").splitlines())}
    assert flagged["item"] not in rows
    assert (rows[tied["item"]]["answer"], rows[tied["item"]]["settled_by"]) == (wrong(tied), "review")
    assert f"Gold corrected to {wrong(disputed)}: typo" in here.run("export", "--format", "report", "--real-names")


async def test_a_model_is_drawn_beside_people_and_its_unclear_reply_is_ruled_on_blind(here):
    here.init(training=0, validation=60)
    here.give_golds(wrong_on=6)
    first, *rest = here.items()
    replies = [{"item": each["item"], "reply": each["gold"]} for each in rest]
    here.run("compare", write_lines("m.jsonl", [{"item": first["item"], "reply": "好评或差评都有可能"}, *replies]))
    async with console("results") as me:
        await me.sees("One person", "90.0", "●", "≥98.3", "━◆")
        await me.press("ctrl+l")
        await me.sees("单人平均", "1 进度")
        await me.press("３")
        await me.sees("第 1–50 题，共 60 题")
        await me.press("u")
        await me.sees("都有可能", "已裁定 0/1")
        assert not re.search("mei|jun|✓|✗|第1条", me.text) and me.text.count("好评") == me.text.count("差评") == 1
        await me.press("enter")
        await me.sees("Ctrl+S")
        assert "标准答案" not in me.text and me.app.screen.query_one("#field-answer").value == ""
        await me.submit(answer=first["gold"])
        await me.sees("已裁定 1/1")
        await me.press("escape")
        await me.sees("✓ annotate unclear --name m")
        await me.press("n")
        await me.sees("第 51–60 题")
        await me.press("/", *"第17条")
        await me.sees("共 1 题", "第17条评论")
        await me.press("enter", "2")
        await me.sees(" 100.0 ")


async def test_the_way_to_unclear_replies_passes_no_gold_and_is_no_look_at_the_results(here):
    here.init(training=0)
    here.give_golds()
    here.run("compare", write_lines("m.jsonl", [{"item": each["item"], "reply": "难说"} for each in here.items()]))
    with Store.open(Path("study.db")) as store:
        looks = events.count(store, "results_seen")
        async with console("study", size=(80, 24)) as me:
            await me.sees("Unclear replies")
            await me.press("down", "down", "enter")
            await me.sees("难说", "0/10 ruled on")
            await me.press("enter")
            await me.submit(ruling="nothing")
            await me.sees("no answer", "1/10 ruled on")
            assert not re.search("[好中差]评", me.text)
        assert events.count(store, "results_seen") == looks


async def test_systems_are_drawn_and_an_item_shows_whose_outputs_it_has(here):
    judging.make(here, rows=judging.outputs(4))
    for name in PANEL:
        judging.judge(here, name)
    async with console("results", size=(160, 50)) as me:
        await me.sees("Systems: Win rate", "Zebra-7B", "Agreement")
        await me.press("3")
        await me.sees("output 1: ", "质量", "jun")


async def test_a_failed_form_keeps_what_was_typed_and_guidelines_are_edited_in_place(here):
    here.init(training=0)
    async with console("panel") as me:
        await me.sees("mei", "active")
        await me.press("down", "down", "down", "down", "enter")
        await me.submit(new_name="jun")
        await me.sees("Error:", "annotate panel rename mei jun")
        await me.submit(new_name="梅")
        await me.sees("Done")
        await me.press("enter")
        await me.sees("梅   ")
        me.app.open_change("guidelines")
        await me.submit(guidelines="[b]只看态度\n不看商品")
        await me.sees("will replace the guidelines")
        await me.press("y")
        await me.sees("Done", "Amended")
        await me.press("enter", "7")
        await me.sees("✗ annotate panel rename mei jun", "✓ annotate amend guidelines")
    assert here.run("amend", "guidelines") == "[b]只看态度\n不看商品\n"


async def test_edited_guidelines_keep_their_task_and_are_neither_lost_nor_saved_over_newer_ones_unasked(here):
    here.init(training=0)
    async with console("study") as me:
        await me.sees("Edit the guidelines")
        await me.app._look()
        me.app.open_change("guidelines")
        await me.sees("Ctrl+S")
        await me.burst("tab", "新")
        assert me.app.screen.query_one("#field-task").disabled
        for key in ("escape", "ctrl+q"):
            await me.press(key)
            await me.sees("will be lost")
            await me.press("n")
        Path("g.txt").write_text("别处的", encoding="utf-8")
        here.run("amend", "guidelines", "g.txt")
        await me.app._look()
        await me.press("ctrl+s")
        await me.sees("changed elsewhere")
        await me.press("n", "escape", "y")
        assert len(me.app.screen_stack) == 1
    assert here.run("amend", "guidelines") == "别处的\n"


async def test_the_chosen_person_stays_chosen_when_the_panel_changes(here):
    here.init(panel=("mei", "jun", "lan", "wei"))
    async with console("panel") as me:
        await me.sees("wei")
        await me.burst("tab", "down", "tab", "end")
        here.run("panel", "erase", "mei", "--yes")
        await me.app._look()
        await me.press("enter")
        await me.sees("panel erase --yes jun")


async def test_keys_in_one_burst_go_where_the_keys_before_them_lead(here):
    here.init(training=0)
    here.give_golds()
    async with console("items") as me:
        await me.sees("1–10")
        second = me.app._pages["items"]._page.items[1].id
        await me.burst("down", "enter", "tab", "tab", *"q1/x", "ctrl+s")
        await me.sees(f"✓ annotate review --item {second[:9]}")
        assert me.app.history[-1].command.endswith("--reason q1/x")
        await me.burst(*"/1/2")
        assert me.app._pages["items"].query_one("Input").value == "1/2"


async def test_a_task_is_added_by_its_file_alone_and_results_then_show_the_whole_study(here):
    here.init(training=0, validation=2)
    write_lines("rows.jsonl", reviews(4))
    task = 'fields = ["评论"]\nlabels = ["好评", "中评", "差评"]\n[data]\ngold = "标签"\nsplits.all = ["rows.jsonl"]'
    Path("two.toml").write_text(task, encoding="utf-8")
    async with console("results") as me:
        await me.sees("Figures")
        me.app.open_change("task")
        await me.sees("Protocol", "A TOML file")
        await me.submit(protocol="two.toml", training="0", validation="1")
        await me.sees("Are you sure?")
        await me.press("y")
        await me.sees("Added two")
        await me.press("escape", "f5")
        await me.sees("All tasks", "Figures", "  two  ")
        await me.press("t")
        await me.sees("Figures")


async def test_progress_calls_a_judging_study_s_first_round_calibration(here):
    judging.make(here, training=2)
    async with console() as me:
        await me.sees("calibration 0/")
