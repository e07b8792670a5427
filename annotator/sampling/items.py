"""One source row to one item. Only what the task names is taken from the row."""

import re
from hashlib import blake2b
from typing import Any

import msgspec

from annotator.chinese import traits
from annotator.core.errors import UserError
from annotator.core.records import Blank, Dropped, Gold, Item, MarkedWords, Row, field_text
from annotator.core.spec import Data, Field, Task
from annotator.core.text import cell_text, json_list, label_form, letters_in, listed
from annotator.kinds import kind_of
from annotator.readers.label_columns import marked_columns

MAX_ITEM_CHARACTERS = 50_000
MAX_OPTIONS = 500
_encode = msgspec.json.Encoder().encode
_ABSENT: Any = object()
_TRAITS = {"code-switched": traits.is_code_switched, "particles": traits.has_particles}


class Unusable(Exception):
    """The row is left out of the draw, and counted under this reason."""

    def __init__(self, reason: Dropped) -> None:
        self.reason = reason


def content_key(item: Item) -> int:
    """An 88-bit hash of exactly what an item shows. Item ids come from it, so what is hashed must never change."""
    highlights = [(each.field, each.start, each.end, _hashed_role(each)) for each in item.highlights]
    shown = _encode((list(item.fields.values()), item.options, highlights))
    return int.from_bytes(blake2b(shown, digest_size=11).digest())


def _hashed_role(highlight: Blank | MarkedWords) -> str:
    if isinstance(highlight, MarkedWords):
        return str(highlight.number)
    return "blank" if highlight.current else "other-blank"


def likeness(item: Item) -> int:
    """The same, within one run, for items that differ only in case, spacing or punctuation."""
    texts = (letters_in(text).casefold() or text for text in map(field_text, item.fields.values()))
    return hash((*texts, *item.options, *item.highlights))


class RowReader:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.kind = kind_of(task)
        self._verbatim = self.kind.answer.verbatim_fields()

    def item(self, row: Row) -> Item:
        """The item that a row shows, as yet without an id."""
        fields: dict[str, str | list[str]] = {}
        highlights: list[Blank | MarkedWords] = []
        for field in self.task.fields:
            raw = _value(row, field.name, None if field.optional else _ABSENT)
            value = _shown(raw, field.name, trim=not field.marks and field.name not in self._verbatim)
            if not (value.strip() if isinstance(value, str) else value) and not field.optional:
                raise Unusable("no_text")
            fields[field.name] = value
            if field.blank or field.marks:
                highlights += _highlights(field, field_text(value), row)
        options, subjects = self._options(row) if self.task.data.options else [], self.task.data.subjects
        return Item(
            "", fields, options, highlights, subject=subjects[row.values["subject"]]["name"] if subjects else ""
        )

    def _options(self, row: Row) -> list[str]:
        first, *others = self.task.data.options
        cells = [_value(row, first), *(_value(row, name, None) for name in others)]
        options = _shown(cells if others else json_list(cells[0]), "options", trim=True)
        while options and not options[-1]:
            options = options[:-1]
        if not isinstance(options, list) or not 2 <= len(options) <= MAX_OPTIONS:
            raise UserError(f"an item needs 2 to {MAX_OPTIONS} options.", f"Fix '{first}' in this row.")
        if not all(options):
            raise Unusable("empty_option")
        return options

    def gold(self, row: Row, item: Item, *, required: bool) -> Gold:
        if not self.task.data.gold or row.values.get("needs_review") is True:  # as our dataset marks a doubtful answer
            return ()
        return self.kind.answer.gold_for(raw_gold(row, self.task.data, required=required), item)

    def stratum(self, row: Row) -> str:
        """Empty if the task has no strata."""
        if not self.task.data.stratify:
            return ""
        if not (found := label_form(_value(row, self.task.data.stratify, None))):
            raise Unusable("no_stratum")
        return found

    def passage(self, row: Row) -> str:
        """What the row shares with related rows; empty if the task has no such thing."""
        return cell_text(_value(row, self.task.data.passage)) if self.task.data.passage else ""

    def source_id(self, row: Row) -> str | int | None:
        for name in self.task.data.id:
            value = _value(row, name, None)
            if value is not None:
                return value if type(value) is int else cell_text(value)
        return None

    def tags(self, row: Row, item: Item) -> dict[str, str]:
        tags = {name: cell_text(_value(row, name, None)) for name in self.task.data.tags}
        text = "\n".join(_without_blanks(field, field_text(item.fields[field.name])) for field in self.task.fields)
        return tags | {trait: "yes" if _TRAITS[trait](text) else "no" for trait in self.task.traits}

    def filter(self, item: Item) -> None:
        """Raise Unusable under the name of the first filter that the item fails."""
        rules = self.task.filters
        field = next((each for each in self.task.fields if each.name == rules.field), self.task.fields[0])
        text = _without_blanks(field, field_text(item.fields[field.name]))
        if rules.min_length is not None and len(text) < rules.min_length:
            raise Unusable("too_short")
        if rules.max_length is not None and len(text) > rules.max_length:
            raise Unusable("too_long")
        if rules.variety and traits.variety_of(text) != rules.variety:
            raise Unusable("other_variety")
        if rules.code_switched is not None and traits.is_code_switched(text) != rules.code_switched:
            raise Unusable("not_code_switched" if rules.code_switched else "code_switched")


def raw_gold(row: Row, data: Data, *, required: bool) -> Any:
    default = _ABSENT if required and not data.gold_optional else None
    if data.gold_columns:
        return marked_columns({name: _value(row, name, default) for name in data.gold_columns})
    cell = _value(row, data.gold, default)
    if not (data.gold_after and cell_text(cell)):
        return cell
    if data.gold_after not in str(cell):
        raise UserError(f"the gold has no '{data.gold_after}'.", "Fix it, or check the marker.")
    return str(cell).rpartition(data.gold_after)[2].strip()


def _without_blanks(field: Field, text: str) -> str:
    return re.sub(field.blank, "_", text) if field.blank else text


def has_column(row: Row, name: str) -> bool:
    return _value(row, name, row) is not row


def _value(row: Row, name: str, default: Any = _ABSENT) -> Any:
    """A column's value. Dots reach into nested objects."""
    if name in row.values:
        return row.values[name]
    value: Any = row.values
    for key in name.split("."):
        value = value.get(key, _ABSENT) if isinstance(value, dict) else _ABSENT
    if value is _ABSENT and default is _ABSENT:
        raise UserError(
            f"the field '{name}' is missing.",
            f"The row has {listed(row.values)}. Fix it, or check that this is the task's file.",
        )
    return default if value is _ABSENT else value


def _shown(raw: Any, name: str, *, trim: bool) -> str | list[str]:
    if isinstance(raw, list):
        parts = [_text(each, name, trim=True) for each in raw]
        _check_length(sum(map(len, parts)), name)
        return parts
    return _text(raw, name, trim=trim)


def _text(raw: Any, name: str, *, trim: bool) -> str:
    if isinstance(raw, str):
        _check_length(len(raw), name)
        return raw.replace("\r\n", "\n").strip() if trim else raw
    if isinstance(raw, dict | list | bytes):
        raise UserError(f"'{name}' is not text.", "Name a column of text; a dot reaches inside an object.")
    return cell_text(raw)


def _check_length(length: int, name: str) -> None:
    if length > MAX_ITEM_CHARACTERS:
        raise UserError(
            f"'{name}' has {length:,} characters, over the limit of {MAX_ITEM_CHARACTERS:,}.",
            "Shorten or delete it.",
        )


def _highlights(field: Field, text: str, row: Row) -> list[Blank | MarkedWords]:
    found: list[Blank | MarkedWords] = []
    if field.blank:
        current = _value(row, field.current_blank) if field.current_blank else None
        blanks = [
            Blank(field.name, *each.span(), current in (None, each[0])) for each in re.finditer(field.blank, text)
        ]
        if not any(each.current for each in blanks):
            raise Unusable("no_blank")
        found += blanks
    for number, mark in enumerate(field.marks):
        start, marked = cell_text(_value(row, mark.start)), str(_value(row, mark.text))
        if not (start.isdecimal() and len(start) < 9 and marked and text.startswith(marked, int(start))):
            raise Unusable("misplaced_marks")
        found.append(MarkedWords(field.name, int(start), int(start) + len(marked), number))
    return found
