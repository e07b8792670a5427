"""Beside Potato, crowd-kit, krippendorff and evalica, in one run: python -m tests.benchmarks.peers [ENVIRONMENT]

They are installed in ENVIRONMENT, or in a temporary one. Everything stays on loopback. evalica takes 20 GB of memory.
"""

import json
import math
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
_PEERS = ("potato-annotation==2.12.1", "crowd-kit==1.4.2", "krippendorff==0.9.0", "evalica==0.4.2")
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
# Its default interval, BCa, also refits once for each vote. The percentile interval is its quickest.
_EVALICA = """
import json, sys, evalica, pandas
votes = pandas.read_csv(sys.argv[1])
winners = votes["winner"].map({"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw})
found = evalica.bootstrap(
    evalica.bradley_terry, votes["left"], votes["right"], winners.tolist(),
    n_resamples=1000, bootstrap_method="percentile", random_state=0,
)
print(json.dumps((found.result.scores / found.result.scores.sum()).to_dict()))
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


def _new_person(seen, person, *subject):
    """Nobody judges the same outputs twice."""
    while (person, *subject) in seen:
        person = (person + 1) % 200
    seen.add((person, *subject))
    return person


def write_preferences(votes, systems):
    dice, seen = random.Random(systems), set()
    merits, rows = [dice.gauss(0, 1) for _ in range(systems)], ["prompt,worker,left,right,winner\n"]
    for _ in range(votes):
        left, right = dice.sample(range(systems), 2)
        chance = 1 / (1 + math.exp(merits[right] - merits[left]))
        winner = "tie" if dice.random() < 0.15 else "left" if dice.random() < chance else "right"
        prompt = dice.randrange(votes // 100)
        worker = _new_person(seen, dice.randrange(200), prompt, *sorted((left, right)))
        rows.append(f"p{prompt},w{worker},s{left},s{right},{winner}\n")
    Path("answers.csv").write_text("".join(rows), encoding="utf-8")
    return Path("answers.csv")


def write_ratings(ratings, systems):
    dice, seen = random.Random(systems), set()
    merits, leniency = ([dice.gauss(0, 0.5) for _ in range(count)] for count in (systems, 200))
    rows = ["prompt,annotator,system,score\n"]
    for _ in range(ratings):
        system, prompt = dice.randrange(systems), dice.randrange(ratings // 100)
        rater = _new_person(seen, dice.randrange(200), prompt, system)
        score = min(max(round(dice.gauss(3 + merits[system] + leniency[rater], 1)), 1), 5)
        rows.append(f"p{prompt},w{rater},s{system},{score}\n")
    Path("answers.csv").write_text("".join(rows), encoding="utf-8")
    return Path("answers.csv")


def _ranking(path, kind):
    return [*ANNOTATE, "aggregate", "--answers", path, "--kind", kind, "--json"]


def beside_evalica(environment, what, table, runs):
    """In turns, after a run of ours that fills the caches."""
    rounds = []
    with scratch():
        path = table()
        cost(_ranking(path, "preference"))
        for _ in range(runs):
            ours = cost(_ranking(path, "preference"))
            [task] = json.loads(Path("output").read_bytes())["tasks"]
            rounds.append((ours, cost([environment / "bin/python", "-c", _EVALICA, path])))
            strengths = json.loads(Path("output").read_bytes())
            assert all(abs(strengths[each["system"]] - each["strength"]) < 1e-4 for each in task["systems"])
    ours, theirs = (Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*rounds, strict=True))
    print(
        f"| {what} | {ours} | {theirs} | {theirs.seconds / ours.seconds:.1f}x; "
        f"memory {theirs.megabytes / ours.megabytes:.1f}x |",
        flush=True,
    )


def large_rankings():
    for kind, write, answers, systems in (
        ("preference", write_preferences, 10**6, 300),
        ("rating", write_ratings, 200_000, 100),
        ("rating", write_ratings, 10**6, 300),
    ):
        with scratch():
            ours = cost(_ranking(write(answers, systems), kind))
        print(f"| {answers:,} {kind}s, {systems} systems | {ours} | | |", flush=True)


def rankings(environment):
    llmfao = DATA / "judging/llmfao/crowd-comparisons.csv"
    beside_evalica(environment, "LLMFAO, 8,931 votes, 59 systems", lambda: llmfao, 5)
    beside_evalica(environment, "200,000 votes, 100 systems", lambda: write_preferences(200_000, 100), 1)
    large_rankings()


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
        rankings(peers)
