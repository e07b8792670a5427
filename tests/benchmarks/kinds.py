"""Every command on every kind: python -m tests.benchmarks.kinds [ITEMS] [KIND]...

Five simulated people answer one task of 900 items, or of so many. The texts are OCNLI's sentences, recombined.
"""

import json
import random
import sys

from tests.benchmarks.measure import ANNOTATE, cost, data_folder, scratch
from tests.support.project import read_lines, write_csv, write_lines

_PANEL = [f"simulated-{n}" for n in range(5)]
_LABELS = list("喜怒哀乐惊惧")
_SYSTEMS = ("Zebra-7B", "Yak-2", "Xerus-3")
_SKILL = 0.8


def _stretch(dice, text, length):
    start = dice.randrange(len(text) - length)
    return text[start : start + length], start


def _entities(dice, text):
    starts = sorted(dice.sample(range(0, len(text) - 4, 4), 3))
    found = [{"start": start, "end": start + 3, "label": dice.choice(_LABELS)} for start in starts]
    return json.dumps(found, ensure_ascii=False)


_JUDGING = ("--outputs", ",".join(_SYSTEMS))
# For each: its options, and an answer to a text.
_KINDS = {
    "choice": (("--kind", "choice"), lambda dice, text: dice.choice(_LABELS)),
    "span": (("--kind", "span"), lambda dice, text: _stretch(dice, text, 5)[0]),
    "text": (("--kind", "text"), lambda dice, text: _stretch(dice, text, 4)[0]),
    "translation": (("--kind", "text", "--metric", "chrf"), lambda dice, text: _stretch(dice, text, 18)[0]),
    "number": (("--kind", "number"), lambda dice, text: dice.randrange(1000)),
    "multi-label": (("--kind", "multi-label"), lambda dice, text: "、".join(dice.sample(_LABELS, 2))),
    "rating": (("--scale", "1:5"), lambda dice, text: dice.randint(1, 5)),
    "entities": (("--kind", "entities"), _entities),
    "preference": ((*_JUDGING, "--kind", "preference"), lambda dice, text: dice.choice(["left", "right", "tie"])),
    "rated outputs": ((*_JUDGING, "--scale", "1:5"), lambda dice, text: dice.randint(1, 5)),
}


def _rows(count, answer, dice):
    path = next((data_folder() / "fewclue").glob("**/ocnli/test_public.json"))
    sentences = [row["sentence1"] for row in read_lines(path) if len(row["sentence1"]) > 12]
    for _ in range(count):
        text = "".join(dice.sample(sentences, 2))
        yield {"text": text, "gold": answer(dice, text)} | {name: dice.choice(sentences) for name in _SYSTEMS}


def measure(project, kind, items):
    """Each command's name and cost."""
    (options, answer), dice = _KINDS[kind], random.Random(items)
    is_judging = options[0] == "--outputs"
    drawn = items // len(_SYSTEMS) if is_judging else items
    rows = list(_rows(drawn + 200, answer, dice))
    write_lines("rows.jsonl", rows)
    golds = {row["text"]: row["gold"] for row in rows}

    def timed(name, *command):
        return name, cost([*ANNOTATE, *command])

    def answers(**columns):
        for item in project.items():
            text = item["fields"]["text"]
            yield {
                "item": item["item"],
                **columns,
                "answer": golds[text] if dice.random() < _SKILL else answer(dice, text),
            }

    options += ("--validation", drawn, "--annotators", ",".join(_PANEL), *(() if is_judging else ("--gold", "gold")))
    yield timed("`init`", "init", "--data", "rows.jsonl", "--text", "text", "--per-item", len(_PANEL), *options)
    given = write_csv("given.csv", [row for name in _PANEL for row in answers(annotator=name)])
    yield timed("`import`", "import", given)
    yield timed("`status`", "status")
    yield timed("`aggregate`", "aggregate")
    yield timed("`aggregate --detail`", "aggregate", "--detail")
    model = write_csv("model.csv", [{"item": row["item"], "prediction": row["answer"]} for row in answers()])
    yield timed("`compare`", "compare", model, "--name", "model")
    yield timed("`review --json`", "review", "--json")
    for form in ("items", "answers", "leaderboard", "dataset", "details", "prompts", "report"):
        yield timed(f"`export`, {form}", "export", "--format", form)
    yield timed("`export`, release", "export", "--format", "release", "--out", "release")
    for name, file in (("a packet", "packet.db"), ("a workbook", "workbook.xlsx")):
        yield timed(f"`pack`, {name}", "pack", "--as", _PANEL[0], "--out", file)
        yield timed(f"`merge`, {name}", "merge", file)
    yield timed("`backup`", "backup", "--out", "backup.db")
    yield timed("`amend items`", "amend", "items", 50)
    yield timed("`panel erase`", "panel", "erase", _PANEL[1], "--yes")
    yield timed("`restore`", "restore", "backup.db")


if __name__ == "__main__":
    size, kinds = int(sys.argv[1]) if sys.argv[1:] else 900, sys.argv[2:] or _KINDS
    columns = {}
    for each in kinds:
        with scratch() as folder:
            columns[each] = dict(measure(folder, each, size))
    print("| Seconds |", " | ".join(columns), "|")
    for command in next(iter(columns.values())):
        print(f"| {command} |", " | ".join(f"{own[command].seconds:.2f}" for own in columns.values()), "|")
    peaks = (max(spent.megabytes for spent in own.values()) for own in columns.values())
    print("| Most memory, MB |", " | ".join(f"{peak:.0f}" for peak in peaks), "|")
