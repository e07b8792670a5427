import re
from html import unescape

from axe_playwright_python.sync_playwright import Axe

from tests.labelling import judging
from tests.labelling.judging import RATING, long_text, two_outputs
from tests.support.project import answer_all
from tests.support.serving import Server, invite
from tests.support.tabs import PHONE, TOO_SMALL, Tab, socket_to

VALUES = {"1": "left", "2": "right", "3": "tie"}


def sides(html):
    written = re.findall(r'<div class="written"[^>]*>(.*?)</section>', html, re.DOTALL)
    return [unescape(re.sub("<[^>]*>", "", each)) for each in written]


def assert_accessible(page):
    faults = Axe().run(page).response["violations"]
    assert [each for each in faults if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate(TOO_SMALL) == [] and page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_whoever_always_picks_one_systems_text_makes_it_win(project):
    favourites, heard, given = judging.translations(project, "--training", 0, "--validation", 5), [], []
    with Server() as server, project.work("mei") as work:
        async with socket_to(server, invite(project, "mei")) as socket:
            for action in (("hello",), ("task", work.name), ("start",)):
                heard.append(await socket.do(*action))
            while shown := sides(socket.html):
                given.append(VALUES[judging.choice(shown, favourites)])
                heard += [await socket.do("answer", given[-1]), await socket.do("go_to", str(len(given) - 1))]
                assert sides(socket.html) == shown and f'value="{given[-1]}" class="chosen"' in socket.html
                heard.append(await socket.do("answer", given[-1]))
            heard += [await socket.do("hand_in"), await socket.do("confirm")]
    assert {"left", "right"} <= set(given) and not judging.names_a_system(str(heard))
    judging.assert_favourite_won(project)


def test_hostile_markdown_stays_text_in_equal_frames(project, browser):
    two_outputs(project, judging.HOSTILE_TEXT, "| 标题 | 这里 |\n|-|-|\n| `甲` | 乙 |\n\n> 好\n\n```py\nx\n```")
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}", color_scheme="dark")
        tab.start("Which output is better?")
        page = tab.page
        assert [each for each in judging.HOSTILE if each not in page.inner_text("#item").replace("7)\n\n", "7) ")] == []
        assert page.locator("#item :is(a, img, script, mark)").count() == 0
        page.keyboard.press("Control+e")
        page.wait_for_selector("#item mark")
        first, second = (each.bounding_box() for each in page.locator(".output").all())
        assert first | {"x": 0} == second | {"x": 0} and first["x"] < second["x"]
        assert_accessible(page)
        assert tab.troubles == [] and all(re.search(r"/(\w+\.(js|css))?$", each) for each in tab.requests)


def test_a_phone_keeps_the_place_and_the_choices_in_sight_through_calibration(project, browser):
    two_outputs(project, long_text("甲"), long_text("乙"), RATING, training=1, panel="mei,jun")
    with project.work("jun") as work:
        answer_all(work, "training", lambda card: "1" if card.item.criterion == "流暢" else "4")
    with Server() as server:
        tab = Tab(browser, f"{server.url}/#{invite(project, 'mei')}", **PHONE)
        page = tab.page
        page.tap("[data-do=task]")
        tab.wait_for("準確 意思有没有变")
        tab.choose("Continue", "no set answers", read=False)
        tab.wait_for("Output 1 · 準確")

        def top(selector):
            return page.locator(selector).first.bounding_box()["y"]

        def rate(then):
            tab.read()
            assert top("#options") < 800
            page.tap("[data-do=answer][value='4']")
            tab.wait_for(then)

        page.keyboard.press("PageDown")
        place = top(".written")
        assert place < 0
        rate("Output 1 · 流暢")
        assert abs(top(".written") - place) < 2 and "new question" in page.inner_text("#question")
        rate("Output 2 · 準確")
        assert 0 < top("[aria-current]") < 100 and "準確 4 · 流暢 4" in page.locator(".output").first.inner_text()
        assert_accessible(page)
        rate("Output 2 · 流暢")
        rate("most disputed first")
        page.locator("[data-do=topic]").first.tap()
        page.wait_for_selector(".output")
        assert re.search(r"Output \d · 流暢.*2 answers.*jun 1", page.inner_text("main"), re.DOTALL)
        assert_accessible(page)
        assert tab.troubles == [] and not re.search("right answer|missed|Reference|sysA", str(tab.heard))
