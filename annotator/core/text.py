"""Small text rules that every layer shares."""

import ast
import hashlib
import math
import re
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_PYTHON_LIST = re.compile(rf"\[{_QUOTED}(?:[, \n]{{1,3}}{_QUOTED})*+\]")
_WHOLE_FLOAT = re.compile(r"([+-]?\d+)\.0+")
# Controls drive the terminal, and direction overrides reorder what it shows.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SPACING = "\t\r\x0b\x0c\x85\u2028\u2029"


def cell_text(value: object) -> str:
    """A cell as the person who filled it in meant it: trimmed, and 1 where a spreadsheet wrote 1.0."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    text = str(value).strip()
    whole = _WHOLE_FLOAT.fullmatch(text) if "." in text else None
    return whole[1] if whole else text


def fold(value: object) -> str:
    """What is left of a name or label once case, width, stray spaces and invisible characters are set aside."""
    text = unicodedata.normalize("NFKC", cell_text(value))
    return " ".join(cell_text(text if text.isascii() else _INVISIBLE.sub("", text)).casefold().split())


def letters_in(text: str) -> str:
    """Its letters and digits, without spaces or punctuation."""
    return _NOT_A_LETTER.sub("", text)


def label_form(value: object) -> str:
    """`fold`, which also overlooks a full stop that was typed after a label."""
    folded = fold(value)
    return folded.rstrip(".。") or folded


def json_list(cell: Any) -> Any:
    """A spreadsheet holds a list as text: JSON, or Python's own spelling, as pandas or NumPy write it."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(cell)
        if _PYTHON_LIST.fullmatch(cell):
            with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                return list(map(ast.literal_eval, re.findall(_QUOTED, cell)))
    return cell


def json_text(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


def indented_json(record: object) -> str:
    return msgspec.json.format(msgspec.json.encode(record)).decode() + "\n"


def seconds_in(cell: object) -> float | None:
    """None if the cell holds no length of time. A decimal comma is read as a point."""
    try:
        seconds = float(cell_text(cell).replace(",", "."))
    except ValueError:
        return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None


def printable(text: str) -> str:
    """Text that cannot drive a terminal. Every offset stays where it was."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in _SPACING else "\ufffd", text)


def digest(*parts: object) -> bytes:
    """A hash that is the same on every machine."""
    return hashlib.blake2b("\x1f".join(map(str, parts)).encode(), digest_size=16).digest()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], most: int = 8, *, longest: int = 40) -> str:
    names = [shortened(name, longest) for name in names]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def shortened(text: str, most: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def as_a_word(name: str) -> str:
    """A pattern. Only a Latin end of a name needs an edge. With one tone number after it, it is Jyutping."""
    before = "(?<![a-z])" if name[0].isascii() else ""
    after = "(?![a-z]|[1-6](?![0-9@]))" if name[-1].isascii() else ""
    return f"{before}{re.escape(name)}{after}"
