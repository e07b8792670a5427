"""Small text rules that every layer shares."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import msgspec

_WHOLE_FLOAT = re.compile(r"([+-]?\d+)\.0+")
# Controls drive the terminal, and direction overrides reorder what it shows.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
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
    """What is left of a name or label once case, width and stray spaces are set aside."""
    return " ".join(cell_text(unicodedata.normalize("NFKC", cell_text(value))).casefold().split())


def label_form(value: object) -> str:
    """`fold`, which also overlooks a full stop that was typed after a label."""
    folded = fold(value)
    return folded.rstrip(".。") or folded


def json_list(cell: Any) -> Any:
    """A spreadsheet holds a list as JSON text."""
    if isinstance(cell, str) and cell.startswith("["):
        try:
            return msgspec.json.decode(cell)
        except (msgspec.DecodeError, RecursionError):
            return cell
    return cell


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
