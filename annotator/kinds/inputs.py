"""The sorts of input that take answers. A front end has one for each sort, whatever the kind."""

from msgspec import Struct

from annotator.core.spec import Label


class PickOne(Struct, frozen=True, tag="pick_one"):
    """Its entry is the value of one of the options."""

    options: list[Label]


class MarkText(Struct, frozen=True, tag="mark_text"):
    """Its entry is a `Stretch` of this field."""

    field: str


class TypeText(Struct, frozen=True, tag="type_text"):
    """Its entry is the text. A `short` one shows how it is read as it is typed. `examples` are of the form wanted."""

    short: bool = False
    examples: str = ""
    tone_chart: bool = False


class Stretch(Struct, frozen=True, omit_defaults=True):
    """Text from a passage, with its offsets in code points. Text that was typed or imported has none."""

    text: str
    at: tuple[int, int] | None = None


class Reading(Struct, frozen=True):
    """How a part of what has been typed is read. `fault` names a text in the catalogues."""

    text: str
    fault: str = ""
    unfinished: bool = False


Input = PickOne | MarkText | TypeText
# What an input holds before the answer type has read it.
Entry = str | Stretch


def text_of(entry: Entry | None) -> str:
    return entry.text if isinstance(entry, Stretch) else entry or ""
