"""A field's text in the pieces that the page draws."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotator.chinese.breaks import graphemes
from annotator.core.item_text import Segment, segments
from annotator.core.records import Analysis, Item
from annotator.core.text import printable

# The stretches of each class.
Overlays = Mapping[str, Sequence[tuple[int, int]]]


class Piece(NamedTuple):
    """One that can be pointed at has its offset, in code points."""

    text: str
    classes: str = ""
    reading: str = ""
    at: int | None = None


class Pointing(NamedTuple):
    """For a field in which text is marked."""

    word_starts: Collection[int]
    overlays: Overlays


def pieces(item: Item, field: str, filled: Mapping[int, str], pointing: Pointing | None) -> Iterator[Piece]:
    """The item holds only the aids that are switched on."""
    analysis = item.analyses.get(field, Analysis())
    for segment in segments(item, field):
        if segment.role in ("blank", "other-blank"):
            yield Piece(f"（{filled[segment.start]}）" if segment.start in filled else segment.text, segment.role)
        elif pointing or analysis.words or analysis.readings:
            yield from filter(lambda each: each.text, _characters(segment, analysis, pointing))
        else:
            yield Piece(printable(segment.bracketed), segment.role)


def _characters(segment: Segment, analysis: Analysis, pointing: Pointing | None) -> Iterator[Piece]:
    at, before, shown_words = segment.start, "", set(analysis.words)
    yield Piece(segment.opening, segment.role)
    for glyph in graphemes(printable(segment.text)):
        classes: list[str] = [segment.role]
        if at in shown_words and glyph.isalnum() and before.isalnum():
            classes.append("divided")
        if pointing:
            if at in pointing.word_starts:
                classes.append("word")
            classes += [name for name, own in pointing.overlays.items() if any(a <= at < b for a, b in own)]
        reading = analysis.readings[at] if analysis.readings else ""
        yield Piece(glyph, " ".join(classes).strip(), reading, at if pointing else None)
        at, before = at + len(glyph), glyph
    yield Piece(segment.closing, segment.role)
