"""The form that makes a study. Its commands run in this process, which is quicker."""

import contextlib
import io
from pathlib import Path

import openpyxl
import pytest
from textual.app import App
from textual.widgets import DataTable

from annotator.cli import run
from annotator.core.languages import LANGUAGES
from annotator.i18n.texts import catalogue
from annotator.study.create import create
from annotator.study.planning import reading_time, rounded_time
from annotator.study.request import Request, plan_of
from annotator.tui.console import commands
from annotator.tui.console.new_study import NewStudyScreen, following
from annotator.tui.console.new_study.looking import first_rows

REVIEWS = [[f"这家餐厅的菜很好吃{n:03}", "好评" if n % 2 else "差评", str(n % 5 + 1)] for n in range(140)]


def write(name, rows, encoding="utf-8"):
    Path(name).write_text("\n".join(map(",".join, rows)), encoding=encoding)
    return Path(name)


def run_here(arguments, width=80):
    assert arguments[0] == "init"
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = run(list(arguments))
    return commands.Ran(commands.as_typed(arguments), status == 0, out.getvalue(), err.getvalue())


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(commands, "run_command", run_here)
    monkeypatch.setattr(following, "PAUSE_SECONDS", 0)


class Form:
    def __init__(self, pilot, screen):
        self.pilot, self.screen, self.results = pilot, screen, []

    async def settle(self):
        await self.pilot.pause()
        while any(not each.is_finished for each in self.pilot.app.workers):
            await self.pilot.app.workers.wait_for_complete()
            await self.pilot.pause()

    async def fill(self, **values):
        for name, value in values.items():
            self.screen.query_one(f"#{name}").value = value
        await self.settle()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    def __getitem__(self, name):
        return str(self.screen.query_one(f"#{name}").content)


@contextlib.asynccontextmanager
async def opened():
    app = App()
    app.animation_level = "none"
    async with app.run_test(size=(80, 24)) as pilot:
        form = Form(pilot, NewStudyScreen(Path("s.db"), "en"))
        await app.push_screen(form.screen, form.results.append)
        await form.settle()
        yield form


async def test_a_gbk_table_becomes_a_study_after_a_question_and_an_error():
    write("评论.csv", [["一月汇总"], ["评论", "标签", "星级"], *REVIEWS], "gbk")
    async with opened() as form:
        await form.press("down", "enter")
        assert "GBK; skipped 1 row" in form["told"]
        assert str(form.screen.query_one(DataTable).get_row_at(0)[0]) == REVIEWS[0][0]
        assert "这家餐厅" in form["item"] and "77–91" in form["precision"]
        await form.press("ctrl+n")
        await form.fill(gold="星级")
        assert "change: Answer by" in form["message"]
        await form.fill(kind="choice", validation="50", training="10", annotators="mei,mei")
        assert "73–92" in form["precision"] and "About 7 minutes a person, and 15 minutes for all 2" in form["work"]
        await form.press("ctrl+s")
        assert "named twice" in form["message"] and not form.results
        form.screen.set_language("zh-Hans")
        await form.fill(annotators="mei，jun，lan")
        assert "3 人合计约 22 分钟" in form["work"] and not form["message"]
        shown = form["command"]
        await form.press("ctrl+s")
    (ran,) = form.results
    assert shown == f"$ {ran.command}" and "--kind choice --training 10 --validation 50" in shown
    assert Path("s.db").exists() and "about 7 minutes for each person, and 22 minutes in all" in ran.out


async def test_outputs_stay_text_and_an_empty_one_is_asked_about():
    rows = [[f"问题{n}", f"[b]甲\x1b[31m{n}", f"[/]乙{n}" if n else ""] for n in range(12)]
    write("o.csv", [["prompt", "[/x]", "second"], *rows])
    async with opened() as form:
        await form.fill(source="outputs", data="o.csv")
        await form.press("ctrl+n", "tab", "down", "space", "down", "space")
        assert "change: Empty cells" in form["message"]
        await form.fill(empty="skip", annotators="a,b,c")
        assert "[b]甲\ufffd[31m" in form["item"] and "right or wrong" in form["precision"]
        await form.press("ctrl+s")
    assert "--outputs '[/x]' --outputs second --kind preference --empty skip" in form.results[0].command


async def test_a_benchmark_offers_its_download_and_leaving_asks_first(monkeypatch):
    asked = []

    def offline(arguments, width):
        asked.append(arguments)
        return commands.Ran("", False, "", "Error: no network.")

    monkeypatch.setattr(commands, "run_command", offline)
    async with opened() as form:
        await form.fill(source="benchmark", folder="")
        assert "Press Download" in form["message"]
        await form.pilot.click("#fetch")
        await form.settle()
        assert asked == [["fetch", "fewclue"]] and form["message"] == "no network."
        await form.press("escape")
        assert not form.results
        await form.press("escape")
    assert form.results == [None]


def test_first_rows_of_messy_files():
    def read(path, **options):
        return first_rows(Request(data=[path], **options))

    prose = [["好，很好，" + "真好，" * (n % 2), "好，是，对"] for n in range(9)]
    assert read(write("a.csv", [["问题", "回答"], *prose])).columns == ["问题", "回答"]
    assert read(write("b.csv", [["评论"], *(row[:1] for row in prose)])).columns == ["评论"]
    assert read(write("c.csv", REVIEWS), header=["文，类，星"]).rows[0] == REVIEWS[0]
    assert read(Path("c.csv"), header=["a,b,c,d"]).header_ignored
    assert read(write("d.csv", [["評論", "標籤"], ["這間餐廳很好吃", "好評"]], "cp950")).rows[0][1] == "好評"
    numbered = [["", "评论", "标签", "星级"], *([str(n), *row] for n, row in enumerate(REVIEWS))]
    assert read(write("pandas.csv", numbered)).columns == numbered[0]
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("二月")):
        sheet.append([None, "评论", "标签"])
        for number in (1, 2):
            sheet.append([number, sheet.title, "好评"])
    book.save("e.xlsx")
    second = read(Path("e.xlsx"), sheet=["二月"])
    assert (second.sheets, second.rows[0]) == (["Sheet", "二月"], ["1", "二月", "好评"])


def test_the_work_follows_the_lengths_and_the_shares():
    path = write("a.csv", [["text"], *([f"{'好' * 123} two w{n}"] for n in range(10))])
    plan, _ = plan_of(Request(data=[path], text=["text"], labels="a,b"))
    made = create(Path("s.db"), plan, list("abcde"))
    assert made.per_item == 3
    assert reading_time(made).shared(5, 3) == (210, 1050)  # 125 words take 30 seconds, and an answer 5
    assert [rounded_time(each) for each in (1, 3590, 5400)] == [(1, "minute"), (1, "hour"), (1.5, "hour")]


def test_a_request_keeps_zeros_and_hyphens():
    assert Request(training=0, scale="-2:2", consent=True).arguments() == [
        "--scale=-2:2",
        "--training",
        "0",
        "--consent",
    ]


def test_every_language_has_every_text():
    assert len({frozenset(catalogue(each, "new_study").forms) for each in LANGUAGES}) == 1
