"""A number, compared by its exact value however it is written."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache

from msgspec import Struct

from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.records import Item
from annotator.core.spec import Task
from annotator.core.text import shortened
from annotator.kinds.answer_type import AnswerType, trimmed
from annotator.kinds.inputs import TypeText
from annotator.kinds.kind import Kind
from annotator.scoring.distances import Nominal
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.reducers import MAJORITY, Reducer

METRICS = ("accuracy",)
reply_numbers = lazy_module("annotator.replies.numbers")
cn2an = lazy_module("cn2an")

_LONGEST = 80
_FLOAT_DIGITS = 15
_MONEY = r"(?:hk|us|nt)?\$|[¥€£]|rmb|hkd|usd|(?:人民|港|台)[币幣]"
# Only words that leave the value as it is: not 半, 打, 成 or 多, nor 千克, which can be read two ways.
_UNIT = (
    f"{_MONEY}|%|dollars?|[美港日欧歐]元|[块塊][钱錢]|[个個]?(?:小[时時]|月|星期)|[个個][钟鐘][头頭]?|分[钟鐘]|公[里斤升]|英[里尺寸]"
    "|[厘毫]米|毫升|(?<!千)[米克]|[蚊元圆圓块塊个個件只隻条條张張本人位名次份天日年岁歲秒磅斤页頁度]"
)
_WRITTEN = re.compile(rf"(?P<sign>[-+负負]?)\s*(?:{_MONEY})?\s*(?P<amount>.+?)\s*(?:{_UNIT})?[.。]?")
_DIGITS = re.compile(r"((?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d{1,2})?)\s*([百千]?[万萬亿億]?)")
_FRACTION = re.compile(r"(?:(\d+)\s+)?(\d+)\s*/\s*(\d+)")
_MULTIPLES = {"百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_FORMAL = str.maketrans({"卅": "三十", "两": "二", "兩": "二", "萬": "万", "億": "亿", "點": "点"})
_FULL_STOP_AS_POINT = re.compile(r"(?<=\d)。(?=\d)")  # as an input method types it
_VULGAR_FRACTION = re.compile("(?=[¼-¾⅐-⅞])")
# 三四 is "three or four", and 二十两 is twenty taels.
_NOT_EXACT = re.compile("[一二三四五六七八九两兩]{2}|.+[两兩]")
PERCENT = re.compile("[%％]|百分之")


def make(task: Task, metric: str) -> Kind:
    return Kind(
        answer=Number(task),
        metrics=[MeanMetric("accuracy", lambda answer, gold: any(map(answer.matches, gold)), right_or_wrong=True)],
        reducer=Reducer("vote", MAJORITY, _best_supported),
        distance=Nominal(Ratio.bare),
    )


class Ratio(Struct, frozen=True, array_like=True, order=True, omit_defaults=True):
    """In lowest terms, as a float could not hold a third or a tenth."""

    numerator: int
    denominator: int
    is_percent: bool = False

    def bare(self) -> Fraction:
        """18 for 18%."""
        return Fraction(self.numerator, self.denominator)

    def matches(self, other: "Ratio") -> bool:
        """Beside a bare number, a percent sign may be a unit or a hundredth: 18% is 18, and is 0.18."""
        first, second = (each.bare() / (100 if each.is_percent else 1) for each in (self, other))
        return self.bare() == other.bare() or first == second


def _best_supported(counts: Mapping[Ratio, int]) -> list[Ratio]:
    """A vote supports each answer that it matches. Of winners that match each other, the commoner stands for both."""
    support = {own: sum(votes for other, votes in counts.items() if own.matches(other)) for own in counts}
    winners: list[Ratio] = []
    for own in sorted(counts, key=lambda each: (-counts[each], not each.is_percent, each)):
        if support[own] == max(support.values()) and not any(map(own.matches, winners)):
            winners.append(own)
    return winners


class Number(AnswerType[Ratio]):
    shape = Ratio
    prompt = "prompt_number"

    def input(self, options: Sequence[str]) -> TypeText:
        return TypeText(short=True, examples="18, 0.5, 1/3, 十八")

    def parse(self, cell: object, options: Sequence[str]) -> Ratio:
        text = trimmed(cell)
        try:
            return Ratio(*exact_value(text).as_integer_ratio(), is_percent=bool(PERCENT.search(text)))
        except ValueError:
            raise UserError(
                f"'{shortened(text)}' is not one number.", "Write it like 2125, 2,125, 0.5, 1/3 or 十八."
            ) from None

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[Ratio | None]:
        @cache
        def value_of(text: str) -> Fraction | None:
            found = self.read_prediction(text, ())
            return found.bare() if found else None

        if whole := self.read_prediction(reply, ()):
            return {whole}
        percentages = set(map(value_of, reply_numbers.percentages_in(reply)))
        given = reply_numbers.given_in(reply, item.text, value_of)
        return {Ratio(each.numerator, each.denominator, each in percentages) for each in given}

    def cell(self, value: Ratio) -> str:
        return self._digits(value) + ("%" if value.is_percent else "")

    def _digits(self, value: Ratio) -> str:
        """A decimal where that is exact, and otherwise a fraction."""
        places = next((n for n in range(_LONGEST // 2) if 10**n % value.denominator == 0), None)
        if places is None or (places and abs(value.numerator) * 10**places >= value.denominator * 10**_FLOAT_DIGITS):
            return f"{value.numerator}/{value.denominator}"
        whole, part = divmod(abs(value.numerator) * 10**places // value.denominator, 10**places)
        return f"{'-' if value.numerator < 0 else ''}{whole}" + (f".{part:0{places}}" if places else "")


def exact_value(text: str) -> Fraction:
    """Raises ValueError unless the text is one exact number."""
    if len(text) > _LONGEST or any(unicodedata.decomposition(each).startswith(("<super>", "<sub>")) for each in text):
        raise ValueError(text)  # 10² must not become 102
    text = _FULL_STOP_AS_POINT.sub(".", text)
    text = unicodedata.normalize("NFKC", _VULGAR_FRACTION.sub(" ", text))
    written = _WRITTEN.fullmatch(text.lower().translate({0x2212: "-", 0x2044: "/"}).strip())
    if not written:
        raise ValueError(text)
    amount = written["amount"]
    negative = written["sign"] in ("-", "负", "負")
    if amount.startswith("-") and not written["sign"]:  # as in $-5
        negative, amount = True, amount[1:]
    try:
        value = _amount(amount)
    except (ArithmeticError, LookupError):  # cn2an raises the last for some mixes
        raise ValueError(text) from None
    if max(value.as_integer_ratio()) >= 10 ** (_LONGEST // 3):
        raise ValueError(text)  # so that `cell` always fits
    return -value if negative else value


def _without_float_noise(written: Decimal) -> Fraction:
    """A spreadsheet or a program writes 434.99999999999994 for 435, and 0.3333333333333333 for a third."""
    value = Fraction(written)
    if value.denominator == 1 or len(written.as_tuple().digits) <= _FLOAT_DIGITS:
        return value
    simple = value.limit_denominator(1000)
    return simple if abs(simple - value) * 10**_FLOAT_DIGITS <= value else Fraction(f"{written:.{_FLOAT_DIGITS}g}")


def _amount(text: str) -> Fraction:
    if found := _FRACTION.fullmatch(text):
        return int(found[1] or 0) + Fraction(int(found[2]), int(found[3]))
    if (found := _DIGITS.fullmatch(text)) and found[1]:
        value = _without_float_noise(Decimal(found[1].replace(",", "")))
        for multiple in found[2]:
            value *= _MULTIPLES[multiple]
        return value
    whole, plus, part = text.partition("又")
    if plus:
        return _amount(whole.strip()) + _amount(part.strip())
    whole, of, part = text.partition("分之")
    if of:
        # 百分之五十 is read as 50% is.
        return (
            _amount(part) if whole == "百" else _amount(part) / _amount(f"一{whole}" if whole in _MULTIPLES else whole)
        )
    if text in ("半", "一半"):
        return Fraction(1, 2)
    if _NOT_EXACT.fullmatch(text) or text.isascii() or text[:1] in "-负負":
        raise ValueError(text)
    # With 亿, cn2an's lenient modes give wrong values: 一亿五 becomes 10,000,000.
    mode = "strict" if {"亿", "億"} & set(text) else "smart"
    return Fraction(str(cn2an.cn2an(text.translate(_FORMAL), mode)))
