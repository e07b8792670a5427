"""JSON and JSON Lines, with errors that name the line."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from annotator.core.errors import UserError
from annotator.readers.sources import Source

_decode = msgspec.json.Decoder().decode


def parse(text: str, name: str, first_line: int = 1) -> Any:
    try:
        return _decode(text)
    except (msgspec.DecodeError, RecursionError):
        return _parse_as_python_writes(text, name, first_line)


def _parse_as_python_writes(text: str, name: str, first_line: int) -> Any:
    """The slower parser takes Python's NaN and Infinity, and says on which line a fault is."""
    place = f"{name}, line {first_line}"
    try:
        value = json.loads(text.rstrip(), parse_constant=lambda word: None if word == "NaN" else float(word))
        msgspec.json.encode(value)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{name}, line {first_line + error.lineno - 1}: this is not valid JSON ({error.msg.lower()}).",
            "Fix that line, or get the file again.",
        ) from None
    except UnicodeEncodeError as error:
        escape = f"\\u{ord(error.object[error.start]):04x}"
        line = first_line + text.count("\n", 0, max(text.lower().find(escape), 0))
        raise UserError(
            f"{name}, line {line}: {escape} is half of a character (a lone surrogate).", "Delete it there."
        ) from None
    except RecursionError:
        raise UserError(f"{place}: the JSON is nested too deeply.", "Check that it is the right file.") from None
    except ValueError:
        raise UserError(f"{place}: a number is too long.", "Put it in quotes.") from None
    return value


def read_document(source: Source) -> Any:
    return parse(source.text(), source.name)


def is_lines(source: Source) -> bool:
    """Whether the file holds an object on each line. Many such files end in .json."""
    lines = (line.strip() for line in source.lines() if not line.isspace())
    first, second = next(lines, ""), next(lines, "")
    if second:
        return first.startswith("{") and second.startswith("{")
    return first.startswith("{") and source.file_name.lower().endswith((".jsonl", ".ndjson"))


def read_lines(source: Source) -> Iterator[tuple[int, Any]]:
    name = source.name
    for number, line in enumerate(source.lines(), 1):
        if line and not line.isspace():
            yield number, parse(line, name, number)
