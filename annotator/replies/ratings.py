"""Which rating a reply gives. It usually comes first, and the reasons after it hold other numbers."""

import re
from collections.abc import Callable

from annotator.replies.statements import cues, is_asked, past_filler, plain, stated

_CUES = cues(
    r"(?:[评打得总]分|分数|评级|相似度|\b(?:score|rating))[\"']?(?: ?{is} ?:?| ?:)",
    r"\[\[|(?:给|打|畀|俾)(?:它|佢|出)?(?= ?[\d一二两三四五六七八九十.]{1,5} ?[分星])",
    r"\b(?:give|rate) (?:it|this) (?:an? |as )?",
)
_NUMBER = re.compile(r"(?<![\d.])-?\d+(?:\.\d+)?|(?<![第十])[零一二两三四五六七八九十](?=[分星])")
_ENDS = re.compile(r" ?(?:[分星\n,;(]|\.(?!\d)|$|points?|stars?)", re.I)
_ALTERNATIVE = re.compile(r" ?分? ?(?:[-–~到至/]|或者?|to|or) ?(?=\d)")
_SECOND_POINT = re.compile(r"\n\W{0,4}2[.,)]")
_SHORT = 30


def given_in(reply: str, value_of: Callable[[str], float | None]) -> set[float]:
    """What it opens with or announces, or else the one number of a short reply."""
    text = plain(reply)

    def at(start: int) -> set[float]:
        found = _NUMBER.match(text, start)
        if not found or is_asked(text, found.end()) or (value := value_of(found[0])) is None:
            return set()
        other = _ALTERNATIVE.match(text, found.end())
        if other is None:
            return {value}
        return {value, *second} if (second := at(other.end())) else set()

    def within(start: int, stop: int) -> set[float]:
        return {value for found in _NUMBER.finditer(text, start, stop) for value in at(found.start())}

    first = _NUMBER.match(text, past_filler(text, 0))
    opens_a_list = first and first[0] == "1" and _SECOND_POINT.search(text)
    opening = at(first.start()) if first and _ENDS.match(text, first.end()) and not opens_a_list else set()
    if said := stated(text, _CUES, at, within, opening):
        return said
    numbers = list(_NUMBER.finditer(text))
    is_plain = len(text) <= _SHORT and len(numbers) == 1 and _ENDS.match(text, numbers[0].end())
    return within(0, len(text)) if is_plain and not re.search("扣|减|句子?\\d|不", text) else set()
