"""A number, compared by its exact value however it is written."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial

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
from annotator.scoring.reducers import Vote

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
_VULGAR_FRACTION = re.compile("(?=[¼-¾⅐-⅞])")
# 三四 is "three or four", and 二十两 is twenty taels.
_NOT_EXACT = re.compile("[一二三四五六七八九两兩]{2}|.+[两兩]")
PERCENT = re.compile("[%％]|百分之")
_PERCENTAGE = re.compile(r"[\d.]{1,20} ?\\?[%％]|百分之[\d.零一二三四五六七八九十百点點]{1,20}")
# The answer to such a question may be written as a share or as a percentage.
_ASKS_FOR_A_SHARE = re.compile(
    r"百分(?:[比数數]|之[几幾多])|(?:[几幾]多?|多少)[个個]? ?[%％成釐厘](?!米)|比[例重]|[占佔]比|[机機][会會]"
    r"|成功率|(?<![速功频頻汇匯斜周])率|\b(?:percent|probabilit|proportion)",
    re.I,
)


def make(task: Task, metric: str) -> Kind:
    return Kind(
        answer=Number(task),
        metrics=[MeanMetric("accuracy", lambda answer, gold: answer in gold, right_or_wrong=True)],
        reducer=Vote(),
        distance=Nominal(),
    )


class Ratio(Struct, frozen=True, array_like=True):
    """In lowest terms, as a float could not hold a third or a tenth."""

    numerator: int
    denominator: int


class Number(AnswerType[Ratio]):
    shape = Ratio
    prompt = "prompt_number"

    def input(self, options: Sequence[str]) -> TypeText:
        return TypeText(short=True, examples="18, 0.5, 1/3, 十八")

    def parse(self, cell: object, options: Sequence[str]) -> Ratio:
        text = trimmed(cell)
        try:
            return Ratio(*exact_value(text).as_integer_ratio())
        except ValueError:
            raise UserError(
                f"'{shortened(text)}' is not one number.", "Write it like 2125, 2,125, 0.5, 1/3 or 十八."
            ) from None

    def read_gold(self, raw: object, options: Sequence[str]) -> tuple[Ratio, ...]:
        """An answer keeps no percent sign, so that 18% and 18 vote together. The gold 18% takes 0.18 too."""
        gold = super().read_gold(raw, options)
        return _and_times(gold, Fraction(1, 100)) if len(gold) == 1 and PERCENT.search(str(raw)) else gold

    def gold_for(self, raw: object, item: Item) -> tuple[Ratio, ...]:
        """The gold 0.18 takes 18%, where it is a share."""
        gold = self.read_gold(raw, ())
        is_share = len(gold) == 1 and abs(gold[0].numerator) < gold[0].denominator
        return _and_times(gold, Fraction(100)) if is_share and _ASKS_FOR_A_SHARE.search(item.text) else gold

    def prediction_for(self, text: str, item: Item) -> Ratio | None:
        return None if _has_stray_percent(text, item) else self.read_prediction(text, ())

    def account(self, cells: Mapping[str, int]) -> list[str]:
        percent = next((cell for cell in cells if cell.endswith("%")), None)
        return [f"A percent sign is a unit, so {percent} is read as {percent[:-1]}."] if percent else []

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[Ratio | None]:
        value_of = cache(partial(self.read_prediction, options=()))

        def given_in(text: str) -> set[Ratio | None]:
            whole = value_of(text)
            return {whole} if whole else set(reply_numbers.given_in(text, item.text, value_of))

        found = given_in(reply)
        return set() if _has_stray_percent(reply, item) and found != given_in(_PERCENTAGE.sub(" ", reply)) else found

    def cell(self, value: Ratio) -> str:
        """A decimal where that is exact, and otherwise a fraction."""
        places = next((n for n in range(_LONGEST // 2) if 10**n % value.denominator == 0), None)
        if places is None or (places and abs(value.numerator) * 10**places >= value.denominator * 10**_FLOAT_DIGITS):
            return f"{value.numerator}/{value.denominator}"
        whole, part = divmod(abs(value.numerator) * 10**places // value.denominator, 10**places)
        return f"{'-' if value.numerator < 0 else ''}{whole}" + (f".{part:0{places}}" if places else "")


def _and_times(gold: tuple[Ratio, ...], factor: Fraction) -> tuple[Ratio, ...]:
    other = Fraction(gold[0].numerator, gold[0].denominator) * factor
    return tuple(dict.fromkeys([*gold, Ratio(*other.as_integer_ratio())]))


def _has_stray_percent(text: str, item: Item) -> bool:
    """Where the question has no share or percentage, a model's 18% may mean 18 or 0.18."""
    return bool(PERCENT.search(text)) and not (PERCENT.search(item.text) or _ASKS_FOR_A_SHARE.search(item.text))


def exact_value(text: str) -> Fraction:
    """Raises ValueError unless the text is one exact number."""
    if len(text) > _LONGEST or any(unicodedata.decomposition(each).startswith(("<super>", "<sub>")) for each in text):
        raise ValueError(text)  # 10² must not become 102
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
