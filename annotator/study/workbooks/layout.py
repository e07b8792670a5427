"""What the writing and the reading of a workbook agree on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from annotator.chinese.script import loose_form
from annotator.core import options
from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES, Language
from annotator.core.records import Item
from annotator.core.spec import Label, Task
from annotator.core.text import digest, fold, label_form
from annotator.i18n.texts import Texts
from annotator.kinds import Kind
from annotator.readers.workbooks import Grid
from annotator.store.study_file import encode

# These start rows of the hidden sheet. After the first come the study's id, the owner, their token and the file's id.
SIGNATURE = "annotate workbook 1"
# After this come a task's name, `guidelines_mark`, and a formula for how many rows its answer column has slid down.
TASK = "annotate task"
# A header ends in one of these, whatever its language. `packed` holds each answer as it was when the file was written.
ITEM, ANSWER, COMMENT, PACKED = "item", "answer", "comment", "packed"
NUMBER = "#"
# How a cell and an option are compared. Only one of them is made Simplified, as 髮 does not name the option 發.
_OVERLOOKING: list[tuple[Callable[[object], str], Callable[[object], str]]] = [
    (str, str),
    (label_form, label_form),
    (loose_form, label_form),
    (label_form, loose_form),
]


def texts(language: Language) -> Texts:
    return Texts(language, "workbook")


def in_any_language(name: str) -> set[str]:
    """Also without the brackets, which someone who types it may leave out."""
    forms = {fold(texts(language)(name)) for language in LANGUAGES}
    return forms | {each.strip("()") for each in forms}


def cell_name(sheet: str, row: int, column: int) -> str:
    """The row and the column count from 0."""
    first = options.letter(column // 26 - 1) if column >= 26 else ""
    return f"{sheet}!{first}{options.letter(column % 26)}{row + 1}"


def hidden_rows(grids: dict[str, Grid], start: str, width: int) -> list[list[Any]]:
    """The `width` cells after `start`. The hidden sheet is known by its first cell, as it may have been renamed."""
    rows = (row for grid in grids.values() if grid and grid[0][:1] == [SIGNATURE] for row in grid)
    return [row[1 : width + 1] for row in rows if row[0] == start and len(row) > width]


def guidelines_mark(task: Task) -> str:
    return digest(encode(task.guidelines)).hex()


def choices(kind: Kind, item: Item, language: Language) -> dict[str, str]:
    """By each possible answer, how a cell names it: a label's name, or an option's letter."""
    if item.options:
        return {str(index): options.letter(index) or str(index + 1) for index in range(len(item.options))}
    return {label.value: _name(kind, label, language) for label in kind.answer.choices(())}


def option_named(cell: object, own: Sequence[str]) -> int | None:
    """Exactly, or else without a full stop, or else in the other script. None if that fits several options."""
    ways: list[options.Way] = ["letter", "text", "position"] if len(own) > 26 else ["letter", "text"]
    for of_cell, of_option in _OVERLOOKING:
        names = list(map(of_option, own))
        for way in ways:
            if (index := options.index_of(of_cell(cell), names, way)) is not None:
                alike = {option for option, name in zip(own, names, strict=True) if name == names[index]}
                return None if way == "text" and len(alike) > 1 else index
    return None


def _name(kind: Kind, label: Label, language: Language) -> str:
    """Its value, if its name would be read as another label or as several."""
    with suppress(UserError):
        if kind.answer.cell(kind.answer.parse(label.shown(language), ())) == label.value:
            return label.shown(language)
    return label.value
