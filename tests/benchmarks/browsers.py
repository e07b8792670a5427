"""The page beside Potato and Pearmut, in one Chromium: python -m tests.benchmarks.browsers POTATO PEARMUT

Each is a virtual environment, with potato-annotation 2.12.1 and pearmut 1.1.6 (which needs Python 3.12).
Everything stays on loopback.
"""

import json
import re
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.benchmarks.measure import data_folder, milliseconds, scratch
from tests.benchmarks.potato import configure, free_port, potato, signed_in
from tests.benchmarks.stopwatch import key_times, stopwatch
from tests.support.serving import Server, chromium, invite

_KEYS = 40


def counting_bytes(page):
    sizes = []
    page.on("response", lambda response: response.ok and sizes.append(len(response.body())))
    page.on("websocket", lambda link: link.on("framereceived", lambda data: sizes.append(len(data.encode()))))
    return sizes


def ours(project, browser, typed):
    with Server() as server:
        page = browser.new_page()
        page.add_init_script(stopwatch("keydown", "document.querySelector('#count')?.textContent", "#item"))
        sizes = counting_bytes(page)
        page.goto(f"{server.url}/#{invite(project, 'a')}")
        page.click("[data-do=task]")
        page.click("[data-do=start]")
        page.wait_for_selector("#item")
        size = sum(sizes)
        return key_times(page, "1", _KEYS, lambda: page.keyboard.type(typed)), size


@contextmanager
def pearmut(environment, items):
    """Through uvicorn, as `pearmut run` would listen on every interface."""
    documents = [[{"tgt": {"text": item["fields"]["sentence"]}, "item_id": item["item"]}] for item in items]
    campaign = {"info": {"assignment": "task-based", "protocol": "DA"}, "campaign_id": "b", "data": [documents]}
    Path("campaign.json").write_text(json.dumps(campaign), encoding="ascii")
    said = subprocess.run([environment / "bin/pearmut", "add", "campaign.json"], capture_output=True, text=True).stdout
    port = free_port()
    command = [environment / "bin/uvicorn", "pearmut.app:app", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, "--log-level", "error"]) as process:
        try:
            for _ in range(300):
                time.sleep(0.1)
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
            yield f"http://127.0.0.1:{port}" + re.search(r"/annotate\S+", said)[0]
        finally:
            process.terminate()


def pearmuts(environment, browser, items):
    """It has no key that answers, so its slider is set first, and Enter on its Next button is timed."""

    def answer():
        page.click("#output_div input[type=range]")
        page.focus("#button_next")

    with pearmut(environment, items) as url:
        page = browser.new_page()
        page.add_init_script(stopwatch("keydown", "document.querySelector('.output_tgt')?.textContent", ".output_tgt"))
        sizes = counting_bytes(page)
        page.goto(url)
        page.wait_for_selector(".output_tgt")
        size = sum(sizes)
        return key_times(page, "Enter", _KEYS, answer), size


def compared(browser, environments, task, typed):
    with scratch() as project:
        options = ("--task", task, "--data", data_folder() / "fewclue", "--training", 0)
        project.run("init", "--protocol", "fewclue", "--annotators", "a", *options)
        with project.work("a") as work:
            labels = [label.shown("zh-Hans") for label in work.spec.labels]
        own, size = ours(project, browser, typed)
        configure(project.items(), labels)
        with potato(environments[0]) as (url, _, _):
            others = [key_times(signed_in(browser, url), "1", _KEYS)]
        theirs, their_size = pearmuts(environments[1], browser, project.items())
    cells = (
        f"{milliseconds(each)}: {statistics.median(each) / statistics.median(own):.1f}x" for each in (*others, theirs)
    )
    print(f"| Key to next item, {len(labels)} labels | {milliseconds(own)} | {' | '.join(cells)} |")
    print(
        f"| Loaded up to the first item, {len(labels)} labels | {size / 1e3:.0f} kB | | {their_size / 1e3:.0f} kB |",
        flush=True,
    )


if __name__ == "__main__":
    with chromium() as opened:
        for case in (("eprstmt", ""), ("iflytek", "dc")):
            compared(opened, [Path(each).resolve() for each in sys.argv[1:]], *case)
