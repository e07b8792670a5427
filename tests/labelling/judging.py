"""Studies of judging, for the tests of both front ends."""

import json
import os
from pathlib import Path

from annotator.core.text import letters_in
from tests.support.project import write_csv, write_lines

SYSTEMS = ("gpt-4o", "internlm2_5-7b-chat-hf", "qwen2_5-72b-instruct-hf")
FAVOURITE = SYSTEMS[1]
# Each of these must be on the screen just as it is here.
HOSTILE = [
    "2*3*4",
    "长*宽*高",
    "__init__",
    "<script>alert(1)</script>",
    "<!-- hidden -->",
    "<img src=x onerror=alert(1)>",
    "![a](pic.png)",
    "[b](javascript:alert(1))",
    "[c]: /unused",
    "&#27;[2J &lt;",
    "[bold red]d[/]",
    "{{ 7 * 7 }}",
    "7) seven",
    "| 1 | 2 | extra |",
]
HOSTILE_TEXT = (
    "# 标题\n**注意：**这里\n\n| x | y |\n|-|-|\n" + "\n\n".join(HOSTILE[::-1]) + "\n\n\x1b]0;title\x07\u202e"
)
RATING = """kind = "rating"
scale = { low = 1, high = 5 }
side_by_side = true
criteria = [{ value = "準確", hint = "意思有没有变" }, { value = "流暢", hint = "读起来顺不顺" }]"""


def translations(project, *options):
    """Three systems' translations, the real ones where they are at hand. Returns the letters of the favourite's."""
    if shared := os.environ.get("ANNOTATE_SHARED"):
        folder = Path(shared, "data/replies/yue-trans")
        replies = json.loads(next(folder.glob(f"{FAVOURITE}*")).read_bytes())
        source, texts = ("--outputs", folder), ["".join(each["prediction"]) for each in replies.values()]
    else:
        endings = dict(zip(SYSTEMS, ("食飯", "飲茶", "睇戲"), strict=True))
        rows = [{"prompt": f"第{n}句"} | {name: f"我哋{n}點去{end}" for name, end in endings.items()} for n in range(9)]
        source = "--data", write_csv("rows.csv", rows), "--text", "prompt", "--outputs", ",".join(SYSTEMS)
        texts = [row[FAVOURITE] for row in rows]
    project.run("init", "--kind", "preference", *source, "--annotators", "mei", *options)
    return set(map(letters_in, texts))


def choice(shown, favourites):
    """The digit for the side that has the favourite's text, or for a tie."""
    return next((str(side) for side, text in enumerate(shown, 1) if letters_in(text) in favourites), "3")


def assert_favourite_won(project):
    scores = {each["system"]: each["score"] for each in project.json("aggregate")["tasks"][0]["systems"]}
    assert scores.pop(FAVOURITE) > 75 > 50 > max(scores.values())
    project.run("export", "--format", "report", "--out", "report.html")
    assert FAVOURITE in Path("report.html").read_text(encoding="utf-8")


def names_a_system(text):
    return any(name in text.lower() for name in ("gpt", "internlm", "qwen"))


def two_outputs(project, first, second, settings='kind = "preference"', training=0, panel="mei"):
    write_lines(
        "rows.jsonl", [{"prompt": f"问题{n}", "sysA": f"{first} {n}", "sysB": f"{second} {n}"} for n in range(4)]
    )
    data = '[data]\noutputs = ["sysA", "sysB"]\nsplits.all = ["rows.jsonl"]'
    Path("own.toml").write_text(f'fields = ["prompt"]\n{settings}\n{data}', encoding="utf-8")
    project.run("init", "--protocol", "own.toml", "--annotators", panel, "--training", training, "--validation", 2)


def long_text(word):
    return "\n".join(f"- {word}第{n}行" for n in range(60))
