"""The app and the commands on real data: python -m tests.benchmarks.targets"""

import json
import random
from pathlib import Path

from tests.benchmarks.measure import ANNOTATE, cost, data_folder, key_time, labelling, milliseconds, scratch
from tests.support.project import read_lines, write_lines
from tests.support.terminal import DOWN, ENTER, RIGHT, SHIFT_RIGHT, Terminal, ctrl

DATA = data_folder()


def init_cost(*options):
    return cost(
        [*ANNOTATE, "init", "--annotators", "a,b,c", *options], 3, lambda: Path("study.db").unlink(missing_ok=True)
    )


def report_app(what, first, times, memory):
    print(f"| {what} | first item {first:.2f} s; key to next item {milliseconds(times)}; {memory:.0f} MB |")


def fewclue(project):
    print("| `init`, all nine FewCLUE tasks |", init_cost("--protocol", "fewclue", "--data", DATA / "fewclue"), "|")
    project.give_golds(panel="abc")
    print("| `aggregate` of them |", cost([*ANNOTATE, "aggregate"], 7), "|")
    Path("study.db").unlink()
    project.run("init", "--protocol", "fewclue", "--data", DATA / "fewclue", "--annotators", "a,b,c", "--training", 0)
    report_app("App, 2 labels (eprstmt)", *labelling("eprstmt", 100, keys=95))
    report_app("App, 119 labels (iflytek)", *labelling("iflytek", 100, keys=95, typed="dc"))


def cantonese(project):
    print("| `init`, the four built-in Cantonese tasks |", init_cost("--protocol", "cantonese"), "|")
    Path("study.db").unlink()
    project.run("init", "--protocol", "cantonese", "--annotators", "a", "--training", 0)
    report_app("App, with both reading aids (classifier)", *labelling("classifier", 100, aids=ctrl("r") * 2))


def longest_passage(project):
    articles = [
        a
        for name in ("cmrc2018/cmrc2018_dev", "drcd/DRCD_dev")
        for a in json.loads((DATA / f"clue/{name}.json").read_bytes())["data"]
    ]
    longest = max(
        (each for article in articles for each in article["paragraphs"]), key=lambda each: len(each["context"])
    )
    write_lines("dev.json", [{"data": [{"paragraphs": [longest]}]}])
    project.run(
        "init",
        "--protocol",
        "clue",
        "--task",
        "cmrc2018",
        "--data",
        "dev.json",
        "--annotators",
        "a",
        "--training",
        0,
        "--validation",
        1,
    )
    with Terminal("label", "--task", "cmrc2018") as app:
        app.wait_for("Enter Continue")
        app.press(ENTER, then=" 1/1")
        times = [key_time(app, key, "Selected") for key in (RIGHT, RIGHT, SHIFT_RIGHT, DOWN) * 20]
    print(f"| A cursor move in the longest passage ({len(longest['context']):,} characters) | {milliseconds(times)} |")


def large_file(project):
    rows, dice = read_lines(DATA / "clue/ocnli/dev.json"), random.Random(0)
    pairs = ((dice.choice(rows), dice.choice(rows)) for _ in range(400_000))
    write_lines(
        "cmnli/dev.json",
        (
            {"sentence1": a["sentence1"] + b["sentence1"], "sentence2": b["sentence2"], "label": b["label"]}
            for a, b in pairs
        ),
    )
    size = Path("cmnli/dev.json").stat().st_size / 1e6
    print(
        f"| `init` from 400,000 rows ({size:.0f} MB) |",
        init_cost("--protocol", "clue", "--task", "cmnli", "--data", "."),
        "|",
    )


if __name__ == "__main__":
    for benchmark in (fewclue, cantonese, longest_passage, large_file):
        with scratch() as folder:
            benchmark(folder)
