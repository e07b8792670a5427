"""An item as running text, with its blanks and marked words in place."""

from itertools import pairwise
from typing import Literal, NamedTuple

from annotator.core.records import Blank, Item, field_text
from annotator.core.text import shortened

# For a field's first and second marks.
BRACKETS = ("【】", "〖〗")
BLANK, OTHER_BLANK = "（＿？＿）", "（＿＿）"


class Segment(NamedTuple):
    text: str
    role: Literal["", "blank", "other-blank", "mark-0", "mark-1"] = ""


def segments(item: Item, field: str) -> list[Segment]:
    """Marked words come with their brackets, which tell marks apart where they nest."""
    text = field_text(item.fields[field])
    own = [each for each in item.highlights if each.field == field]
    if not own:
        return [Segment(text)]
    marks, found = [each for each in item.marks if each.field == field], []
    for start, end in pairwise(sorted({0, len(text), *(edge for each in own for edge in (each.start, each.end))})):
        blank = next((each for each in own if isinstance(each, Blank) and each.start <= start < each.end), None)
        inside = sorted((each for each in marks if each.start <= start < each.end), key=lambda m: (m.start, -m.end))
        if blank and blank.start == start:
            found.append(Segment(BLANK, "blank") if blank.current else Segment(OTHER_BLANK, "other-blank"))
        elif not blank:
            opening = "".join(BRACKETS[each.number % 2][0] for each in inside if each.start == start)
            closing = "".join(BRACKETS[each.number % 2][1] for each in reversed(inside) if each.end == end)
            bracketed = opening + text[start:end] + closing
            found.append(Segment(bracketed, ("mark-1" if inside[-1].number % 2 else "mark-0") if inside else ""))
    return found


def marked_text(item: Item, field: str) -> str:
    return "".join(each.text for each in segments(item, field))


def excerpt(item: Item) -> str:
    """What tells this item from others in a list."""
    texts = [marked_text(item, field).replace(OTHER_BLANK, "＿") for field in item.fields]
    if len(texts) == 1 and min((each.start for each in item.asked), default=0) > 12:
        first = min(texts[0].find(sign) for sign in ("【", "〖", BLANK) if sign in texts[0])
        return "…" + shortened(texts[0][max(first - 10, 0) :], 120)
    return shortened(" / ".join(texts[::-1] if len(texts[0]) > 60 else texts), 120)
