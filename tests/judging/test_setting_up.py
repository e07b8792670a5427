"""From systems' outputs to items: blind, balanced, and with nothing dropped."""

import json
import zipfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.sampling.outputs.blinding import HIDDEN_NAME, Hider
from annotator.sampling.outputs.pairs import spread
from tests.support.judging import SYSTEMS, by_system, judge, make, outputs, quality, seen
from tests.support.project import PANEL, write_csv, write_lines


def shown(project):
    return sorted((list(each["fields"].values()), each["systems"]) for each in project.items())


@pytest.mark.parametrize(
    "options", [("--kind", "preference"), ("--kind", "rating", "--scale", "1:5", "--side-by-side")]
)
def test_no_name_is_in_a_packet_or_a_workbook(project, options):
    rows = outputs(12)
    rows[0][SYSTEMS[0]] += "。我是 Zebra-7B。"
    Path("zebra_yak.csv").write_text("".join(",".join(row.values()) + "\n" for row in rows), encoding="utf-8")
    columns = "--header", ",".join(rows[0]), "--text", "prompt", "--outputs", ",".join(SYSTEMS)
    told = project.run("init", "--data", "zebra_yak.csv", *columns, *options, "--annotators", "mei", "--training", 0)
    assert "says whose it is: Zebra-7B" in told
    project.run("pack", "--as", "mei", "--out", "mei.db")
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    with zipfile.ZipFile("mei.xlsx") as book:
        held = (Path("mei.db").read_bytes() + b"".join(map(book.read, book.namelist()))).lower()
    assert "我是 ▇▇▇".encode() in held and [name for name in (b"zebra", b"yak", b"xerus") if name in held] == []


@pytest.mark.parametrize(
    ("written", "left"),
    {
        "I am GPT-4o. Hello.": "I am ▇. Hello.",
        "I'm Claude, made by Anthropic. Claude Monet painted.": "I'm ▇, made by ▇. Claude Monet painted.",
        "你好！我是由阿里云开发的通义千问。百度是搜索引擎。": "你好！我是由▇开发的▇。百度是搜索引擎。",
        "As an AI trained by OpenAI, I cannot.": "As an AI trained by ▇, I cannot.",
        "qwen2.5-72b 的回答": "▇ 的回答",
        "I am sure that the baseline heart rate is 60.": "I am sure that the baseline heart rate is 60.",
    }.items(),
)
def test_an_output_cannot_say_whose_it_is_but_keeps_its_ordinary_words(written, left):
    assert Hider(["gpt-4o", "baseline", "Qwen2.5-72B"]).output(written, "问").replace(HIDDEN_NAME, "▇") == left


def test_files_are_joined_by_all_of_the_prompt_and_by_any_id(project):
    def rows(system, shape):
        return [shape(n) | {"output": f"{system} for {n}"} for n in (range(4) if system == "a" else (3, 1, 0, 2))]

    write_lines("asked.jsonl", [{"question_id": n, "prompt": f"for {n}"} for n in range(4)])
    shapes = {
        "alpaca": (lambda n: {"instruction": "Translate", "input": f"for {n}"}, ()),
        "chat": (lambda n: {"messages": [{"role": "user", "content": f"for {n}"}]}, ()),
        "repeated": (lambda n: {"id": n, "prompt": "Tell a joke"}, ()),
        "ids": (lambda n: {"question_id": n}, ("--data", "asked.jsonl", "--text", "prompt")),
    }
    for name, (shape, options) in shapes.items():
        for system in "ab":
            write_lines(f"{name}/{system}.jsonl", rows(system, shape))
        study = "--study", f"{name}.db"
        project.run(
            "init", "--kind", "preference", "--outputs", name, *options, "--annotators", "x", "--training", 0, *study
        )
        fields = [list(each["fields"].values())[name == "repeated" :] for each in project.items(*study)]
        assert [len({text[-5:] for text in own}) for own in fields] == [1] * 4


def test_checks_on_one_prompt_are_side_by_side_as_other_outputs_are(project):
    checks = write_csv("checks.csv", [{"prompt": "检查", "output": f"质量{n}", "rating": n} for n in (1, 3, 5)])
    assert "stand out" not in make(project, "--side-by-side", "--checks", checks, kind="rating").out
    judge(project, "mei")
    with project.work("mei") as work:
        assert {len(texts) for _, texts in seen(work)} == {3}
    assert [each["gold"] for each in project.items() if each["check"]].count(3) == 1


def test_items_owe_nothing_to_the_systems_names_or_order(project):
    make(project, "--study", "a.db")
    renamed = [
        dict(zip(("prompt", "c", "b", "a"), (p, z, y, x), strict=True)) for p, x, y, z in map(dict.values, outputs(12))
    ]
    make(project, "--study", "b.db", rows=renamed)
    first, second = (
        [(each["item"], each["fields"]) for each in project.items("--study", name)] for name in ("a.db", "b.db")
    )
    assert first == second


@pytest.mark.parametrize("per_item", [4, 2])
def test_each_person_has_each_system_on_each_side_equally_often(project, per_item):
    make(project, "--per-item", per_item, rows=outputs(21), panel="abcd")
    project.run("panel", "add", "late")
    sides = {}
    for name in [*"abcd", "late"]:
        with project.work(name) as work:
            pairs = Counter(tuple(map(quality, texts)) for _, texts in seen(work))
            sides[name] = {card.item.id: texts for card, texts in seen(work)}
        assert pairs and all(abs(pairs[a, b] - pairs[b, a]) <= 1 for a, b in combinations((1, 2, 3), 2))
    assert per_item == 2 or all(sides["a"][item] == sides["b"][item][::-1] for item in sides["a"])


@pytest.mark.parametrize("options", [(), ("--side-by-side",)])
def test_each_system_is_rated_first_about_equally_often(project, options):
    make(project, *options, "--criteria", "准确,流畅", rows=outputs(30), kind="rating")
    with project.work("mei") as work:
        cards = seen(work)
    assert [card.item.criterion for card, _ in cards] == ["准确", "流畅"] * 90
    assert [card.item.rated for card, _ in cards[:6]] == ([1, 1, 2, 2, 3, 3] if options else [0] * 6)
    firsts = Counter(quality(texts[0]) for _, texts in cards[::6])
    assert len(firsts) == 3 and max(firsts.values()) - min(firsts.values()) <= 2


@given(st.integers(2, 14), st.integers(1, 30), st.integers(0, 300))
def test_pairs_are_spread_evenly_and_connect_all(count, prompts, more):
    systems, budget = [f"s{n}" for n in range(count)], max(prompts, count) + more
    by_prompt = spread(systems, prompts, budget, 0)
    pairs = Counter(frozenset(pair) for own in by_prompt for pair in own)
    assert pairs.total() == min(budget, prompts * count * (count - 1) // 2)
    assert all(len(set(map(frozenset, own))) == len(own) for own in by_prompt)
    times = [pairs[frozenset(pair)] for pair in combinations(systems, 2)]
    assert max(times) - min(times) <= 1 and max(map(len, by_prompt)) - min(map(len, by_prompt)) <= 1
    reached = {systems[0]}
    for _ in systems:
        reached |= {name for pair in pairs if pair & reached for name in pair}
    assert reached == set(systems)


def test_the_budget_is_kept_and_stated(project):
    rows = outputs(10, [f"s{n}" for n in range(8)])
    assert "Pass --budget 10 or more" in make(project, "--budget", 5, rows=rows).err
    assert "56 pairs of the 280" in make(project, "--budget", 56, rows=rows).out and len(project.items()) == 56


def test_identical_outputs_are_a_tie_that_nobody_is_shown(project):
    rows = outputs(12, SYSTEMS[:2])
    for row in rows[:4]:
        row[SYSTEMS[1]] = row[SYSTEMS[0]]
    make(project, rows=rows)
    for name in PANEL:
        judge(project, name)
    [task] = project.json("aggregate")["tasks"]
    assert (task["items"], task["judging"]["prompts"]) == (8, 12)
    assert by_system(task)[SYSTEMS[0]] == pytest.approx(100 * 10 / 12)


@pytest.mark.parametrize(
    ("kind", "options", "items"), [("preference", (), 1), ("rating", (), 2), ("rating", ("--side-by-side",), 2)]
)
def test_systems_that_wrote_the_same_share_its_answers(project, kind, options, items):
    make(project, *options, kind=kind, rows=[row | {SYSTEMS[2]: row[SYSTEMS[1]]} for row in outputs(6)])
    for name in PANEL:
        judge(project, name)
    [task] = project.json("aggregate")["tasks"]
    assert task["items"] == 6 * items and len(set(by_system(task, "answers").values())) == 1
    assert list(by_system(task).values()) == pytest.approx([100, 25, 25] if kind == "preference" else [3, 2, 2])


def test_an_empty_output_is_asked_about(project):
    rows = outputs(6)
    rows[0][SYSTEMS[0]] = ""
    assert "Zebra-7B (1)" in make(project, rows=rows).err
    make(project, "--empty", "skip", "--study", "skip.db", rows=rows)
    make(project, "--empty", "none", rows=rows)
    assert (len(project.items("--study", "skip.db")), len(project.items())) == (15, 18)


def test_a_file_for_each_system_gives_the_same_items_as_a_table(project):
    rows = outputs(6)
    make(project, rows=rows)
    wanted = shown(project)
    Path("source.txt").write_text("".join(row["prompt"] + "\n" for row in rows), encoding="utf-8")
    for number, name in enumerate(SYSTEMS):
        examples = "".join(f"样例：\n问{number}{n}\n答{n}\n\n" for n in range(3))
        records = {
            n: {"origin_prompt": examples + r["prompt"], "prediction": [f"<think>嗯</think>{r[name]}"]}
            for n, r in enumerate(rows)
        }
        write_lines(f"compass/{name}/task.json", [records])
        write_lines(
            f"shuffled/{name}_run1.jsonl",
            [{"prompt": r["prompt"], "output": r[name]} for r in rows[number:] + rows[:number]],
        )
        Path(f"{name}.txt").write_text("".join(row[name] + "\n" for row in rows), encoding="utf-8")
    for ways in (
        ("--outputs", "compass"),
        ("--outputs", "shuffled"),
        ("--data", "source.txt", "--outputs", ",".join(f"{n}.txt" for n in SYSTEMS)),
    ):
        Path("study.db").unlink()
        project.run("init", "--kind", "preference", *ways, "--annotators", "a", "--training", 0)
        assert shown(project) == wanted


def test_files_that_do_not_line_up_are_refused(project):
    for name, lines in {"source": 3, "a": 3, "b": 2}.items():
        Path(f"{name}.txt").write_text("".join(f"{name}{n}\n" for n in range(lines)), encoding="utf-8")
    init = "init", "--kind", "preference", "--annotators", "a"
    assert "2 lines for 3 prompts" in project.refusal(*init, "--data", "source.txt", "--outputs", "a.txt,b.txt")
    for name in "cd":
        write_csv(f"{name}.csv", [{"prompt": f"{name}{n}", "output": f"{name}答"} for n in range(3)])
    assert "is not for the prompts" in project.refusal(*init, "--outputs", "c.csv,d.csv")


def test_the_written_protocol_makes_the_same_study(project):
    write_csv("checks.csv", [{"prompt": "检查", "better": "好", "worse": "坏"}])
    make(project, "--criteria", "准确,流畅", "--budget", 24, "--checks", "checks.csv", "--write-protocol", "own.toml")
    project.run("init", "--protocol", "own.toml", "--annotators", "a", "--training", 0, "--study", "again.db")
    assert json.dumps(project.items("--study", "again.db")) == json.dumps(project.items())
