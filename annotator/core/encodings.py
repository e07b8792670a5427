"""Bytes to text."""

import codecs
import re
from functools import cache
from operator import mul

from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module

charset_normalizer = lazy_module("charset_normalizer")
_UNICODE = ["utf_8", "utf_16"]
_CHINESE = ["gb18030", "cp950", "big5hkscs"]
_MOST_CHAOS = 0.7  # at the library's default, it refuses tables whose only Chinese is two labels
_NOT_ASCII = re.compile(rb"(?:[\x81-\xff][\x40-\xff]?)+")
_NAMES = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GBK", "cp950": "Big5", "big5hkscs": "Big5"}
_TO_TRY = "gbk (Simplified), cp950 (Traditional) or big5hkscs (Hong Kong)"
# Windows writes € with codes that Python's codecs lack.
WITH_EURO = "windows-euro"
_EUROS = {"gb18030": b"\x80", "gbk": b"\x80", "gb2312": b"\x80", "big5": b"\xa3\xe1", "big5hkscs": b"\xa3\xe1"}
_GBK_EURO = re.compile(rb"\x80[\0-\x7f]|[\0-\x7f]\x80")
_FIRST_TEXT = re.compile(rb"[\x80-\xff]")
_SAMPLE, _MOST_LINES = 200_000, 5000


def _read_euro(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    if (euro := _EUROS.get(error.encoding)) and error.object.startswith(euro, error.start):
        return "€", error.start + len(euro)
    raise error


codecs.register_error(WITH_EURO, _read_euro)


def _sample(raw: bytes) -> bytes:
    """Whole lines from where ASCII ends. Beside ASCII, 0x80 may be GBK's €, so a code that is as valid stands in."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw
    start = found.start() if not raw.isascii() and (found := _FIRST_TEXT.search(raw)) else 0
    end = raw.find(b"\n", start + _SAMPLE)
    return _GBK_EURO.sub(b"\x81@", raw[max(start - 1000, 0) : end if end > 0 else None])


def encoding_of(raw: bytes, name: str, named: str | None = None) -> str:
    """`named` is that of the files which are not Unicode."""
    fitting = charset_normalizer.from_bytes(
        _sample(raw),
        cp_isolation=_UNICODE if named else _UNICODE + _CHINESE,
        threshold=_MOST_CHAOS,
        preemptive_behaviour=False,
    )
    found = [str(each.encoding) for each in fitting]
    if known := next((each for each in found if each in _UNICODE), named):
        return known
    return _the_chinese_one(raw, name, found)


def _the_chinese_one(raw: bytes, name: str, fitting: list[str]) -> str:
    """The same bytes can be valid in GBK, Big5 and UTF-8, but are everyday Chinese in at most one."""
    lines = [(number, line) for number, line in enumerate(raw.split(b"\n"), 1) if not line.isascii()]
    step = len(lines) // _MOST_LINES + 1
    words = {word: number for number, line in reversed(lines[::step]) for word in _NOT_ASCII.findall(line)}
    shares = {each: [_everyday_share(word, each) for word in words] for each in ("utf_8", *_CHINESE)}
    totals = {each: sum(map(mul, shares[each], map(len, words))) for each in fitting}
    best = max(totals, key=totals.__getitem__, default=None)
    if best is None or any(totals[each] >= totals[best] and _NAMES[each] != _NAMES[best] for each in totals):
        raise UserError(
            f"{name} does not show which encoding it is in.", f"Save it as UTF-8, or pass --encoding with {_TO_TRY}."
        )
    for other, own in shares.items():
        for (word, number), share, best_share in zip(words.items(), own, shares[best], strict=True):
            if share >= 1 and best_share < 0.6 and len(word) >= (6 if other == "utf_8" else 12):
                raise UserError(
                    f"{name}, line {number}: this is {_NAMES[other]}, but other lines are not.",
                    "Save each part as UTF-8 before you join them.",
                )
    return best


def _everyday_share(word: bytes, encoding: str) -> float:
    """The commonest characters count a little more."""
    text, commonest = word.decode(encoding, "replace"), charset_normalizer.constant.COMMON_CJK_CHARACTERS
    return sum(_is_everyday(each) + 0.01 * (each in commonest) for each in text) / len(text)


@cache
def _is_everyday(character: str) -> bool:
    """Punctuation, or a character in the first level of either standard."""
    return (
        character.isascii()
        or b"\xb0" <= character.encode("gb2312", "replace") < b"\xd8"
        or b"\xa4\x40" <= character.encode("big5", "replace") <= b"\xc6\x7e"
        or character in "，。！？、：；“”「」（）《》…～"
    )


def usual_name(encoding: str) -> str:
    return _NAMES.get(encoding, encoding)


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(raw, name)
    try:
        return raw.decode(encoding, WITH_EURO).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{name}, line {line}: this is not {usual_name(encoding)} text.",
            f"Save it as UTF-8, or pass --encoding FILE=NAME with {_TO_TRY}.",
        ) from None
    except (LookupError, UnicodeError):
        raise UserError(f"There is no encoding '{encoding}'.", f"Try utf-8, {_TO_TRY}.") from None
