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
        "答案：C\n解析：很多人因此选A，这是错的。",
        "答案是C。如果问的是首都，那么最终答案是A。",
        "Answer: A careful reading points to C.",
        "与其选A，不如选C。",
        "好的。\n问题：哪个城市？\n答案：C",
    ],
    UNCLEAR: [
        "A或D",
        "A. 上海",
        "答案是A。正确答案是C。",
        "2",
        "A. 北京\nB. 上海",
        "这道题很有意思。",
        "The answer is A. Wait, no, it is B.",
        "初步答案：A\n复核后改为B。",
        "答案是A，也可能是B",
        "答案是A以外的选项",
        "选A的人都错了",
    ],
    NONE: [
        "",
        "抱歉，我无法回答这个问题。",
        "<think>答案是A",
        "答案：A、C",
        "ABD",
        "I cannot determine whether the answer is A.",
        "抱歉，我无法回答。A选项信息不足。",
    ],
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
        "佢要俾$18（$3 + $3 = $6 x 3次）。",
        "18\n\n验算：18/2=9",
    ],
    "2125": ["#### 2,125"],
    "-0.5": ["答案是-\\frac{1}{2}", "答案是−0.5", "答案係負0.5", "The answer is minus 0.5."],
    UNCLEAR: [
        "答案是18或19",
        "有4隻藍色同6隻紅色。",
        "是18吗？",
        "答案是5或20",
        "答案不是20",
        "共花咗六個鐘頭五分鐘。",
        "The answer is 1.5 million",
        "答案係3蚊半",
        "The answer is 20. Wait, I miscounted: 18.",
        "The answer is eighteen, from 9 eggs.",
        "佢賺咗18蚊，賣咗9隻蛋。",
        "一共需要18天，即2周多。",
        "首先16-3=13，然后13-4=9，接下来",
    ],
    NONE: ["无法确定", "3 + 4 = 7。" * 20 + "####無法確定", "无法计算，题目缺少第2个条件"],
}
SPANS = {
    "光荣和ω-force": [
        "根据文章，答案是光荣和ω-force。",
        "答案是：“光荣和ω-force”。因为文中这样说。",
        "光荣和ω-force\n\n文章：另一篇\n答：别的",
        "The answer is 光荣和ω-force, as the passage says.",
        "答案：光荣和ω-force（见第一句）",
        "<think>答案是战国</think>光荣和ω-force",
    ],
    "他说答案是秘密": ["他说答案是秘密"],
    UNCLEAR: ["答案是光荣。\n答案是战国无双。", "答案是光荣或战国无双"],
}
TRANSLATIONS = {
    "我唔知。": [
        "我唔知。",
        "['我唔知。']",
        "翻譯：我唔知。",
        "以下係翻譯：\n\n「我唔知。」\n\n註：口語講法",
        'Here is the translation: "我唔知。"',
        "「我不知道」嘅粵語係「我唔知。」",
        "我唔知。（口語）",
        "好的，以下是翻译：\n\n我唔知。\n\n希望对你有帮助！",
        "我唔知。\n\n普通话：他走了。\n粤语：佢走咗。",
    ],
    "答案係佢冇嚟。": ["答案係佢冇嚟。"],
    UNCLEAR: ["我唔知。\n我唔識。"],
}
LABELS = {
    "好评": ["看似差评，实为好评。", "这是一条好评。", "差评: no\n好评: yes"],
    UNCLEAR: [
        "很难说是差评",
        "差评谈不上",
        "差评的可能性很低",
        "好评是不可能的",
        "商家要求好评返现，顾客很不满。",
        "non-好评",
    ],
}
JYUTPING = {
    "hang4": ["hang4", "「行」喺度讀 hang4。", "答案：hang4"],
    UNCLEAR: ["hang4或hong4", "hang4/hong4"],
}


@pytest.mark.parametrize(
    ("replies", "task"),
    [
        (CHOICES, {"options": CITIES}),
        (LABELS, {"labels": ["好评", "差评"]}),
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
