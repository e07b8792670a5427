from tests.support.project import PANEL, answer_all
from tests.support.screens import seated


async def test_the_most_missed_item_comes_first_with_only_finished_colleagues_answers(project):
    project.init()
    items = project.items(phase="training")
    golds = {item["item"]: item["gold"] for item in items}
    hard = next(item for item in items if item["gold"] != "好评")
    for name, most in (("mei", None), ("jun", None), ("lan", 2)):
        with project.work(name) as work:
            answer_all(
                work, "training", lambda card: "好评" if card.item.id == hard["item"] else golds[card.item.id], most
            )
    async with seated("mei", "reviews") as seat:
        assert f"▶ 2 of 2 missed  {hard['fields']['评论']}" in seat.text
        await seat.press("enter")
        assert f"Answer: {hard['gold']}" in seat.text and "✗ jun: 好评" in seat.text and "lan" not in seat.text


async def test_notes_arrive_can_be_edited_and_freeze_when_validation_opens_but_for_one_being_written(project):
    project.init()
    project.train(*PANEL)
    async with seated("mei", "reviews") as seat:
        await seat.press("up", "enter", *"第一行", "enter", *"[b]第二行x", "backspace", "ctrl+s")
        assert "mei: 第一行" in seat.text and "[b]第二行" in seat.text
        await seat.press("enter", "！", "ctrl+s")
        with project.work("jun") as work:
            assert work.discussion.notes()[""][0].text == "第一行\n[b]第二行！"
            work.discussion.write_note("", "同意")
        await seat.wait_for("jun: 同意")
        await seat.press("enter", *"迟了")
        project.run("advance")
        await seat.press("ctrl+s")
        await seat.wait_for("▶ Validation is open")
        assert "第二行！迟了" in seat.text
        await seat.press("down", "down", "enter", "enter")
        assert "can no longer be changed" in seat.text
        await seat.press("escape", "ctrl+y", "ctrl+d")
        assert "jun: 同意" in seat.text and "迟了" in seat.text


async def test_an_unshared_note_is_kept_as_a_draft(project):
    project.init()
    project.train("mei")
    async with seated("mei", "reviews") as seat:
        await seat.press("up", "enter", *"写到一半")
    async with seated("mei") as seat:
        assert "写到一半" not in seat.text and "Your note is not shared yet" in seat.text
        await seat.press("up", "enter")
        assert seat.app.focused.text == "写到一半"
