"""Every command and screen as a study grows, on generated text: python -m tests.benchmarks.scale"""

import os
import random
import sys
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.measure import ANNOTATE, cost, key_time, labelling, milliseconds, scratch
from tests.support.project import write_csv, write_lines
from tests.support.terminal import DOWN, ENTER, ESCAPE, Terminal, ctrl

# Tasks, items in each, and people.
SIZES = {"small": (1, 100, 3), "usual": (9, 100, 5), "ten times": (9, 1000, 5), "1M answers": (1, 100_000, 10)}
LABELS = ["甲", "乙", "丙", "丁"]
_LEFT_OPEN = 25


def write_protocol(tasks, items, dice):
    Path("protocol.toml").write_text(
        f"tasks = {[f't{n}' for n in range(tasks)]}\nvalidation = {items}", encoding="utf-8"
    )
    characters = [chr(code) for code in range(0x4E00, 0x5E00)] + ["，"] * 300
    for number in range(tasks):
        task = f'fields = ["text"]\nlabels = {LABELS}\n[data]\ngold = "label"\nsplits.all = ["t{number}.jsonl"]'
        Path(f"t{number}.toml").write_text(task, encoding="utf-8")
        texts = ("".join(dice.choices(characters, k=dice.randint(20, 120))) for _ in range(items + 30))
        write_lines(f"t{number}.jsonl", ({"text": text, "label": dice.choice(LABELS)} for text in texts))


def measure(project, tasks, items, people):
    dice, names = random.Random(items), list("abcdefghij"[:people])

    def timed(*command, name=None):
        return name or f"`{command[0]}`", str(cost([*ANNOTATE, *command], 1))

    write_protocol(tasks, items, dice)
    yield timed("init", "--protocol", ".", "--annotators", ",".join(names))
    project.train(*names)
    project.run("advance")
    drawn = project.items()
    with project.work("a") as work:
        unanswered = {card.item.id for card in work.cards("validation", items - _LEFT_OPEN, items)}
    given = [
        {
            "task": item["task"],
            "item": item["item"],
            "annotator": name,
            "answer": item["gold"] if dice.random() < 0.8 else dice.choice(LABELS),
        }
        for item in drawn
        for name in names
        if name != "a" or item["item"] not in unanswered
    ]
    yield timed("import", write_csv("given.csv", given))
    predictions = write_lines(
        "model.jsonl", [{"item": item["item"], "prediction": dice.choice(LABELS)} for item in drawn]
    )
    del given, drawn
    os.sync()  # or the app's commits would wait for the files written above
    yield from screens(items)
    yield timed("status")
    yield timed("aggregate")
    yield timed("aggregate", "--detail", name="`aggregate --detail`")
    yield timed("aggregate", "--method", "dawid-skene", name="`aggregate`, Dawid-Skene")
    yield timed("compare", predictions, "--task", "t0", "--name", "model")
    for form in ("items", "answers", "leaderboard", "dataset", "timesheet", "report"):
        yield timed("export", "--format", form, "--allow-incomplete", name=f"`export`, {form}")
    yield timed("pack", "--as", "a", "--out", "a.db")
    yield timed("merge", "a.db")
    yield timed("backup")
    yield timed("panel", "add", "z", name="`panel add`")
    yield timed("panel", "withdraw", "z", name="`panel withdraw`")


def screens(items):
    first, times, memory = labelling("t0", items, keys=20, starts=3, start=items - _LEFT_OPEN + 1)
    yield "App: first item", f"{first:.2f} s, {memory:.0f} MB"
    yield "App: key to next item", milliseconds(times)
    with Terminal("label", "--as", "a") as app:
        app.wait_for(f"/{items}")
        steps = [
            ("guidelines", ctrl("g"), "Labels", ENTER),
            ("discussion", ctrl("d"), "missed", ctrl("d")),
            ("flag", ctrl("f"), "What is wrong", ENTER),
            ("overview", ctrl("o"), "not answered", DOWN),
        ]
        for name, key, marker, back in steps:
            yield f"App: {name}", f"{1000 * key_time(app, key, marker):.0f} ms"
            app.press(back)
        app.press(ENTER)
        app.pump(0.3)
        yield "App: home (with Esc's 100 ms wait)", f"{1000 * key_time(app, ESCAPE, 'Quit'):.0f} ms"


if __name__ == "__main__":
    sizes = sys.argv[1:] or list(SIZES)
    rows = defaultdict(list)
    for size in sizes:
        with scratch() as folder:
            for what, figure in measure(folder, *SIZES[size]):
                rows[what].append(figure)
    print("| |", " | ".join(sizes), "|")
    for what, figures in rows.items():
        print(f"| {what} |", " | ".join(figures), "|")
