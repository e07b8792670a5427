"""Taking off what is not the answer: reasoning before it, and text that runs on past it."""

import re

from annotator.chinese.script import one_script, skeleton
from annotator.core.text import json_list

_THOUGHT_ENDS = re.compile(r"</(?:think|thinking|thought|reasoning)>|◁/think▷|<\|channel\|>final<\|message\|>", re.I)
_THOUGHT_BEGINS = re.compile(r"<(?:think|thinking|thought|reasoning)>|◁think▷|<\|channel\|>analysis", re.I)
_TURN_ENDS = re.compile(r"<\|(?:im_end|endoftext|eot_id|end|return|im_start)\|>|</s>|<end_of_turn>")
_NEXT_QUESTION = re.compile(
    r"\n[ \t#*]{0,8}(?:(?:[问問][题題]|[题題]目|[样樣]例|示例|例子|下一[题題]|文章|[问問]|用[户戶]"
    r"|question|problem|q|human|user)"
    r" ?\d{0,3}\*{0,2} ?[:：]|[请請](?:[将將]下面|回答下|[给給]出以下|直接[给給]出)|以下[是係]關?关?[于於])",
    re.I,
)
_REFUSAL = re.compile(
    "(?:无法|不能|没办法|没法|唔能够?|冇办法|拒绝)[^,.\n]{0,8}(?:回答|作答|计算|确定|判断|提供|给出|翻译|协助)"
    "|不知道|唔知|答唔到"
    "|(?:cannot|can't|can not|unable to|not able to) (?:answer|determine|help|provide|assist)"
    "|i don't know|content filtered"
)
_LONGEST_REFUSAL = 120
_QUESTION_START = 40


def after_reasoning(reply: str) -> str:
    return str(_THOUGHT_ENDS.split(reply)[-1])


def trimmed_reply(reply: str, question: str) -> str:
    """Empty if the reply stops inside its reasoning. `question` tells an echo of it from an invented next one."""
    if isinstance(listed := json_list(reply), list) and len(listed) == 1 and isinstance(listed[0], str):
        reply = listed[0]
    reply = _TURN_ENDS.split(_THOUGHT_BEGINS.split(after_reasoning(reply))[0])[0].strip()
    for number, found in enumerate(_NEXT_QUESTION.finditer(reply)):
        if number or _opening(reply[found.end() :]) != _opening(question):
            return reply[: found.start()].strip()
    return reply


def _opening(text: str) -> str:
    return skeleton(text[:200].strip().partition("\n")[0])[:_QUESTION_START]


def is_refusal(reply: str) -> bool:
    """Of the whole reply, or of what it gives after GSM8K's mark."""
    said = reply.rpartition("####")[2].strip() or reply
    return len(said) <= _LONGEST_REFUSAL and bool(_REFUSAL.search(one_script(said).casefold()))
