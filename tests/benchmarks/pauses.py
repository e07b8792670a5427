"""The longest that an annotator waits while the coordinator works on a study of a million answers.

python -m tests.benchmarks.pauses [ITEMS]
"""

import subprocess
import sys
import time
from pathlib import Path

from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from tests.benchmarks.measure import ANNOTATE, scratch, until
from tests.support.project import LABELS, answer_all, reviews, write_csv
from tests.support.terminal import ENTER, HASTY, Terminal

PEOPLE = [f"p{number}" for number in range(10)]


def beside(app, total, *command):
    """Answers ten times a second until the command ends."""
    began, waits = time.perf_counter(), []
    with subprocess.Popen([*ANNOTATE, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as running:
        while running.poll() is None:
            app.pump(0.1)
            position = int(app.lines[0].rpartition(" ")[2].partition("/")[0])
            pressed = time.perf_counter()
            app.send("12"[position % 2])
            waits.append(until(app, f" {position + 1}/{total}", pressed))
        assert running.returncode == 0, running.stderr.read()
    seconds = time.perf_counter() - began
    print(f"| `{command[0]}` | {seconds:.1f} s | {len(waits)} | {1000 * max(waits):.0f} ms |", flush=True)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with scratch() as project:
        project.init(rows=reviews(count), training=0, validation="all", panel=["mei", "jun", *PEOPLE])
        ids = [item["item"] for item in project.items()]
        rows = (("reviews", item, name, LABELS[n % 3]) for name in PEOPLE for n, item in enumerate(ids))
        write_csv("given.csv", [dict(zip(("task", "item", "annotator", "answer"), row, strict=True)) for row in rows])
        project.run("pack", "--as", "jun", "--out", "jun.db")
        with Store.open(Path("jun.db")) as packet, packet.writing():
            work = Worklist(packet, "jun").tasks[0]
            answer_all(work, "validation")
            work.hand_in()
        print("| Beside | It takes | Answers meanwhile | The slowest |\n|---|---|---|---|")
        with Terminal("label", "--as", "mei", "--task", "reviews", program=HASTY) as app:
            app.wait_for("Enter Continue")
            app.press(ENTER, then=f" 1/{count}")
            for command in (
                "import given.csv",
                "merge jun.db",
                "aggregate",
                "export --format answers",
                "pack --as p1 --out p1.db",
                "status",
                "backup",
                "panel add wei",
            ):
                beside(app, count, *command.split())
