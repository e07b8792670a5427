"""A real `annotate serve` on loopback, and real clients for it."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pyte

from tests.support.terminal import READING_TIME, Terminal

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
]


class Server:
    def __init__(self, *options):
        command = [sys.executable, "-m", "annotator", "serve", "--port", "0", "--ssh-port", "0", *map(str, options)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.said = ""
        while "next:" not in self.said:
            line = self.process.stderr.readline()
            assert line, self.said
            self.said += line
        self.ssh_port = int(re.search(r"port (\d+)", self.said)[1])
        self.url = re.search(r"Browser: (\S+)/", self.said)[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if not self.process.stderr.closed:
            self.process.terminate()
            self.said += self.process.communicate(timeout=30)[1]

    def apps(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def openssh(self, secret, port=None):
        options = ["-F", "none", "-o", "UserKnownHostsFile=known_hosts", "-o", "StrictHostKeyChecking=accept-new"]
        client = Terminal(*options, "-p", port or self.ssh_port, "annotator@127.0.0.1", program=["ssh"])
        client.wait_for("password:")
        client.send(secret + "\r")
        return client


def invite(project, name):
    return re.search(r"#(\w+)", project.run("invite", name))[1]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


class Tab:
    """The app in a browser. The page draws on a canvas, so the screen is read from what the socket carries."""

    def __init__(self, browser, link, **context):
        self.page = browser.new_context(viewport={"width": 900, "height": 600}, **context).new_page()
        self.requests = []
        self._screen = pyte.Screen(200, 60)
        stream = pyte.ByteStream(self._screen)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda data: isinstance(data, bytes) and stream.feed(data)),
        )
        self.page.goto(link)

    def wait_for(self, wanted):
        for _ in range(600):
            if any(
                wanted in "".join(cell.data for _, cell in sorted(row.items())) for row in self._screen.buffer.values()
            ):
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"{wanted!r} never showed")

    def press(self, key, then):
        self.page.wait_for_timeout(1000 * READING_TIME + 100)
        self.page.keyboard.press(key)
        self.wait_for(then)

    def compose(self, spelling, text):
        """As an input method does: a spelling under way, then the committed text."""
        session = self.page.context.new_cdp_session(self.page)
        self.page.wait_for_timeout(250)
        session.send(
            "Input.imeSetComposition",
            {"text": spelling, "selectionStart": len(spelling), "selectionEnd": len(spelling)},
        )
        session.send("Input.insertText", {"text": text})
        self.wait_for(text)
