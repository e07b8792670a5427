"""The app and the commands on real data: python -m tests.benchmarks.targets"""

import json
import random
import sys
import time
from pathlib import Path
from statistics import median

from annotator.protocol.load import load_protocol
from tests.benchmarks.measure import ANNOTATE, cost, data_folder, key_time, labelling, milliseconds, scratch
from tests.support.benchmark_study import MODELS, answer, nine_tasks
from tests.support.project import PANEL, read_lines, write_lines
from tests.support.serving import chromium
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


def five_models(project):
    nine_tasks(project, DATA)
    print("| `compare`, five models on nine tasks |", cost([*ANNOTATE, "compare", "runs"], 5), "|")
    for task in load_protocol("fewclue").tasks:
        rows = read_lines(DATA / f"fewclue/{task.name}/dev_few_all.json")
        texts = [
            "\n".join(str(row[field.name]) for field in task.fields) + str(row.get("candidates", "")) for row in rows
        ]
        for model in MODELS:
            replies = {
                n: {"origin_prompt": f"请回答：{text}\n答案：", "prediction": "A"} for n, text in enumerate(texts)
            }
            write_lines(f"predictions/{model}/{task.name}-dev.json", [replies])
    print("| The same from OpenCompass's files of whole splits |", cost([*ANNOTATE, "compare", "predictions"], 3), "|")


def large_report(project):
    options = ("--task", "iflytek", "--task", "csl", "--task", "ocnli", "--task", "tnews", "--task", "chid")
    split = ("--split", "test_public", "--validation", "all", "--training", 0, "--annotators", ",".join(PANEL))
    project.run("init", "--protocol", "fewclue", "--data", DATA / "fewclue", *options, *split)
    dice, items = random.Random(0), project.items()
    project.give(lambda item, n, name: answer(dice, item, 0.8), way="index")
    rows = [
        {"model": m, "item": i["item"], "prediction": answer(dice, i, skill)}
        for m, skill in MODELS.items()
        for i in items
    ]
    project.run("compare", write_lines("models.jsonl", rows))
    for form, out in (("report", "report.html"), ("details", "details.csv"), ("details", "details.xlsx")):
        print(
            f"| Writing {out} for {len(items):,} items |",
            cost([*ANNOTATE, "export", "--format", form, "--out", out], 3),
            "|",
        )
    times = []
    with chromium() as browser:
        for _ in range(5):
            page, began = browser.new_page(), time.perf_counter()
            page.goto(Path("report.html").resolve().as_uri())
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
            times.append(time.perf_counter() - began)
            assert page.locator("#item-table tbody tr").count()
    print(f"| Opening that report in Chromium | {median(times):.2f} s |")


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
    for benchmark in (fewclue, five_models, large_report, cantonese, longest_passage, large_file):
        if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
            with scratch() as folder:
                benchmark(folder)
