"""Beside Potato, crowd-kit and krippendorff, in one run: python -m tests.benchmarks.peers [ENVIRONMENT]

They are installed in ENVIRONMENT, or in a temporary one. Everything stays on loopback.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import ANNOTATE, Cost, cost, data_folder, labelling, memory_of, milliseconds, scratch
from tests.benchmarks.potato import configure, potato, signed_in
from tests.benchmarks.stopwatch import key_times
from tests.support.serving import chromium

DATA = data_folder()
_KEYS = 60
_PEERS = ("potato-annotation==2.12.1", "crowd-kit==1.4.2", "krippendorff==0.9.0")
_CROWD_KIT = """
import sys, pandas
from crowdkit.aggregation import DawidSkene, MajorityVote
from crowdkit.metrics.data import alpha_krippendorff
answers, gold = pandas.read_csv("answers.csv"), pandas.read_csv("gold.csv").set_index("task")["gold"]
if sys.argv[1] == "vote":
    labels, alpha = MajorityVote().fit_predict(answers), alpha_krippendorff(answers)
else:
    labels, alpha = DawidSkene(n_iter=100, tol=1e-5).fit_predict(answers), 0
print(100 * (labels.reindex(gold.index) == gold).mean(), alpha)
"""
_KRIPPENDORFF = """
import json, sys, krippendorff, numpy
with open(sys.argv[1], encoding="utf-8") as file:
    ratings = numpy.array([item["raw_annotation"] for item in json.load(file).values()])
print(krippendorff.alpha(ratings.T, level_of_measurement="interval"))
"""


def potato_labelling(environment, items, labels):
    configure(items, labels)
    firsts = []
    for _ in range(6):
        with potato(environment) as (_, _, first):
            firsts.append(first)
    with potato(environment) as (url, process, _), chromium() as browser:
        return statistics.median(firsts[1:]), key_times(signed_in(browser, url), "1", _KEYS), memory_of(process.pid)


def beside_potato(environment, task, typed):
    with scratch() as project:
        project.run(
            "init",
            "--protocol",
            "fewclue",
            "--task",
            task,
            "--data",
            DATA / "fewclue",
            "--annotators",
            "a",
            "--training",
            0,
        )
        with project.work("a") as work:
            labels = [label.shown("zh-Hans") for label in work.spec.labels]
        ours = labelling(task, 100, keys=_KEYS, typed=typed)
        theirs = potato_labelling(environment, project.items(), labels)
    what, keys = f"{len(labels)} labels", statistics.median(theirs[1]) / statistics.median(ours[1])
    print(f"| First item, {what} | {ours[0]:.2f} s | {theirs[0]:.2f} s | {theirs[0] / ours[0]:.1f}x |")
    print(f"| Key to next item, {what} | {milliseconds(ours[1])} | {milliseconds(theirs[1])} | {keys:.0f}x |")
    print(f"| Memory, {what} | {ours[2]:.0f} MB | {theirs[2]:.0f} MB | {theirs[2] / ours[2]:.1f}x |", flush=True)


def write_votes(answers, labels, each):
    dice = random.Random(labels)
    skills = [dice.uniform(0.55, 0.95) for _ in range(max(each, min(answers // 100, 200)))]
    golds = [dice.randrange(labels) for _ in range(answers // each)]
    rows = (
        f"item{item},w{worker},L{gold if dice.random() < skills[worker] else dice.randrange(labels)}\n"
        for item, gold in enumerate(golds)
        for worker in dice.sample(range(len(skills)), each)
    )
    Path("answers.csv").write_text("task,worker,label\n" + "".join(rows), encoding="utf-8")
    Path("gold.csv").write_text(
        "task,gold\n" + "".join(f"item{n},L{g}\n" for n, g in enumerate(golds)), encoding="utf-8"
    )


def beside_crowd_kit(environment, answers, labels, method):
    with scratch():
        write_votes(answers, labels, 3 if answers < 1000 else 5)
        runs = 7 if answers < 1000 else 3
        ours = cost(
            [*ANNOTATE, "aggregate", "--answers", "answers.csv", "--gold", "gold.csv", "--json", "--method", method],
            runs,
        )
        [task] = json.loads(Path("output").read_bytes())["tasks"]
        theirs = cost([environment / "bin/python", "-c", _CROWD_KIT, method], runs)
        score, alpha = map(float, Path("output").read_text(encoding="utf-8").split())
    if method == "vote":
        assert (
            task["tie_bounds"][0] - 1e-6 <= score <= task["tie_bounds"][1] + 1e-6 and abs(alpha - task["alpha"]) < 1e-6
        )
    else:
        assert abs(score - task["score"]) < 0.5
    what = f"{'Vote and alpha' if method == 'vote' else 'Dawid-Skene'}, {answers:,} answers, {labels} labels"
    print(
        f"| {what} | {ours} | {theirs} | {theirs.seconds / ours.seconds:.1f}x; "
        f"memory {theirs.megabytes / ours.megabytes:.1f}x |",
        flush=True,
    )


def beside_krippendorff(environment):
    """In turns, since the runs are short. Loading NumPy is the least that either can take."""
    path = DATA / "ratings/usts/ustsc_test.json"
    options = ["--answers", path, "--answer-columns", "raw_annotation", "--kind", "rating", "--json"]
    rounds = []
    with scratch():
        for _ in range(22):
            ours = cost([*ANNOTATE, "aggregate", *options])
            [task] = json.loads(Path("output").read_bytes())["tasks"]
            theirs = cost([environment / "bin/python", "-c", _KRIPPENDORFF, path])
            assert abs(float(Path("output").read_text(encoding="utf-8")) - task["alpha"]) < 1e-9
            rounds.append((ours, theirs, cost([environment / "bin/python", "-c", "import numpy"])))
    ours, theirs, least = (
        Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*rounds[1:], strict=True)
    )
    print(
        f"| Interval alpha, USTS, {task['answers']:,} ratings | {ours} | {theirs} | "
        f"{theirs.seconds / ours.seconds:.1f}x; memory {theirs.megabytes / ours.megabytes:.1f}x |"
    )
    print(f"Python takes {least.seconds:.2f} s to start and load NumPy.", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as spare:
        peers = Path(sys.argv[1] if sys.argv[1:] else spare).resolve()
        if not (peers / "bin/potato").exists():
            subprocess.run([sys.executable, "-m", "venv", peers], check=True)
        subprocess.run([peers / "bin/pip", "install", "-q", *_PEERS], check=True)
        beside_potato(peers, "eprstmt", "")
        beside_potato(peers, "iflytek", "dc")
        for case in ((300, 4, "vote"), (10**6, 4, "vote"), (10**6, 119, "vote"), (10**6, 4, "dawid-skene")):
            beside_crowd_kit(peers, *case)
        beside_krippendorff(peers)
