"""The forms in which files and people write entities. Labels are left as they are spelled."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec

from annotator.chinese.script import simplified
from annotator.chinese.visible import Span
from annotator.core.errors import UserError
from annotator.core.text import cell_text, shortened
from annotator.kinds.sets import WORDS_FOR_NONE

_KEYS = {
    "start": ("start", "start_offset", "start_idx", "begin"),
    "end": ("end", "end_offset", "end_idx"),
    "label": ("label", "labels", "type", "entity_group", "tag", "category"),
    "text": ("text", "mention", "word", "entity", "name"),
}
_TAG = re.compile(r"O|([BIMES])-(.+)")
_BRACKETED = re.compile(r"[（(]([^（()）]+)[)）]")
_LABELLED_LINE = re.compile(r"([^:：]{1,40}?)\s*[:：](.*)")
_LIST_MARK = re.compile("[,，、;；]")
_BETWEEN = " \n\t,，、;；"
_NUMBERED = re.compile(r"(.+?)\s*[#＃](\d{1,3})", re.S)


class Written(NamedTuple):
    """One with no offsets is placed by its text, and by `nth` where that is not 0."""

    label: str
    text: str = ""
    at: Span | None = None
    nth: int = 0


def decoded(cell: object) -> Any:
    """JSON, or Python's own spelling, which pandas writes. Any other text is left as it is."""
    if isinstance(cell, str) and cell.strip().startswith(("[", "{")):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(cell)
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            return msgspec.to_builtins(ast.literal_eval(cell.strip()))
    return cell


def are_tags(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, str) and _TAG.fullmatch(x) for x in value)


def read(value: Any, is_label: Callable[[str], object]) -> list[Written]:
    """From what `decoded` gives."""
    if isinstance(value, dict) and len(value) == 1 and "entities" in value:
        value = value["entities"]
    try:
        if are_tags(value):
            return list(_of_tags(value))
        if isinstance(value, dict) and "start" not in value:
            return list(_by_label(value))
        if isinstance(value, list | tuple | dict):
            return list(map(_one, [value] if isinstance(value, dict) else value))
        return _of_lines(cell_text(value), is_label) or _of_words(cell_text(value), is_label)
    except (TypeError, ValueError, LookupError):
        raise UserError(
            f"'{shortened(cell_text(value))}' is not a list of entities.",
            'Write them as [[0, 2, "label"]], or by their words, as in 北京(label).',
        ) from None


def meant_as_labels(cell: object, passage: str) -> list[str]:
    """What stands where a label would, in brackets or before a colon, and was not copied from the passage."""
    if not isinstance(text := decoded(cell), str):
        return []
    if brackets := _BRACKETED.findall(text):
        copied = set(map(simplified, _BRACKETED.findall(passage)))
        return [each for each in brackets if not (copied and simplified(each) in copied)]
    return [found[1] for line in text.split("\n") if (found := _LABELLED_LINE.fullmatch(line.strip()))]


def _offsets(start: object, end: object) -> Span:
    return int(cell_text(start)), int(cell_text(end))


def _one(entity: Any) -> Written:
    if isinstance(entity, list | tuple):
        start, end, label, *text = entity
        return Written(_label(label), "".join(text), _offsets(start, end))
    if not isinstance(entity, dict):
        raise TypeError(entity)
    keys = entity["value"] if isinstance(entity.get("value"), dict) else entity  # Label Studio's
    own = {role: next((keys[name] for name in names if name in keys), None) for role, names in _KEYS.items()}
    at = None if own["start"] is None else _offsets(own["start"], own["end"])
    if not (at or own["text"]):
        raise ValueError(entity)
    return Written(_label(own["label"]), str(own["text"] or ""), at)


def _label(label: object) -> str:
    [only] = label if isinstance(label, list) else [label]
    if isinstance(only, list | dict) or not cell_text(only):
        raise ValueError(label)
    return cell_text(only)


def _by_label(found: dict[str, Any]) -> Iterator[Written]:
    """CLUENER's, whose ends are inclusive, or for each label only its texts."""
    for label, mentions in found.items():
        for text in [mentions] if isinstance(mentions, str) else mentions or ():
            if not isinstance(text, str):
                raise TypeError(text)
            if isinstance(mentions, dict):
                yield from (Written(label, text, _offsets(start, end + 1)) for start, end in mentions[text])
            elif text.strip():
                yield Written(label, text.strip())


def _of_tags(tags: list[str]) -> Iterator[Written]:
    """BIO, BIOES or BMES, with a tag for each character."""
    starts = [
        index
        for index, (before, tag) in enumerate(pairwise(["O", *tags]))
        if tag[0] in "OBS" or before[0] in "OES" or before[2:] != tag[2:]
    ]
    for start, end in pairwise([*starts, len(tags)]):
        if tags[start] != "O":
            yield Written(tags[start][2:], at=(start, end))


def _by_words(label: str, words: str) -> Written:
    numbered = _NUMBERED.fullmatch(words)
    return Written(label, numbered[1], nth=int(numbered[2])) if numbered else Written(label, words)


def _of_lines(text: str, is_label: Callable[[str], object]) -> list[Written]:
    """A line for each label, as in 地点：北京、上海. Nothing if the text has any other line."""
    lines = [_LABELLED_LINE.fullmatch(line.strip()) for line in text.split("\n") if line.strip()]
    if not all(line and is_label(line[1]) and not _BRACKETED.search(line[2]) for line in lines):
        return []
    listed = ((line[1], each.strip()) for line in lines if line for each in _LIST_MARK.split(line[2].rstrip("。")))
    return [_by_words(label, words) for label, words in listed if words and words.lower() not in WORDS_FOR_NONE]


def _of_words(text: str, is_label: Callable[[str], object]) -> list[Written]:
    """Each entity's words, with its label in brackets after them."""
    found, start = [], 0
    for bracket in _BRACKETED.finditer(text):
        if is_label(bracket[1]):
            found.append(_by_words(bracket[1], text[start : bracket.start()].lstrip(_BETWEEN).strip()))
            start = bracket.end()
    if not found or text[start:].strip(_BETWEEN + ".。") or not all(each.text for each in found):
        raise ValueError(text)
    return found
