"""Making sure that the text beside one of our item ids is that item's."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec import structs

from annotator.chinese.script import skeleton
from annotator.comparison.by_text import pieces_of
from annotator.comparison.predictions import Prediction
from annotator.core.errors import UserError
from annotator.core.records import DrawnItem, Item, field_text
from annotator.core.spec import Task
from annotator.core.text import counted, fold, shortened

_USUAL_HEADERS = (
    "text", "prompt", "question", "sentence", "input", "content", "fields", "messages", "body",
    "文本", "问题", "問題", "题目", "題目",
)  # fmt: skip
_START = 60  # a prompt may cut a long passage short
_SHORTEST = 4  # fewer letters turn up in any text
_MOST_TRACED = 20


class _Text(NamedTuple):
    """One field of an item, in letters only."""

    whole: str
    pieces: list[str]

    def is_in(self, cell: str) -> bool:
        return any(self.pieces) and all(piece in cell for piece in self.pieces)

    def fits(self, cell: str) -> bool:
        """The cell may be a prompt around it, or a part of it."""
        return not any(self.pieces) or self.is_in(cell) or cell in self.whole


class _Row(NamedTuple):
    record: Prediction
    cell: str
    fields: dict[str, _Text]

    def fits_any(self, names: Collection[str]) -> bool:
        return any(self.fields[name].fits(self.cell) for name in names if self.fields[name].whole)


def check_texts(task: Task, joined: Mapping[int, Prediction], drawn: Mapping[int, DrawnItem]) -> None:
    headers = dict.fromkeys(header for record in joined.values() for header in record.texts)
    fields = {number: _fields(drawn[number].item) for number in joined} if headers else {}
    for header in headers:
        cells = {number: skeleton(record.texts.get(header, "")) for number, record in joined.items()}
        rows = [_Row(joined[number], cell, fields[number]) for number, cell in cells.items() if cell]
        if misfits := _misfits(task, header, rows):
            first = misfits[0].record
            raise UserError(
                f"{first.place}: its {header} '{shortened(first.texts[header])}' is not the text of {first.key}. "
                f"Id and text disagree in {len(misfits):,} of {counted(len(rows), 'row')}.",
                "The file may be for other items, or a column was sorted alone. "
                f"If the ids are right, delete the column '{header}'.",
            )


def _fields(item: Item) -> dict[str, _Text]:
    found = {}
    for name, value in item.fields.items():
        pieces = pieces_of(structs.replace(item, fields={name: value}))
        found[name] = _Text(skeleton(field_text(value)), [skeleton(piece)[:_START] for piece in pieces])
    return found


def _misfits(task: Task, header: str, rows: list[_Row]) -> list[_Row]:
    """A column is known to hold the items' text by its header, or because it has that text in other rows."""
    shown = [field.name for field in task.fields if not field.output]
    outputs = [field.name for field in task.fields if field.output]
    if named := [name for name in shown if fold(name) == fold(header)]:
        return [row for row in rows if row.fields[named[0]].whole and not row.fits_any(named)]
    # Under such a header there may also be a template's name, a prompt's id, or a translation into English.
    is_text = fold(header) in _USUAL_HEADERS and 2 * len({row.cell for row in rows}) > len(rows)
    if is_text and (strangers := [row for row in rows if not (row.cell.isascii() or row.fits_any(row.fields))]):
        return strangers
    # Outputs change places, so any of them will do.
    for names in [*([name] for name in shown), outputs]:
        misfits = [row for row in rows if not row.fits_any(names)]
        texts = [text for row in rows for name in names if len((text := row.fields[name]).whole) >= _SHORTEST]
        traced = misfits[:_MOST_TRACED]
        if 2 * sum(any(text.is_in(row.cell) for text in texts) for row in traced) > len(traced):
            return misfits
    return []
