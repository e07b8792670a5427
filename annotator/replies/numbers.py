"""Which number a reply gives."""

import re
from collections.abc import Callable, Hashable
from typing import TypeVar

from annotator.replies.maths import UNREAD, as_plain_numbers
from annotator.replies.statements import CONCLUDES, cues, is_asked, plain, stated, statements
from annotator.replies.trimming import is_refusal

_CUES = cues()
_NUMBER = re.compile(
    r"(?<![\d.a-z])(?:(?<![\d)%] )(?<![\d)%])-)?[$¥]?(?:\d{1,9} (?=\d{1,2}/\d))?"
    r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,30})(?:\.\d{1,20})?"
    r"(?:/\d{1,9}(?![\d.]| ?[=*x×+]))?(?: ?[千百]?[万亿])?",
    re.I,
)
_IN_WORDS = re.compile(
    r"(?<![第期每另同])(?!一[共齐样半定直起些啲])负?[零〇一二两三四五六七八九十百千万亿廿卅]{1,20}+(?:(?:点|分之)[零〇一二三四五六七八九十百]{1,9})?"
)
_SENTENCE_END = re.compile(r"\.(?!\d)|[!\n]|(?<=\?)")
_CLAUSE_END = re.compile(r"[}<;]|,(?!\d{3})|(?<!\d),")
_EQUALS = re.compile(r"=|等于|即[系是]?|\bequals\b")
# A number that is denied, or that the words around it change.
_NOT_EXACT = re.compile(
    rf"{UNREAD}|(?:不是|唔系|\bnot )[$¥]?\d|[\d一二两三四五六七八九十][^\d\s,.]?(?:半|多(?=[.,\s]|$))"
    r"|[\d一二两三四五六七八九十]又|\d(?:k\b| ?‰| ?(?:thousand|[mb]illion))"
    r"|\b(?:\w+teen|\w{3,5}ty|hundred|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b[.,]?$",
    re.I,
)
_HOURS_AND_MINUTES = re.compile(r"(?:钟头?|小时)[\d一二两三四五六七八九十]{1,3}分")
# Units that are a tenth or a dozen of the usual one.
_SCALED = re.compile(r"[\d一二两三四五六七八九十] ?([成折角毛毫打])(?=[钱子]?(?:[.,;)}\s]|$))")
_HUNDREDTHS = re.compile(r"百分之 ?([\d.]{0,19}\d|[零一二三四五六七八九十百点]{1,20})")
_OR = re.compile(r"或|定系|还是|\bor\b")
_CHECKING = re.compile(r"\n(?:验算|验证|检验|check)[^\n]{0,4}:", re.I)
_SUMS_UP = re.compile(rf"{CONCLUDES}|=|共|即|就|咁|最[后终]|合计|加埋|剩|仲|还|等于|total", re.I)
_GOES_ON = re.compile(r"(?:,|接下来|然后|跟住|\bthen|\bnext)\s*$", re.I)
_REASON = re.compile(r", ?(?:因为|其中|包括|because)")
_ASIDE = re.compile(r"\([^()\n]{0,60}\)")
_SENTENCE = 200
_Value = TypeVar("_Value", bound=Hashable)


def percentages_in(reply: str) -> list[str]:
    """The numbers that it gives with a percent sign."""
    text = as_plain_numbers(plain(reply))
    with_sign = (found[0] for found in _NUMBER.finditer(text) if text.startswith("%", found.end()))
    return [*with_sign, *_HUNDREDTHS.findall(text)]


def given_in(reply: str, question: str, value_of: Callable[[str], _Value | None]) -> set[_Value]:
    """The numbers that the reply can be read as giving: those that it announces, or else those that it ends on."""
    text = as_plain_numbers(plain(reply))
    text = _CHECKING.split(text)[0].strip() or text

    def values(part: str, pattern: re.Pattern[str]) -> set[_Value]:
        return {value for found in pattern.finditer(part) if (value := value_of(found[0])) is not None}

    asked = plain(question)
    in_question = values(asked, _NUMBER) | values(asked, _IN_WORDS)

    def is_inexact(part: str) -> bool:
        units = (unit for unit in _SCALED.findall(part) if not re.search(f"(?:几多?|多少){unit}", asked))
        return bool(_NOT_EXACT.search(part)) or any(units)

    def in_clause(clause: str, pattern: re.Pattern[str]) -> set[_Value]:
        """A sum gives its result. Numbers that only repeat the question give way to any other."""
        outside = _ASIDE.sub(" ", clause)
        result = _EQUALS.split(outside if pattern.search(outside) else clause)[-1]
        if is_inexact(result) or _HOURS_AND_MINUTES.search(result):
            return set()
        found = values(result, pattern)
        return found if _OR.search(result) else found - in_question or found

    def announced(start: int) -> set[_Value]:
        clause = _CLAUSE_END.split(_SENTENCE_END.split(text[start : start + _SENTENCE])[0])[0]
        if is_asked(text, start + len(clause.rstrip("吗么呢"))):
            return set()
        return in_clause(clause, _NUMBER) or in_clause(clause, _IN_WORDS)

    def within(start: int, stop: int) -> set[_Value]:
        return values(text[start:stop], _NUMBER)

    if (found := stated(text, _CUES, announced, within)) or is_refusal(reply):
        return found
    if any(is_inexact(text[start : start + 20].partition(",")[0]) for start, _ in statements(text, _CUES)):
        return set()
    sentences = [each for each in _SENTENCE_END.split(text[-10 * _SENTENCE :]) if each.strip("# ")]
    for sentence in reversed(sentences[-2:]):
        claim = _REASON.split(sentence)[0]
        clauses, reason = _CLAUSE_END.split(claim), sentence[len(claim) :]
        for pattern in (_NUMBER, _IN_WORDS):
            if last := next((each for each in reversed(clauses) if pattern.search(each)), ""):
                if sentence.endswith("?") or _GOES_ON.search(text[-12:]):
                    return set()
                found = in_clause(last, pattern)
                if not _SUMS_UP.search(last) and (earlier := [each for each in clauses if _NUMBER.search(each)][:-1]):
                    found |= in_clause(earlier[-1], _NUMBER) - in_question
                return found | in_clause(reason, pattern) if _EQUALS.search(reason) else found
    return set()
