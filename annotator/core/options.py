"""The ways in which a file can name one of an item's own options. A whole file is read one way."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Literal, get_args

from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, shortened

Way = Literal["letter", "text", "index", "position"]
WAYS: tuple[Way, ...] = get_args(Way)
# A cell, with the options of its item.
Named = tuple[object, tuple[str, ...]]
_IN_WORDS = {"letter": "letter", "text": "text", "index": "index from 0", "position": "position from 1"}


def letter(index: int) -> str:
    """Empty past Z."""
    return ascii_lowercase[index : index + 1].upper()


def index_of(cell: object, options: Sequence[str], way: Way) -> int | None:
    if way == "text" and cell_text(cell) in options:
        return options.index(cell_text(cell))
    said = fold(cell)
    for index, option in enumerate(options):
        name = {"letter": letter(index), "text": option, "index": index, "position": index + 1}[way]
        if name != "" and fold(name) == said:
            return index
        # A letter may have marks around it, and its option's text after it.
        after = said.removeprefix("(").removeprefix(fold(name))
        is_marked = way == "letter" and after != said.removeprefix("(") and after[:1] in ").。、: "
        if is_marked and after.lstrip(").。、: ") in ("", fold(option)):
            return index
    return None


def one_way(places: Mapping[Named, str], asked: Way | None) -> Way:
    """`places` has each different cell that is not empty, with where it is first found."""
    readings = {way: [index_of(*named, way) for named in places] for way in ([asked] if asked else WAYS)}
    best = min(readings, key=lambda way: readings[way].count(None))
    for ((cell, _), place), index in zip(places.items(), readings[best], strict=True):
        if index is None:
            raise UserError(
                f"{place}: '{shortened(cell_text(cell))}' is not the {_IN_WORDS[best]} of one of this item's options.",
                "Give every option in one way: by letter, text, index from 0 or position from 1. "
                "--options-as names the way.",
            )
    for way, indexes in readings.items():
        for ((cell, options), place), own, other in zip(places.items(), readings[best], indexes, strict=True):
            if None not in indexes and own is not None and other is not None and options[own] != options[other]:
                raise UserError(
                    f"{place}: '{shortened(cell_text(cell))}' is option {letter(own) or own + 1} by {_IN_WORDS[best]}, "
                    f"but {letter(other) or other + 1} by {_IN_WORDS[way]}, and every row fits both.",
                    f"Pass --options-as {best} or --options-as {way}.",
                )
    return best


def in_words(way: Way) -> str:
    return f"Options are given by {_IN_WORDS[way]}."
