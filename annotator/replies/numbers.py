"""Which number a reply gives."""

import re
from collections.abc import Callable, Hashable
from typing import TypeVar

from annotator.replies.statements import cues, is_asked, plain, stated

_CUES = cues()
_NUMBER = re.compile(
    r"(?<![\d.a-z])(?:(?<![\d)%] )(?<![\d)%])-)?[$¥]?(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,30})(?:\.\d{1,20})?"
    r"(?:/\d{1,9}(?![\d.]| ?[=*x×+]))?(?: ?[千百]?[万亿])?",
    re.I,
)
_IN_WORDS = re.compile(
    r"(?<![第期每另同])(?!一[共齐样半定直起些啲])负?[零〇一二两三四五六七八九十百千万亿廿卅]{1,20}+(?:(?:点|分之)[零〇一二三四五六七八九十百]{1,9})?"
)
_FRACTION = re.compile(r"\\[dt]?frac ?\{(\d{1,9})\} ?\{(\d{1,9})\}")
_LATEX_NOISE = re.compile(r"\\(?=[$%])|\\[,!]|(?<=\d)\{(?=,\})|(?<=\d\{,)\}|<<[^<>\n]{0,80}>>")
_SENTENCE_END = re.compile(r"\.(?!\d)|[!\n]|(?<=\?)")
_CLAUSE_END = re.compile(r"[}<;]|,(?!\d{3})|(?<!\d),")
_EQUALS = re.compile(r"=|等于|即[系是]?|\bequals\b")
_REASON = re.compile(r", ?(?:因为|其中|包括|because)")
_ASIDE = re.compile(r"\([^()\n]{0,60}\)")
_SENTENCE = 200
_Value = TypeVar("_Value", bound=Hashable)


def given_in(reply: str, question: str, value_of: Callable[[str], _Value | None]) -> set[_Value]:
    """The numbers that the reply can be read as giving: those that it announces, or else those that it ends on."""
    text = _LATEX_NOISE.sub("", _FRACTION.sub(r"\1/\2", plain(reply)))

    def values(part: str, pattern: re.Pattern[str]) -> set[_Value]:
        return {value for found in pattern.finditer(part) if (value := value_of(found[0])) is not None}

    asked = plain(question)
    in_question = values(asked, _NUMBER) | values(asked, _IN_WORDS)

    def in_clause(clause: str, pattern: re.Pattern[str]) -> set[_Value]:
        """A sum gives its result. Numbers that only repeat the question give way to any other."""
        result = _EQUALS.split(clause)[-1]
        found = values(_ASIDE.sub(" ", result), pattern) or values(result, pattern)
        return found - in_question or found

    def announced(start: int) -> set[_Value]:
        clause = _CLAUSE_END.split(_SENTENCE_END.split(text[start : start + _SENTENCE])[0])[0]
        if is_asked(text, start + len(clause.rstrip("吗么呢"))):
            return set()
        return in_clause(clause, _NUMBER) or in_clause(clause, _IN_WORDS)

    if found := stated(text, _CUES, announced):
        return found
    sentences = [each for each in _SENTENCE_END.split(text[-10 * _SENTENCE :]) if each.strip("# ")]
    for sentence in reversed(sentences[-2:]):
        clauses = _CLAUSE_END.split(_REASON.split(sentence)[0])
        for pattern in (_NUMBER, _IN_WORDS):
            if last := next((each for each in reversed(clauses) if pattern.search(each)), ""):
                if sentence.endswith("?"):
                    return set()
                found = in_clause(last, pattern)
                reason = sentence[len(_REASON.split(sentence)[0]) :]
                return found | in_clause(reason, pattern) if _EQUALS.search(reason) else found
    return set()
