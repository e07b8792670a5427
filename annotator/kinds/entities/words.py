"""Where in a passage an entity is, when it was given by its words alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotator.chinese.script import simplified
from annotator.chinese.visible import Span, Visible
from annotator.core.errors import UserError
from annotator.core.text import counted, shortened
from annotator.kinds.entities.forms import Written

_JOINER = re.compile(r"^(?:以及|[还還]有|同埋?|[和与與及跟]|and )\s*(?=.)")
_ONE_WORD = re.compile(r"[A-Za-z]{2}|[0-9]{2}")
_visible = lru_cache(2)(Visible)  # a passage, in each script


class Meant(NamedTuple):
    """Where it is not clear, `spans` has every place that may be meant."""

    entity: Written
    spans: list[Span]
    is_clear: bool


def places_of(text: str, passage: str) -> list[Span]:
    """As it is written, or else in the other script."""
    places = _visible(passage).find(text)
    if not places and len(folded := simplified(passage)) == len(passage):
        return _visible(folded).find(simplified(text))
    return places


def without_joiner(entity: Written, passage: str) -> Written:
    """As in 张三（人名）和李四（人名）."""
    rest = _JOINER.sub("", entity.text)
    is_joined = rest != entity.text and not places_of(entity.text, passage) and places_of(rest, passage)
    return entity._replace(text=rest) if is_joined else entity


def meant(written: Sequence[Written], passage: str, by_offsets: set[Span]) -> Iterator[Meant]:
    """Numbered words are placed first, and then the longer before the shorter, which keep clear of them."""
    taken = set(by_offsets)
    for each in (each for each in written if each.nth):
        numbered = places_of(each.text, passage)[each.nth - 1 : each.nth]
        spans = places_of(f"{each.text}#{each.nth}", passage) or numbered
        taken.update(spans)
        yield Meant(each, spans, is_clear=True)
    times = Counter(each for each in written if not each.nth)
    labels = Counter(each.text for each in times)
    for length in sorted({len(each.text) for each in times}, reverse=True):
        alike = [_unnumbered(each, passage, taken, times[each]) for each in times if len(each.text) == length]
        for each, spans, is_clear in alike:
            taken.update(spans)
            yield Meant(each, spans, is_clear and (labels[each.text] == 1 or len(spans) == 1))


def _unnumbered(entity: Written, passage: str, taken: set[Span], times: int) -> Meant:
    """Words that were written once mean every place where they stand free; otherwise each writing means one place."""
    places = places_of(entity.text, passage)
    whole = [span for span in places if not any(_is_inside_a_word(edge, passage) for edge in span)] or places
    free = [(start, end) for start, end in whole if not any(a < end and start < b for a, b in taken)]
    if times == len(whole) or len(whole) == 1:
        return Meant(entity, whole, is_clear=True)
    return Meant(entity, free or whole, is_clear=bool(free) and times in (1, len(free)))


def _is_inside_a_word(offset: int, passage: str) -> bool:
    """As the end of US is in USB."""
    return offset > 0 and bool(_ONE_WORD.match(passage, offset - 1))


def not_found(entity: Written, passage: str) -> UserError:
    text = shortened(entity.text)
    if places := places_of(entity.text, passage):
        return UserError(
            f"'{text}' is in the text {counted(len(places), 'time')}, so it has no #{entity.nth}.", "Count from 1."
        )
    return UserError(f"'{text}' is not in the text.", "Copy its words exactly.")


def unclear(entity: Written, passage: str) -> UserError:
    text, places = shortened(entity.text, 12), places_of(entity.text, passage)
    return UserError(
        f"'{text}' is in the text {len(places)} times, and needs a number to say which is meant, as in {text}#1.",
        "Count its places from the start of the text.",
    )
