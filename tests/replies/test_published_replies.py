"""Yue-Benchmark's published replies, through the command line."""

import ast
import json
from pathlib import Path

from tests.support.project import write_lines

OPTIONS = 'fields = ["question"]\n[data]\noptions = "options"\ngold = "gold"\ngold_form = "position"'
NUMBER = 'kind = "number"\nfields = ["question"]\n[data]\ngold = "gold"'


def compared(project, path):
    """A study of the run's own questions, and the model's figures on it."""
    replies = json.loads(path.read_bytes())
    rows = [{"question": each["question"], "gold": each["correct_answer"]} for each in replies]
    is_math = replies[0]["key_answer_type"] == "math"
    for row, each in () if is_math else zip(rows, replies, strict=True):
        row["options"] = [text for _, text in ast.literal_eval(each["standard_answer_range"])]
    Path("study.db").unlink(missing_ok=True)
    project.init_task(NUMBER if is_math else OPTIONS, rows, panel=["a"])
    project.give_golds(panel="a")
    [task] = project.json("compare", path, "--task", "own", "--name", "m")["tasks"]
    return task


def test_few_replies_are_unclear_and_the_scores_are_near_the_authors(project, shared):
    data, unclear, total = shared / "data", 0, 0
    expected = json.loads((shared / "expected/yue-gsm8k.json").read_bytes())["models"]
    for path in sorted([*data.glob("replies/yue-arc/*"), *data.glob("exams/*/predictions/*")]):
        task = compared(project, path)
        unclear, total = unclear + task["unclear"], total + task["items"]
        assert task["unclear"] <= 0.06 * task["items"], path.name
        if task["harness"]:
            assert len(task["harness"]["differs_on"]) <= 0.03 * task["items"], path.name
        else:
            [theirs] = [each for name, each in expected.items() if path.name.startswith(name.split()[0] + "_")]
            assert abs(task["model"] - theirs["accuracy"]) < 1.1
    assert total > 8000 and unclear <= 0.021 * total


def test_translations_are_joined_by_text_and_read_out_of_their_lists(project, shared):
    rows = json.loads((shared / "data/cantonese/yue-benchmark/Yue-TRANS-zh-yue.json").read_bytes())
    project.init_task('kind = "text"\nmetric = "chrf"\nfields = "en"\n[data]\ngold = "yue"', rows, panel=["a"])
    project.give_golds(panel="a")
    for path in (shared / "data/replies/yue-trans").iterdir():
        shuffled = dict(enumerate(reversed(json.loads(path.read_bytes()).values())))
        task, same = (
            project.json("compare", each, "--task", "own", "--name", "m")["tasks"][0]
            for each in (path, write_lines("shuffled.json", [shuffled]))
        )
        assert task["unclear"] <= 0.06 * task["items"] and task["model"] == same["model"] > 40
