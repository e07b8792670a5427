import json
from functools import partial
from pathlib import Path

import pytest

from annotator.store.study_file import Store
from annotator.study import review
from annotator.tui.review import ReviewApp
from tests.support.project import PANEL, right, wrong
from tests.support.screens import driven

KEYS = {"中评": "1", "好评": "2", "差评": "3"}


async def test_rulings_reach_the_data_set_and_the_corrected_score_but_not_the_headline(project):
    project.init(training=0)
    tied, disputed, flagged = project.items()[:3]
    project.give(
        lambda item, n, name: wrong(item, PANEL.index(name)) if n == 0 else wrong(item) if n == 1 else right(item)
    )
    with project.work("mei") as work:
        work.flag(flagged["item"], "乱码")
    before = project.json("aggregate")["score"]
    with Store.open(Path("study.db")) as store:
        async with driven(ReviewApp(review.cases(store), partial(review.decide, store))) as seat:
            assert all(cause in seat.text for cause in ("tie", "panel against the gold", "flagged"))
            await seat.press("enter", KEYS[wrong(tied)], "enter")
            assert "takes a reason" in seat.text
            await seat.press(*"ok", "enter", "enter", KEYS[wrong(disputed)], *"typo", "enter", "enter")
            assert "⚑ mei: 乱码" in seat.text
            await seat.press("ctrl+d", *"bad", "enter")
            assert "3/3 ruled on" in seat.text
    result = project.json("aggregate")
    assert result["score"] == before
    assert result["tasks"][0]["corrected"] == {"items": 9, "score": pytest.approx(100 * (8 + 1 / 3) / 9)}
    rows = {row["item"]: row for row in map(json.loads, project.run("export", "--format", "dataset").splitlines())}
    assert flagged["item"] not in rows
    assert (rows[tied["item"]]["answer"], rows[tied["item"]]["settled_by"]) == (wrong(tied), "review")
    assert f"Gold corrected to {wrong(disputed)}: typo" in project.run("export", "--format", "report", "--real-names")
