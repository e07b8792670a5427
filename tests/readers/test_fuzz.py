"""Whatever is done to a file, the result is a clear error or a sound study, never a traceback."""

import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.fuzzing import ROUNDS, assert_clean, damaged, mutated
from tests.support.project import reviews, right, write_csv, write_lines

SMALL = ("--annotators", "a", "--training", 0, "--validation", 1)
SAMPLES = {
    ("fewclue", "cluewsc", "dev_few_all.json"): [
        {
            "text": "猫说它饿",
            "target": {"span1_index": 0, "span1_text": "猫", "span2_index": 2, "span2_text": "它"},
            "label": "true",
            "idx": 1,
        }
    ]
    * 2,
    ("fewclue", "chid", "dev_few_all.json"): [
        {"content": "他#idiom#", "candidates": ["甲", "乙"], "answer": 1, "id": 1}
    ]
    * 2,
    ("clue", "c3", "d-dev.json"): [[[["文"], [{"question": "问", "choice": ["甲", "乙"], "answer": "甲"}], "1"]]],
    ("clue", "drcd", "dev.json"): [
        {
            "data": [
                {
                    "paragraphs": [
                        {"context": "文章", "qas": [{"id": "1", "question": "问", "answers": [{"text": "文"}]}]}
                    ]
                }
            ]
        }
    ],
    ("clue", "chid", "dev.json"): [{"content": ["他#idiom1#"], "candidates": ["甲", "乙"]}],
    ("cleva", "t", "test.jsonl"): [{"text": "句", "turns": [{"who": "a"}], "choices": ["甲", "乙"], "label": [0]}] * 2,
    ("cleva", "t", "prompts.json"): [
        [
            {
                "input": "{text}{turns}",
                "turns": {"item_separator": "", "item_template": "{idx}{who}", "item_index": "upper"},
                "verbalizer": {"who": {"a": "b"}},
            }
        ]
    ],
}


def assert_clean_init(project, *options):
    made = assert_clean(project, "init", *options, *SMALL)
    assert Path("study.db").exists() == made
    if made:
        assert len(project.items()) == 1
        Path("study.db").unlink()


@pytest.mark.parametrize("sample", SAMPLES, ids="-".join)
def test_benchmark_rows(project, sample):
    dice, (protocol, task, name) = random.Random(str(sample)), sample
    for other, rows in SAMPLES.items():
        write_lines(Path(*other), rows)
    write_lines("clue/c3/m-dev.json", [[]])
    write_lines("clue/chid/dev_answer.json", [{"#idiom1#": 0}])
    project.run("init", "--protocol", protocol, "--task", task, "--data", protocol, *SMALL, "--study", "sound.db")
    for _ in range(ROUNDS):
        path = write_lines(Path(protocol, task, name), [*SAMPLES[sample][1:], mutated(SAMPLES[sample][0], dice)])
        if dice.random() < 0.2:
            path.write_bytes(damaged(path.read_bytes(), dice))
        assert_clean_init(project, "--protocol", protocol, "--task", task, "--data", protocol)


def test_protocols(project):
    import tomli_w

    dice = random.Random(0)
    write_lines("rows.jsonl", [{"text": "他_说", "at": 0, "word": "他", "label": "a"}] * 2)
    field = {"name": "text", "blank": "_", "title": {"zh-Hans": "文"}, "marks": [{"start": "at", "text": "word"}]}
    data = {
        "gold": "label",
        "id": ["at"],
        "passage": "text",
        "tags": ["word"],
        "folders": ["."],
        "splits": {"all": ["rows.jsonl"]},
    }
    sound = {
        "name": "t",
        "quorum": 2,
        "fields": [field],
        "labels": ["a", {"value": "b", "name": "乙"}],
        "filters": {"min_length": 1},
        "data": data,
    }
    for _ in range(4 * ROUNDS):
        try:
            raw = tomli_w.dumps(mutated(sound, dice)).encode()
        except (TypeError, AttributeError):  # TOML has no null
            raw = damaged(tomli_w.dumps(sound).encode(), dice)
        Path("own.toml").write_bytes(raw)
        assert_clean_init(project, "--protocol", "own.toml")


@pytest.mark.parametrize("form", ["ours", "benchmark", "opencompass", "harness", "answers"])
def test_predictions_and_answers(project, form):
    dice = random.Random(form)
    project.init(rows=reviews(4), training=0, validation=4)
    project.give_golds()
    sound = {
        "ours": [{"item": item["item"], "prediction": right(item)} for item in project.items()],
        "benchmark": [{"id": row["id"], "label": row["标签"]} for row in reviews(4)],
        "opencompass": [
            {
                str(row["id"]): {"origin_prompt": row["评论"], "prediction": "A", "gold": row["标签"]}
                for row in reviews(4)
            }
        ],
        "harness": [
            {
                "doc_id": row["id"],
                "doc": row,
                "target": "0",
                "filtered_resps": [["-1", "False"]] * 2,
                "arguments": {"a": {"0": "", "1": "好评"}, "b": {"0": "", "1": "差评"}},
            }
            for row in reviews(1)
        ]
        + [{"doc_id": row["id"], "doc": row, "filtered_resps": ["好评"]} for row in reviews(4)[1:]],
        "answers": project.answers()[:3],
    }[form]
    commands = [("import", "p.json"), ("aggregate", "--answers", "p.json", "--gold", "g.json", "--detail")]
    for round_ in range(ROUNDS):
        write_lines("p.json", [mutated(sound[0], dice), *sound[1:]] if round_ else sound)
        write_lines("g.json", [mutated(sound[0], dice), *sound[1:]] if round_ else sound)
        for command in commands if form == "answers" else [("compare", "p.json", "--task", "reviews", "--name", "m")]:
            assert assert_clean(project, *command) or round_


def test_packets(project):
    dice = random.Random(0)
    project.init()
    project.run("pack", "--as", "mei", "--out", "mei.db")
    project.train("mei", study="mei.db", ready=True)
    packet, study = Path("mei.db").read_bytes(), Path("study.db").read_bytes()
    project.run("merge", "mei.db")
    whole = project.answers(phase=None)
    used = [at for at, byte in enumerate(packet) if byte]
    for _ in range(5 * ROUNDS):
        at = dice.choice(used)
        Path("mei.db").write_bytes(packet[:at] + bytes([packet[at] ^ 1 << dice.randrange(8)]) + packet[at + 1 :])
        Path("study.db").write_bytes(study)
        if assert_clean(project, "merge", "mei.db"):
            assert project.answers(phase=None) == whole
        else:
            assert Path("study.db").read_bytes() == study


def zip_bomb(name, member):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open(member, "w") as out:
        for _ in range(510):
            out.write(bytes(10**6))


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize("case", ["size", "item", "nesting", "zip", "workbook"])
def test_input_past_a_limit_is_refused_within_400_mb(project, case):
    import resource

    options, message = ["--text", "评论", "--labels", "a,b", "--data"], "over the limit"
    if case == "size":
        with Path("big.csv").open("wb") as out:
            out.truncate(10**10)
        options.append("big.csv")
    elif case == "item":
        options.append(write_csv("long.csv", [{"评论": "字" * 50_001}]))
    elif case == "nesting":
        Path("deep.json").write_text("[" * 10**6 + json.dumps(1) + "]" * 10**6, encoding="utf-8")
        options, message = [*options, "deep.json"], "nested too deeply"
    elif case == "zip":
        zip_bomb("tnews_public.zip", "dev.json")
        options = ["--protocol", "clue", "--task", "tnews", "--data", "."]
    else:
        zip_bomb("book.xlsx", "xl/worksheets/sheet1.xml")
        options.append("book.xlsx")
    ended = subprocess.run(
        [sys.executable, "-m", "annotator", "init", "--annotators", "a", *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ended.returncode == 1 and message in ended.stderr, ended.stderr
