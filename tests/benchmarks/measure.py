"""Timing whole processes and key presses. Run the benchmarks on Linux, with bytecode caching on."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support.project import Project
from tests.support.terminal import ENTER, READING_TIME, Terminal

ANNOTATE = [sys.executable, "-m", "annotator"]
# A small process of its own starts the command, since a child inherits its parent's peak memory.
_RUNNER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=open("output", "wb"))
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def data_folder():
    return Path(os.environ["ANNOTATE_SHARED"], "data").resolve()


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield Project()


def cost(command, runs=1, before=lambda: None):
    """Medians. The command's standard output is left in the file `output`."""
    costs = []
    for _ in range(runs):
        before()
        ended = subprocess.run(
            [sys.executable, "-S", "-c", _RUNNER, *map(str, command)], capture_output=True, text=True
        )
        assert ended.returncode == 0, ended.stderr
        costs.append(tuple(map(float, ended.stdout.split())))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def milliseconds(times):
    return f"{1000 * statistics.median(times):.1f} ms (p95 {1000 * p95(times):.1f})"


def until(app, marker, began):
    """Seconds until the frame that holds `marker` has arrived. It is drawn afterwards, off the clock."""
    received = b""
    while marker.encode() not in received:
        data = app.receive(60)
        assert data, f"{marker!r} never came after:\n{app.text}\n{received[-500:]}"
        received += data
    arrived = time.perf_counter()
    while data := app.receive(0):
        received, arrived = received + data, time.perf_counter()
    app.draw(received)
    return arrived - began


def key_time(app, keys, marker):
    app.pump(READING_TIME + random.random() / 50)
    began = time.perf_counter()
    app.send(keys)
    return until(app, marker, began)


def memory_of(pid):
    return psutil.Process(pid).memory_info().rss / 1e6


def labelling(task, total, *, name="a", keys=60, starts=7, typed="", aids="", start=1):
    """Start to first item, each key to the next item, and the app's memory at the end."""
    command = ("label", "--as", name, "--task", task)
    with Terminal(*command) as app:
        app.wait_for("F1 Help")
        app.press(ENTER, then=f" {start}/{total}")  # past the guidelines, if they show
    firsts = []
    for _ in range(starts):
        began = time.perf_counter()
        with Terminal(*command) as app:
            firsts.append(until(app, f" {start}/{total}", began))
    times = []
    with Terminal(*command) as app:
        app.wait_for(f" {start}/{total}")
        app.press(aids)
        for number in range(start + 1, start + keys + 1):
            if typed:
                app.press(typed)
            times.append(key_time(app, "1", f" {number}/{total}"))
        return statistics.median(firsts), times, memory_of(app.process.pid)
