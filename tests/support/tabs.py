"""The annotator's page, in Chromium and over its bare socket."""

import json
import secrets
from contextlib import asynccontextmanager

import aiohttp
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
_READING_MILLISECONDS = 600
TOO_SMALL = """() => [...document.querySelectorAll("button, summary, textarea, input:not([type]), label")]
    .filter((each) => each.checkVisibility())
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44).map((each) => each.outerHTML)"""


class Tab:
    """`heard` holds all that the server has sent on its socket, and `troubles` what the console complained of."""

    def __init__(self, browser, link, *, context=None, **options):
        self.context = context or browser.new_context(**{"locale": "en-GB"} | DESKTOP | options)
        self.page, self._is_touch = self.context.new_page(), options.get("has_touch")
        self.requests, self.heard, self.troubles = [], [], []
        self.page.set_default_timeout(20_000)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: socket.on("framereceived", lambda data: self.heard.append(data)))
        self.page.on("pageerror", lambda error: self.troubles.append(error))
        self.page.on("console", lambda said: "WebSocket" in said.text or self.troubles.append(said.text))
        self.page.goto(link)

    def wait_for(self, text, where="body", seconds=20):
        expect(self.page.locator(where)).to_contain_text(text, use_inner_text=True, timeout=1000 * seconds)

    def read(self):
        self.page.wait_for_timeout(_READING_MILLISECONDS)

    def press(self, key, then=None):
        self.read()
        self.page.keyboard.press(key)
        if then:
            self.wait_for(then)

    def touch(self, target):
        target.tap() if self._is_touch else target.click()

    def choose(self, name, then=None, *, read=True):
        """Press the first button that has this in its name."""
        if read:
            self.read()
        self.touch(self.page.get_by_role("button", name=name).first)
        if then:
            self.wait_for(then)

    def start(self, then):
        self.page.locator("[data-do=task]").first.click()
        self.choose("Continue", then, read=False)

    def compose(self, spelling, text):
        """As an input method does: a spelling under way, then the committed text."""
        session = self.context.new_cdp_session(self.page)
        end = len(spelling)
        session.send("Input.imeSetComposition", {"text": spelling, "selectionStart": end, "selectionEnd": end})
        session.send("Input.insertText", {"text": text})


class Socket:
    """What the page's script does, without a browser. Each press comes after a second's reading."""

    def __init__(self, socket):
        self.socket, self.screen, self.html, self.last = socket, "", "", None

    async def exchange(self, text):
        await self.socket.send_str(text)
        reply = json.loads((await self.socket.receive(30)).data or "{}")
        self.screen, self.html = reply.get("screen", self.screen), reply.get("html", self.html)
        return reply

    async def do(self, action, value="", **more):
        self.last = {"id": secrets.token_hex(8), "do": action, "value": value, "screen": self.screen, "shown_for": 1}
        self.last |= more
        return await self.exchange(json.dumps(self.last))

    async def start(self, task):
        for action in (("hello",), ("task", task), ("start",)):
            await self.do(*action)


@asynccontextmanager
async def socket_to(server, secret, origin=None, **options):
    options |= {"protocols": ["annotate", secret], "origin": origin or server.url}
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{server.url}/ws", **options) as socket:
        yield Socket(socket)
