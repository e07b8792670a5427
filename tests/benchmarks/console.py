"""The console on a study of 100,000 items, in a pseudo-terminal: python -m tests.benchmarks.console [STUDY]"""

import random
import statistics
import sys
import time
from pathlib import Path

import psutil

from tests.benchmarks.measure import memory_of, scratch, until
from tests.benchmarks.scale import LABELS, write_protocol
from tests.support.terminal import DOWN, ENTER, ESCAPE, Terminal

_ITEMS, _PEOPLE, _ROUNDS = 100_000, "abcde", 7


def make_study(project):
    dice = random.Random(1)
    write_protocol(1, _ITEMS, dice)
    project.run("init", "--protocol", ".", "--annotators", ",".join(_PEOPLE), "--training", 0)
    project.give(lambda item, *_: item["gold"] if dice.random() < 0.8 else dice.choice(LABELS), panel=_PEOPLE)
    return Path("study.db")


def timed(app, keys, marker, pause=0.3):
    app.pump(pause)
    began = time.perf_counter()
    app.send(keys)
    return until(app, marker, began)


def spread(times):
    return f"{1000 * statistics.median(times):.0f} ms (worst {1000 * max(times):.0f})"


def opening(study):
    frames, figures = [], []
    for marker, times in (("Quit", frames), ("Waiting for", figures)):
        for _ in range(_ROUNDS):
            began = time.perf_counter()
            with Terminal("console", "--study", study) as app:
                times.append(until(app, marker, began))
    yield "Start to first frame", spread(frames)
    yield "Start to Progress, filled in", spread(figures)


def pages(study, size):
    tabs = {"1": "Waiting for", "2": "One person", "3": "ruled on", "4": "Withdraw", "5": "Back up", "6": "Timesheet"}
    with Terminal("console", "--study", study, size=size) as app:
        app.wait_for("Waiting for")
        app.pump(2)
        began = time.perf_counter()
        app.send("2")
        busy = [timed(app, key, tabs[key], 0.15) for key in "456"]
        app.send("2")
        yield "Results, first figures", f"{until(app, tabs['2'], began):.1f} s"
        app.pump(1)
        began = time.perf_counter()
        app.send("3")
        busy += [timed(app, key, tabs[key], 0.15) for key in "4561"]
        app.send("3")
        yield "Items, first rows", f"{until(app, tabs['3'], began):.1f} s"
        yield "Another page, while those load", spread(busy)
        timed(app, "2", tabs["2"])
        app.wait_for(lambda text: "Working" not in text)
        times = [timed(app, key, marker) for _ in range(3) for key, marker in tabs.items()]
        yield "Another page", spread(times)
        timed(app, "3", tabs["3"])
        app.pump(1)
        app.wait_for("1–50")
        yield "Items: next row", spread([timed(app, DOWN, "t0-") for _ in range(_ROUNDS)])
        yield "Items: next page", spread([timed(app, "n", f"{50 * n + 51}–") for n in range(_ROUNDS)])
        app.send("/")
        searches = [timed(app, *step) for _ in range(4) for step in (("☃", "No item"), ("\x7f", "1–50"))]
        yield "Items: search", spread(searches)
        app.send(ENTER)
        forms = []
        for _ in range(_ROUNDS):
            forms.append(timed(app, ENTER, "Reason", 0.5))
            app.send(ESCAPE)
        yield "Items: open a ruling's form", spread(forms)
        readers = sum(memory_of(each.pid) for each in psutil.Process(app.process.pid).children())
        yield "Memory: the console, and its two readers", f"{memory_of(app.process.pid):.0f} MB, {readers:.0f} MB"


if __name__ == "__main__":
    given = [Path(each).resolve() for each in sys.argv[1:]]
    with scratch() as folder:
        path = given[0] if given else make_study(folder)
        for what, figure in opening(path):
            print(f"| {what} | {figure} |", flush=True)
        for (what, small), (_, large) in zip(list(pages(path, (80, 24))), list(pages(path, (160, 50))), strict=True):
            print(f"| {what} | {small} | {large} |")
