"""A real `annotate serve` on loopback, and real clients for it."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil

from tests.support.terminal import Terminal

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
]


class Server:
    def __init__(self, *options, port=0):
        command = [sys.executable, "-m", "annotator", "serve", "--ssh-port", "0", *map(str, ["--port", port, *options])]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.said = ""
        while "next:" not in self.said:
            line = self.process.stderr.readline()
            assert line, self.said
            self.said += line
        self.ssh_port = int(re.search(r"port (\d+)", self.said)[1])
        self.url = re.search(r"Browser: (\S+)/", self.said)[1]
        self.port = urlsplit(self.url).port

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
