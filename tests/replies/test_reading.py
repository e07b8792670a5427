"""What a model's free text is read as. The meanings here are model-labelled."""

import json
import random
from pathlib import Path

import pytest

from annotator.comparison.answers import read_reply
from annotator.core.records import Item
from annotator.core.spec import Data, Field, Label, Task
from annotator.kinds import kind_of
from tests.support.project import read_lines

UNCLEAR, NONE = "unclear", "no answer"
CITIES = ["北京", "上海", "广州", "深圳"]
PASSAGE = "《战国无双3》是由光荣和ω-force开发的。他说答案是秘密。"


def reading(reply, *, kind="choice", metric="", options=(), labels=(), text="哪个城市？"):
    data = Data(options=["o"] if options else [])
    own = kind_of(Task("t", [Field("q")], kind=kind, metric=metric, labels=list(map(Label, labels)), data=data))
    value, unclear = read_reply(own, reply, Item("t-1", {"q": text}, list(options)), {})
    if value is None:
        return UNCLEAR if unclear else NONE
    return "ABCDEFGH"[int(value)] if options else own.answer.cell(value)


@pytest.mark.parametrize("case", read_lines(Path(__file__).parent.parent / "fixtures/cases/replies.jsonl"))
def test_known_cases(case):
    found = reading(case["reply"], options=case.get("options", ()), labels=case.get("labels", ()))
    assert found == case["means"] or (case["means"] is None and found in (UNCLEAR, NONE))


CHOICES = {
    "C": [
        "答案是C，A和B都不对",
        "答案是C，A选项是首都",
        "(c)",
        "Ｃ．廣州",
        "我揀C",
        "C项正确",
        "A. 北京\nB. 上海\nC. 广州\nD. 深圳\n因此，选项C最合适。",
        "答案是A吗？不对，应该选C。",
        "答案是A。等等，最终答案是C。",
        "C\n\n问题：哪个城市最大？\n答案：A",
        "好的。\n问题：哪个城市？\n答案：C",
    ],
    UNCLEAR: ["A或D", "A. 上海", "答案是A。正确答案是C。", "2", "A. 北京\nB. 上海", "这道题很有意思。"],
    NONE: ["", "抱歉，我无法回答这个问题。", "<think>答案是A", "答案：A、C", "ABD"],
}
NUMBERS = {
    "18": [
        "十八",
        "9*2=18\n####18\n\n問題：1+1？\n####2",
        "每隻2蚊，所以佢5日賺咗$18。",
        "答案是 9 × 2 = 18 元",
        "<think>答案是20</think>The answer is **18** dollars.",
        "\\boxed{18}",
        "一共有十八个。",
    ],
    "2125": ["#### 2,125"],
    "-0.5": ["答案是-\\frac{1}{2}"],
    UNCLEAR: ["答案是18或19", "有4隻藍色同6隻紅色。", "是18吗？"],
    NONE: ["无法确定"],
}
SPANS = {
    "光荣和ω-force": [
        "根据文章，答案是光荣和ω-force。",
        "答案是：“光荣和ω-force”。因为文中这样说。",
        "光荣和ω-force\n\n文章：另一篇\n答：别的",
        "<think>答案是战国</think>光荣和ω-force",
    ],
    "他说答案是秘密": ["他说答案是秘密"],
    UNCLEAR: ["答案是光荣。\n答案是战国无双。"],
}
TRANSLATIONS = {
    "我唔知。": ["我唔知。", "['我唔知。']", "翻譯：我唔知。", "以下係翻譯：\n\n「我唔知。」\n\n註：口語講法"],
    UNCLEAR: ["我唔知。\n我唔識。"],
}
JYUTPING = {
    "hang4": ["hang4", "「行」喺度讀 hang4。", "答案：hang4"],
    UNCLEAR: ["hang4或hong4", "hang4/hong4"],
}


@pytest.mark.parametrize(
    ("replies", "task"),
    [
        (CHOICES, {"options": CITIES}),
        (NUMBERS, {"kind": "number", "text": "佢做咗5日，賺幾多？"}),
        (SPANS, {"kind": "span", "text": PASSAGE}),
        (TRANSLATIONS, {"kind": "text", "metric": "chrf", "text": "我不知道。"}),
        (JYUTPING, {"kind": "text", "metric": "jyutping"}),
    ],
)
def test_a_reply_is_one_answer_no_answer_or_unclear(replies, task):
    meant = {reply: meaning for meaning, own in replies.items() for reply in own}
    assert {reply: reading(reply, **task) for reply in meant} == meant


TASKS = [
    {"options": CITIES},
    {"labels": ["积极", "消极", "1"]},
    {"kind": "number"},
    {"kind": "span", "text": PASSAGE},
    *({"kind": "text", "metric": metric} for metric in ("em", "chrf", "jyutping")),
]
PIECES = [
    *[
        "答案是",
        "答案：",
        "选",
        "A",
        "B.",
        "(C)",
        "、",
        "，",
        "。",
        "或",
        "不",
        "北京",
        "积极",
        "因此",
        "吗",
        "<think>",
        "</think>",
        "\\boxed{",
        "}",
        "####",
        "1",
        "2,125",
        ".5",
        "/",
        "=",
        "十",
        "万",
        "-",
        "$",
        "si1",
        "“",
        "”",
        "**",
        "['",
        "']",
        "问题：",
    ],
    *("\n", " ", "\0", "İ", "\ud7ff", "<answer>"),
]


@pytest.mark.parametrize("task", TASKS)
def test_any_text_is_read_and_reasoning_before_it_changes_nothing(task):
    dice = random.Random(json.dumps(task))
    for _ in range(1500):
        reply = "".join(dice.choices(PIECES, k=dice.randint(1, 12)))
        found = reading(reply, **task)
        if "['" not in reply:
            assert reading(f"<think>答案是A，或者18</think>{reply}", **task) == found
