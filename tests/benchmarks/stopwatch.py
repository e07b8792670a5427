"""Timing a key in a browser, by the page's own clock: until the next item is in the page and laid out."""

_SCRIPT = """
const now = () => performance.timeOrigin + performance.now();
const item = () => ITEM;
addEventListener("EVENT", () => sessionStorage.pressed = JSON.stringify([now(), item()]), true);
function look() {
  const [at, before] = JSON.parse(sessionStorage.pressed ?? "[]");
  if (at && item() && item() !== before && document.querySelector("SHOWN")?.offsetParent) {
    delete sessionStorage.pressed;
    window.taken = now() - at;
  }
}
new MutationObserver(look).observe(document, { childList: true, subtree: true });
setInterval(look, 4);
"""


def stopwatch(event, item, shown):
    """`item` is JavaScript for what tells items apart, and `shown` selects the item's text."""
    return _SCRIPT.replace("EVENT", event).replace("ITEM", item).replace("SHOWN", shown)


def key_times(page, key, count, prepare=lambda: None):
    times = []
    page.wait_for_timeout(1200)
    for _ in range(count):
        prepare()
        page.evaluate("window.taken = null")
        page.wait_for_timeout(200)
        page.keyboard.press(key)
        page.wait_for_timeout(1200)  # polling the page would slow it
        times += filter(None, [page.evaluate("window.taken / 1000")])
    assert len(times) > 0.8 * count, len(times)
    return times
