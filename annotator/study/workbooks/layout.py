"""What the writing and the reading of a workbook agree on."""

from contextlib import suppress

from annotator.core import options
from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES, Language
from annotator.core.records import Item
from annotator.core.spec import Label
from annotator.core.text import fold
from annotator.i18n.texts import Texts
from annotator.kinds import Kind

# The first cell of the hidden sheet. Beside it are the study's id, the owner, their token and the file's own id.
SIGNATURE = "annotate workbook 1"
# A header ends in one of these, whatever its language. `packed` holds each answer as it was when the file was written.
ITEM, ANSWER, COMMENT, PACKED = "item", "answer", "comment", "packed"


def texts(language: Language) -> Texts:
    return Texts(language, "workbook")


def in_any_language(name: str) -> set[str]:
    """Also without the brackets, which someone who types it may leave out."""
    forms = {fold(texts(language)(name)) for language in LANGUAGES}
    return forms | {each.strip("()") for each in forms}


def choices(kind: Kind, item: Item, language: Language) -> dict[str, str]:
    """By each possible answer, how a cell names it: a label's name, or an option's letter."""
    if item.options:
        return {str(index): options.letter(index) or str(index + 1) for index in range(len(item.options))}
    return {label.value: _name(kind, label, language) for label in kind.answer.choices(())}


def _name(kind: Kind, label: Label, language: Language) -> str:
    """Its value, if its name would be read as another label or as several."""
    with suppress(UserError):
        if kind.answer.cell(kind.answer.parse(label.shown(language), ())) == label.value:
            return label.shown(language)
    return label.value
