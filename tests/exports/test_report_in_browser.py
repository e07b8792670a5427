from pathlib import Path

import pytest

from tests.support.benchmark_study import nine_tasks
from tests.support.project import reviews, right, write_lines, wrong
from tests.support.serving import CHROMIUM, chromium

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
HOSTILE = "</script><img src=x onerror=alert(1)><!--"
A4_BETWEEN_MARGINS = 688
STICKING_OUT = """() => [...document.querySelectorAll("td, dd, p, li, svg, span, select, input")]
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1)
    .map((each) => each.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def opened(project, browser, **options):
    project.run("export", "--format", "report", "--out", "report.html")
    page, troubles = browser.new_page(**options), []
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", troubles.append)
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))
    page.goto(Path("report.html").resolve().as_uri())
    assert troubles == []
    return page


def test_the_filters_find_the_items(project, browser):
    rows = [row | {"评论": row["评论"] + HOSTILE, "来源": "甲乙"[row["id"] % 2]} for row in reviews(60)]
    project.init("--tag", "来源", rows=rows, validation=40)
    items, steps = project.items(), {"mei": 0, "jun": 1, "lan": 2}
    # Items 0 and 1 are missed by all, and 2 is tied. A misses 1 and 3, and B misses 4.
    project.give(lambda item, n, name: wrong(item) if n < 2 else wrong(item, steps[name]) if n == 2 else right(item))
    given = [
        {"model": model, "item": item["item"], "prediction": wrong(item) if n in missed else right(item)}
        for model, missed in (("A", (1, 3)), ("B", (4,)))
        for n, item in enumerate(items)
    ]
    project.run("compare", write_lines("models.jsonl", given))
    page = opened(project, browser)

    def shown(**filters):
        for name, label in filters.items():
            page.get_by_role("combobox", name=name).select_option(label=label)
        text = page.inner_text("#item-table")
        return [n for n, item in enumerate(items) if item["item"] in text]

    assert shown() == list(range(25)) and "40 of 40 items. The first 25" in page.inner_text("#shown")
    page.click("#more")
    assert len(shown()) == 40 and HOSTILE in page.inner_text("#item-table") and not page.query_selector("img")
    assert shown(Show="People right, model wrong") == [3, 4]
    assert shown(Model="A") == [3]
    assert page.inner_text("#item-table dl").split("\n") == [
        *("Gold", right(items[3]), "People", f"✓ {right(items[3])} × 3"),
        *("B", f"✓ {right(items[3])}", "A", f"✗ {wrong(items[3])}"),
    ]
    assert shown(Show="Model right, people wrong") == [0]
    assert (shown(Show="Ties"), shown(Show="Panel against gold"), shown(Show="People missed")) == (
        [2],
        [0, 1],
        [0, 1, 2],
    )
    tagged = [n for n, item in enumerate(items) if item["tags"] == {"来源": "甲"}]
    assert shown(Show="All items", Tag="来源: 甲") == tagged
    page.get_by_role("searchbox").fill(items[tagged[3]]["fields"]["评论"])
    assert shown() == [tagged[3]]


def test_it_is_whole_on_a_phone_in_the_dark_and_on_paper(project, browser, made_up):
    nine_tasks(project, made_up, "--validation", 10)
    project.run("compare", "runs", "--options-as", "index")
    page = opened(project, browser, viewport={"width": 390, "height": 844}, color_scheme="dark")
    assert page.locator("header figure").bounding_box()["y"] < 400 and "of 5 models" in page.inner_text("#finding")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 30)"
    assert all(page.query_selector(link.get_attribute("href")) for link in page.query_selector_all("nav a"))
    for task, as_seen in (
        ("cluewsc", "【小明】说〖他〗有"),
        ("cluewsc", "代词指的是"),
        ("chid", "（＿？＿）"),
        ("chid", "G. 成语庚"),
    ):
        page.click(f"a[data-task={task}]")
        assert as_seen in page.inner_text("#item-table tbody tr")

    page.set_viewport_size({"width": A4_BETWEEN_MARGINS, "height": 1000})
    page.emulate_media(media="print")
    assert (
        page.evaluate(STICKING_OUT) == []
        and page.evaluate("getComputedStyle(document.body).color") == "rgb(28, 36, 48)"
    )
    assert page.evaluate("[...document.querySelectorAll('.guidelines')].every((each) => each.checkVisibility())")

    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 390, "height": 844})
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.evaluate(STICKING_OUT) == [] and page.evaluate("document.documentElement.scrollWidth") == 390
