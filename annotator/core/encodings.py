"""Bytes to text."""

import codecs
import re

from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module

charset_normalizer = lazy_module("charset_normalizer")
_UNICODE = ["utf_8", "utf_16"]
_CHINESE = ["gb18030", "cp950", "big5hkscs"]
# How unlike text a reading may look: at all, and where another encoding fits too.
_MOST_CHAOS, _CLEAR_CHAOS = 0.7, 0.2
_NAMES = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GBK", "cp950": "Big5", "big5hkscs": "Big5"}
_TO_TRY = "gbk (Simplified), cp950 (Traditional) or big5hkscs (Hong Kong)"
# Windows writes € with codes that Python's codecs lack.
WITH_EURO = "windows-euro"
_EUROS = {"gb18030": b"\x80", "gbk": b"\x80", "gb2312": b"\x80", "big5": b"\xa3\xe1", "big5hkscs": b"\xa3\xe1"}
_GBK_EURO = re.compile(rb"\x80[\0-\x7f]|[\0-\x7f]\x80")
_FIRST_TEXT = re.compile(rb"[\x80-\xff]")
_SAMPLE = 200_000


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
    best = min(fitting, key=lambda each: each.encoding not in _UNICODE, default=None)
    if best is not None and (best.encoding in _UNICODE or best.chaos < _CLEAR_CHAOS or len(fitting) == 1):
        return str(best.encoding)
    if named:
        return named
    raise UserError(
        f"{name} does not show which encoding it is in.", f"Save it as UTF-8, or pass --encoding with {_TO_TRY}."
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
