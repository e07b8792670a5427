"""On a small phone, a tap does what it was aimed at, once."""

from tests.support.serving import Server, invite
from tests.support.tabs import PHONE, Tab
from tests.web.test_stale_screens import every_input  # noqa: F401

# Scrolling can bring the faded Back button to just this place.
ON_TOP_OF_THE_BAR = """() => {
    const back = document.querySelector("#tools :disabled");
    const { x, y } = document.querySelector(".nudges").getBoundingClientRect();
    const from = back.getBoundingClientRect();
    back.style.translate = `${x - from.x}px ${y - from.y}px`;
    return document.elementFromPoint(x + 20, y + 20).closest(".nudges, #tools").className;
}"""
# Taps at one spot and, by their own stamps, a tenth of a second apart, however slow the machine is.
TAP = """(target, at) => target.dispatchEvent(Object.defineProperty(
    new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }), "timeStamp", { value: at }))"""


def test_double_taps_and_hurried_keys_leave_nothing_behind(every_input, browser):  # noqa: F811
    def open_task(name):
        for target in (f"[data-do=task][value={name}]", "[data-do=start]"):
            page.locator(target).dispatch_event("click")
        tab.wait_for("1/2")

    with Server() as server:
        small = PHONE | {"viewport": {"width": 375, "height": 667}}
        tab = Tab(browser, f"{server.url}/#{invite(every_input, 'mei')}", **small)
        page = tab.page
        page.locator("[data-do=task][value=ticks]").dispatch_event("click")
        page.locator("[data-do=start]").evaluate(TAP, now := page.evaluate("performance.now()"))
        page.locator("[data-do=pause]").evaluate(TAP, now + 100)
        tab.wait_for("pressed twice", "#message")
        page.locator("[data-label=打车]").evaluate("(label) => { label.click(); label.click(); }")
        assert page.inner_text("#chips").startswith("打车") and "pressed twice" in page.inner_text("#message")

        page.locator(".leave").dispatch_event("click")
        open_task("marks")
        assert page.evaluate(ON_TOP_OF_THE_BAR) == "nudges"

        page.locator(".leave").dispatch_event("click")
        open_task("rating")
        page.keyboard.press("Shift")  # so that the next press is no repeat
        page.evaluate("""() => {
            document.dispatchEvent(new Event("visibilitychange"));
            document.querySelector("[name=text]").value = "34";
            document.querySelector("[data-do=answer]").click();
        }""")
        tab.wait_for("only just appeared", "#message")
        assert page.input_value("[name=text]") == ""
    assert every_input.answers() == [] and tab.troubles == []
