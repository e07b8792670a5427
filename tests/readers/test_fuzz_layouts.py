"""Outputs, exams, and each kind's golds and answers: a spoilt file gives a result or a clear error."""

import csv
import json
import random
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.fuzzing import JUNK, ROUNDS, assert_clean, damaged, mutated
from tests.support.judging import outputs
from tests.support.made_up import exam_rows

CELLS = [
    *JUNK,
    *(float("nan"), -1e400, 1e308, 1e-320, 0, 2.5, 99, 2**63, "nan", "inf", "1e999", "9" * 5000, "1/0", "\ud83d"),
    *(
        "E",
        "AB",
        "NA",
        "无",
        "tie",
        "、",
        "（）",
        "北京#0（地点）",
        "B-",
        "I-地点",
        "O",
        "[",
        "[[0, 1]]",
        "</think>",
        "\n",
    ),
    *([0], [1, 0], [[3, 1, "地点"]], [[-1, 99, None]], [{"role": "user"}], [{"start": 0}], {"a": {"b": [[0]]}}),
]
ARGUMENTS = [
    "",
    " ",
    ",",
    "=",
    "x,x",
    "x=",
    "x=x.csv,x=y.jsonl",
    "A..A",
    "D..A",
    "..A",
    "*.json*",
    "[",
    "²",
    "0:0",
    "id",
]
INIT = "init --annotators a --training 0 --validation 1"
OWN, JUDGE = f"{INIT} --text text --gold gold", f"{INIT} --kind preference"
SCORE = "aggregate --detail --answers a.{0} --kind"
SPANS = [{"start": 0, "end": 2, "label": "人名"}, {"start": 3, "end": 5, "label": "地点"}]
TAGS = ["B-人名", "I-人名", "O", "B-地点", "I-地点", "O"]
CLUENER = {"name": {"张三": [[0, 1]]}, "address": {"北京": [[3, 4]]}}
EXAM = exam_rows("law", range(3))
PAIRS = [("p", "q", "left"), ("q", "r", "tie"), ("r", "p", "left"), ("q", "p", "left")]


def with_golds(*golds, column="gold"):
    return [{"id": n, "text": f"张三在北京{n}", column: golds[n % len(golds)]} for n in range(3)]


def written_by(system, prompt=str, column="output"):
    return [{"id": n, "prompt": prompt(f"第{n}问"), column: f"{system}答{n}"} for n in range(3)]


def chat(text):
    return [{"role": "user", "content": text}]


def answered(*cells):
    answers = [
        {"item": n, "annotator": name, "answer": cells[(n + (name == "c")) % len(cells)]}
        for n in range(3)
        for name in "abc"
    ]
    return {"a.{0}": answers, "g.{0}": [{"item": n, "gold": cells[n % len(cells)]} for n in range(3)]}


# A command, and its sound files. {0} is the ending of a table.
CASES = {
    "output columns": (f"{JUDGE} --data d.{{0}} --text prompt --outputs x,y,z", {"d.{0}": outputs(3, "xyz")}),
    "output files": (
        f"{JUDGE} --outputs x.{{0}},y.jsonl,z.json",
        {"x.{0}": written_by("甲"), "y.jsonl": written_by("乙", chat), "z.json": dict(enumerate(written_by("丙")))},
    ),
    "rated outputs": (
        f"{INIT} --scale 1:5 --data d.{{0}} --text prompt --outputs x.txt,y.{{0}} --checks c.{{0}} --side-by-side",
        {
            "d.{0}": written_by("", column="topic"),
            "x.txt": ["甲", "乙", "丙"],
            "y.{0}": written_by("丁"),
            "c.{0}": [{"prompt": "问", "output": text, "rating": n} for n, text in ((5, "好"), (1, "坏"))],
        },
    ),
    "options": (f"{INIT} --data d.{{0}} --text question --options A,B,C,D --gold answer", {"d.{0}": EXAM}),
    "cmmlu": (f"{INIT} --protocol cmmlu --data .", {"test/arts.csv": EXAM, "dev/arts.csv": exam_rows("dev", [9])}),
    "ceval zip": (f"{INIT} --protocol ceval --data ceval-exam.zip", {"ceval-exam.zip/val/law_val.csv": EXAM}),
    "ceval parquet": (f"{INIT} --protocol ceval --data .", {"law/val-00000-of-00001.parquet": EXAM}),
    "cluener": (
        f"{INIT} --protocol clue --task cluener --data .",
        {"dev.json": with_golds(CLUENER, column="label")},
    ),
    "entities": (f"{OWN} --data d.{{0}} --kind entities", {"d.{0}": with_golds(SPANS, CLUENER, [[0, 2, "人名"]])}),
    "bio": (f"{OWN} --data d.{{0}} --kind entities", {"d.{0}": with_golds(TAGS)}),
    "multi-label": (f"{OWN} --data d.{{0}} --kind multi-label", {"d.{0}": with_golds(["喜", "怒"], "喜、哀", "无")}),
    "label columns": (
        f"{INIT} --data d.{{0}} --text text --gold 喜..怒 --kind multi-label",
        {"d.{0}": [{"text": f"第{n}句", "喜": n % 2, "怒": 1} for n in range(3)]},
    ),
    "rating": (f"{OWN} --data d.{{0}} --scale 1:5", {"d.{0}": with_golds(1, 2.5, "5分")}),
    "rating answers": (f"{SCORE} rating --gold g.{{0}}", answered(1, 3, 5)),
    "multi-label answers": (f"{SCORE} multi-label --gold g.{{0}}", answered(["喜", "怒"], "喜、哀", "无")),
    "entities answers": (f"{SCORE} entities --gold g.{{0}}", answered(SPANS, [[0, 2, "人名"]], TAGS)),
    "preferences": (
        f"{SCORE} preference",
        {
            "a.{0}": [
                {"prompt": n, "annotator": name, "left": left, "right": right, "winner": winner}
                for n, (left, right, winner) in enumerate(PAIRS)
                for name in "ab"
            ]
        },
    ),
    "ratings of systems": (
        f"{SCORE} rating",
        {
            "a.{0}": [
                {
                    "prompt": n,
                    "annotator": name,
                    "system": system,
                    "criterion": "流畅",
                    "rating": 1 + n + (system == "p"),
                }
                for n in range(2)
                for name in "ab"
                for system in "pq"
            ]
        },
    ),
}
AMENDED = ["output columns", "output files", "options", "ceval zip", "entities", "rating"]


def as_cell(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def write(path, content):
    """As nearly as the format can hold it. Returns the file on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = content if isinstance(content, list) else [content]
    records = [row if isinstance(row, dict) else {"": row} for row in rows]
    if path.suffix == ".parquet":
        try:
            table = pa.Table.from_pylist(records)
            pq.write_table(table, path)
        except (pa.ArrowException, OverflowError, UnicodeError):  # a column has one type
            pq.write_table(pa.Table.from_pylist([{k: ascii(v) for k, v in row.items()} for row in records]), path)
        return path
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as out:
        if path.suffix == ".csv":
            csv.writer(out).writerows([*records[:1], *(map(as_cell, row.values()) for row in records)])
        else:
            out.writelines(f"{as_cell(row)}\n" for row in rows)
    return path


def lay_out(files):
    """Returns the files on disk, in the same order."""
    paths = []
    for name, content in files.items():
        archive, is_zipped, member = name.partition(".zip/")
        path = write(Path(member or name), content)
        if is_zipped:
            with zipfile.ZipFile(f"{archive}.zip", "w", zipfile.ZIP_DEFLATED) as packed:
                packed.write(path)
            shutil.rmtree(path.parent)
        paths.append(Path(f"{archive}.zip") if is_zipped else path)
    return paths


def lay_out_spoilt(files, dice):
    name = dice.choice(list(files))
    content, lot = files[name], dice.random()
    if lot < 0.15 and isinstance(content, list) and isinstance(content[0], dict):
        column, cell = dice.choice(list(content[0])), dice.choice(CELLS)
        content = [row | {column: cell} for row in content]
    elif lot < 0.25 and isinstance(content, list):
        content = dice.choices(content, k=dice.randrange(2 * len(content)))
    elif lot < 0.8:
        for _ in range(dice.choice([1, 1, 3])):
            content = mutated(content, dice, CELLS)
    path = lay_out(files | {name: content})[list(files).index(name)]
    if lot >= 0.8:
        path.write_bytes(damaged(path.read_bytes(), dice))


def in_format(case, ending):
    command, files = CASES[case]
    return command.format(ending).split(), {name.format(ending): content for name, content in files.items()}


@pytest.mark.parametrize("case", CASES)
def test_a_spoilt_file_is_read_or_refused(project, case):
    dice, study = random.Random(case), Path("study.db")
    for ending in ("jsonl", "csv"):
        command, files = in_format(case, ending)
        lay_out(files)
        project.run(*command)
        values = [n for n, each in enumerate(command) if n and not each.startswith("--")]
        for _ in range(max(ROUNDS // 40, 1)):
            study.unlink(missing_ok=True)
            arguments = command.copy()
            if dice.random() < 0.15:
                lay_out(files)
                arguments[dice.choice(values)] = dice.choice(ARGUMENTS)
            else:
                lay_out_spoilt(files, dice)
            is_made = assert_clean(project, *arguments) and command[0] == "init"
            assert study.exists() == is_made and (not is_made or project.items())
        study.unlink(missing_ok=True)


@pytest.mark.parametrize("case", AMENDED)
def test_items_are_added_only_from_the_data_that_was_drawn_from(project, case):
    dice, study, (command, files) = random.Random(case), Path("study.db"), in_format(case, "jsonl")
    lay_out(files)
    project.run(*command)
    before = study.read_bytes()
    project.run("amend", "items", 1)
    sound = project.items()
    for _ in range(max(ROUNDS // 40, 1)):
        study.write_bytes(before)
        lay_out_spoilt(files, dice)
        if assert_clean(project, "amend", "items", 1):
            assert project.items() == sound
        else:
            assert study.read_bytes() == before


def test_outputs_that_name_no_system_are_refused(project):
    assert "names no system" in project.refusal(*JUDGE.split(), "--outputs", ",")


def test_a_damaged_parquet_page_does_not_abort_the_program(project):
    raw = write(Path("a.parquet"), EXAM).read_bytes()
    Path("a.parquet").write_bytes(raw[:12] + b"\0" + raw[13:])  # its dictionary now has no entries
    command = [sys.executable, "-m", "annotator", *INIT.split(), "--data", "a.parquet", "--text", "question"]
    told = subprocess.run([*command, "--gold", "answer"], capture_output=True, text=True).stderr
    assert told.startswith("Error: ") and "is not a whole Parquet file" in told


@pytest.mark.parametrize(("record", "offset", "byte"), [(b"PK\1\2", 10, 12), (b"PK\5\6", 17, 127)])
def test_a_zip_with_a_wrong_method_or_offset_is_called_damaged(project, record, offset, byte):
    command, files = in_format("ceval zip", "csv")
    [path] = lay_out(files)
    raw = bytearray(path.read_bytes())
    raw[raw.index(record) + offset] = byte
    path.write_bytes(raw)
    assert "cannot be unpacked" in project.refusal(*command)
