"""Whatever is done to a file of predictions, the result is a score or a clear error, never a traceback."""

import json
import random
import zipfile
from pathlib import Path

import pytest

from tests.support.fuzzing import JUNK, ROUNDS, assert_clean, damaged, mutated
from tests.support.project import LABELS, PANEL, reviews, right, write_csv

ROWS = reviews(4)
# Python cannot write these as JSON, so each takes the place of its name afterwards.
RAW = {
    "DEEP": "[" * 900 + "]" * 900,
    "DEEP_OBJECT": '{"a":' * 900 + "1" + "}" * 900,
    "DEEPER": "[" * 10**5 + "]" * 10**5,
    "LONG_NUMBER": "9" * 5000,
}
MORE_JUNK = [
    *JUNK,
    *RAW,
    float("nan"),
    10**400,
    0.5,
    "9" * 5000,
    "\ud800",
    "\x1b[2J",
    "a\nb",
    "x~1",
    [1, 2],
    ["a", "b"],
]


def harness(row, ranked):
    sample = {"doc_id": row["id"], "doc": row, "filter": "none", "acc": 1.0}
    if not ranked:
        return sample | {"target": row["标签"], "resps": [[row["标签"]]], "filtered_resps": [row["标签"]]}
    return sample | {
        "target": str(LABELS.index(row["标签"])),
        "arguments": {f"gen_args_{n}": {"arg_0": row["评论"], "arg_1": label} for n, label in enumerate(LABELS)},
        "filtered_resps": [["-1" if label == row["标签"] else "-2", "False"] for label in LABELS],
    }


def inspect(row):
    return {
        "id": row["id"] + 1,
        "epoch": 1,
        "input": [{"content": [{"type": "text", "text": row["评论"]}]}],
        "target": [row["标签"]],
        "output": {"model": "m", "choices": [{"message": {"content": [{"type": "text", "text": row["标签"]}]}}]},
        "scores": {"match": {"value": "C"}},
    }


def batch(item, body):
    return {"custom_id": item["item"], "error": None, "response": {"status_code": 200, "body": body | {"model": "m"}}}


def sound_files(items):
    """By the file's name, its lines, its members or its one document."""
    details = [
        {"prompt": row["评论"], "origin_prediction": row["标签"], "references": row["标签"], "correct": [True]}
        for row in ROWS
    ]
    return {
        "table.jsonl": [
            {"item": each["item"], "task": "t", "model": "m", "text": each["fields"]["评论"], "prediction": right(each)}
            for each in items
        ],
        "m.csv": [{"text": row["评论"], "reply": row["标签"], "gold": row["标签"], "correct": 1} for row in ROWS],
        "lines_predict.jsonl": [{"id": row["id"], "label": row["标签"]} for row in ROWS],
        "object_predict.json": {str(row["id"]): row["标签"] for row in ROWS},
        "opencompass.json": {
            str(row["id"]): {"origin_prompt": [{"prompt": row["评论"]}], "prediction": "A", "gold": row["标签"]}
            for row in ROWS
        },
        "details.json": {"accuracy": 100.0, "details": {str(n): each for n, each in enumerate(details)}},
        "samples_choice.jsonl": [harness(row, ranked=True) for row in ROWS],
        "samples_text.jsonl": [harness(row, ranked=False) for row in ROWS],
        "inspect.json": {"eval": {}, "status": "success", "samples": list(map(inspect, ROWS))},
        "inspect.eval": list(map(inspect, ROWS)),
        "chat.jsonl": [batch(each, {"choices": [{"message": {"content": right(each)}}]}) for each in items],
        "responses.jsonl": [
            batch(each, {"output": [{"type": "message", "content": [{"type": "output_text", "text": right(each)}]}]})
            for each in items
        ],
    }


def as_json(value):
    text = json.dumps(value)
    for name, raw in RAW.items():
        text = text.replace(f'"{name}"', raw)
    return text


def write(name, content):
    path, parts = Path(name), content if isinstance(content, list) else [content]
    if path.suffix == ".eval":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, part in enumerate(parts):
                archive.writestr(zipfile.ZipInfo(f"samples/{number}.json"), as_json(part))
    elif path.suffix == ".csv":
        rows = [*parts[:1], *(part.values() if isinstance(part, dict) else [part] for part in parts)]
        lines = (",".join(map(str, row)) if hasattr(row, "__iter__") else str(row) for row in rows)
        path.write_bytes("\n".join(lines).encode(errors="surrogatepass"))
    else:
        path.write_text("\n".join(map(as_json, parts)) if path.suffix == ".jsonl" else as_json(content), "utf-8")
    return path


def fuzz(project, name, sound, *options):
    dice, command = random.Random(f"{name} {options}"), ("compare", name, *options)
    write(name, sound)
    project.run(*command)
    for _ in range(max(ROUNDS // 20, 1)):
        content = sound
        for _ in range(changes := dice.choice([0, 1, 1, 1, 2, 3])):
            content = mutated(content, dice, MORE_JUNK)
        path = write(name, content)
        if not changes:
            path.write_bytes(damaged(path.read_bytes(), dice))
        assert_clean(project, *command)


@pytest.mark.parametrize("options", ["", 'options = "o"\ngold_form = "text"'], ids=["labels", "options"])
def test_each_programs_files(project, options):
    labels = "" if options else f"labels = {list(LABELS)}"
    rows = [row | {"o": LABELS} for row in ROWS]
    project.init_task(f'name = "t"\nfields = ["评论"]\n{labels}\n[data]\ngold = "标签"\n{options}', rows)
    project.give_golds()
    for name, sound in sound_files(project.items()).items():
        if not (options and "_predict" in name):  # those give options by index
            fuzz(project, name, sound)


def test_a_likelihood_that_no_float_holds(project):
    project.init(rows=ROWS, training=0, validation=4)
    samples = [harness(row, ranked=True) | {"filtered_resps": [[10**400, False]] * 3} for row in ROWS]
    assert "is not a sample" in project.refusal("compare", write("m.jsonl", samples))


def test_a_judges_name_of_two_lines(project):
    write_csv("panel.csv", [{"item": n, "annotator": name, "answer": LABELS[n]} for n in range(3) for name in PANEL])
    file = write("m.jsonl", [{"item": 0, "judge": "a\nb", "prediction": "好评"}])
    assert "a b lacks 2 items" in project.refusal("compare", file, "--answers", "panel.csv")


@pytest.mark.parametrize(
    ("settings", "answer"),
    [
        ('kind = "number"', "18"),
        ('kind = "rating"\nscale = { low = 1, high = 5 }', "4"),
        ('kind = "multi-label"\nlabels = ["甲", "乙"]', ["甲"]),
        ('kind = "entities"\nlabels = ["name"]', {"name": {"东西": [[6, 7]]}}),
        ('kind = "span"', "东西"),
    ],
    ids=["number", "rating", "multi-label", "entities", "span"],
)
def test_each_kind_of_answer(project, settings, answer):
    project.init_task(f'{settings}\nfields = ["评论"]\n[data]\ngold = "a"', [row | {"a": answer} for row in ROWS])
    project.give(lambda *_: answer if isinstance(answer, str) else json.dumps(answer))
    fuzz(project, "m.jsonl", [{"id": row["id"], "prediction": answer} for row in ROWS], "--same-split")


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("choice", lambda n: {"item": n, "answer": LABELS[n % 3]}),
        ("preference", lambda n: {"prompt": n, "model_a": "x", "model_b": "y", "winner": ("left", "tie")[n % 2]}),
        ("rating", lambda n: {"prompt": n // 2, "system": "xy"[n % 2], "rating": n}),
    ],
    ids=["choice", "preference", "rating"],
)
def test_a_judges_table(project, kind, columns):
    write_csv("panel.csv", [columns(n) | {"annotator": name} for n in range(6) for name in PANEL])
    sound = [columns(n) | {"judge": "m"} for n in range(6)]
    for name in ("m.jsonl", "m.csv"):
        fuzz(project, name, sound, "--answers", "panel.csv", "--kind", kind)
