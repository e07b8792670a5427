"""The sorts of input that take answers. A front end has one for each sort, whatever the kind."""

from msgspec import Struct

from annotator.core.spec import Label
from annotator.core.text import json_text


class Asking(Struct, frozen=True, kw_only=True):
    """`question` names the text in the catalogues that is asked where the task has no question of its own."""

    question: str = ""


class PickOne(Asking, frozen=True, tag="pick_one"):
    """Its entry is the value of one of the options. `lettered` ones are A, B, C, and can be picked so too."""

    options: list[Label]
    lettered: bool = False
    digits: list[str] = []  # if they are not the options' positions

    def digit(self, index: int) -> str:
        return self.digits[index] if self.digits else str((index + 1) % 10)


class PickMany(Asking, frozen=True, tag="pick_many"):
    """Its entry is the values of any of the options, in their order."""

    options: list[Label]


class MarkText(Asking, frozen=True, tag="mark_text"):
    """Its entry is a `Stretch` of this field."""

    field: str


class MarkMany(Asking, frozen=True, tag="mark_many"):
    """Its entry is any number of `Entity` in this field, in order, each with the value of one of the options."""

    field: str
    options: list[Label]


class TypeText(Asking, frozen=True, tag="type_text"):
    """Its entry is the text. A `short` one shows how it is read as it is typed. `examples` are of the form wanted.

    `points` say what some of the possible answers mean.
    """

    short: bool = False
    examples: str = ""
    tone_chart: bool = False
    points: list[Label] = []


class Stretch(Struct, frozen=True, omit_defaults=True):
    """Text from a passage, with its offsets in code points. Text that was typed or imported has none."""

    text: str
    at: tuple[int, int] | None = None


class Entity(Struct, frozen=True, order=True):
    """A labelled stretch, in code points and without its end. Its text is empty where the passage is unknown."""

    start: int
    end: int
    label: str
    text: str = ""


class Reading(Struct, frozen=True):
    """How a part of what has been typed is read. `fault` names a text in the catalogues."""

    text: str
    fault: str = ""
    unfinished: bool = False


class Difference(Struct, frozen=True):
    """How a part of an answer departs from the gold. `sort` names a text in the catalogues."""

    sort: str
    gold: Label | None = None
    given: Label | None = None


Input = PickOne | PickMany | MarkText | MarkMany | TypeText
Parts = tuple[str | Entity, ...]
# What an input holds before the answer type has read it.
Entry = str | Stretch | Parts


def text_of(entry: Entry | None) -> str:
    if isinstance(entry, tuple):
        return json_text(entry)
    return entry.text if isinstance(entry, Stretch) else entry or ""


def offered(own: Input) -> list[Label]:
    return own.options if isinstance(own, PickOne | PickMany | MarkMany) else []
