"""Finding each item among a file's records by its text."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from annotator.chinese.script import one_script, skeleton
from annotator.comparison.predictions import Prediction
from annotator.core.records import Item, field_text

_USUAL = 0.8


def pieces_of(item: Item) -> list[str]:
    """Prompts may mark or fill a highlight, so the text on each side of one is looked for separately."""
    pieces: list[str] = []
    for name, value in item.fields.items():
        text = field_text(value)
        own = sorted((each for each in item.highlights if each.field == name), key=lambda each: each.start)
        edges = [0, *(edge for each in own for edge in (each.start, each.end)), len(text)]
        between = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        pieces += [line for piece in (between if isinstance(value, str) else value) for line in piece.split("\n")]
    return [piece for piece in pieces if piece.strip()]


_letters = lru_cache(4)(skeleton)


def holds(record: Prediction, item: Item) -> bool:
    content = _letters(record.content)
    return all(skeleton(piece) in content for piece in pieces_of(item))


class _Match(NamedTuple):
    """The better match is the smaller. `tail` counts the letters after the item: many, after a worked example."""

    lacks_options: bool
    options_reordered: bool  # an exam may ask one question twice, so that a letter means another option
    differs_in_signs: bool
    tail: int
    length: int
    record: int
    before: str
    after: str


class _Records:
    def __init__(self, records: Sequence[Prediction]) -> None:
        self._records = records
        self._contents = [skeleton(each.content) for each in records]
        self._joined = "\n".join(self._contents)
        self._starts = list(accumulate((len(each) + 1 for each in self._contents), initial=0))

    @cached_property
    def _with_signs(self) -> list[str]:
        return [_unspaced(each.content) for each in self._records]

    def _holding(self, piece: str) -> Iterator[int]:
        position = self._joined.find(piece)
        while position >= 0:
            yield (number := bisect_right(self._starts, position) - 1)
            position = self._joined.find(piece, self._starts[number + 1])

    def matches(self, item: Item) -> list[_Match]:
        written = pieces_of(item)
        pieces = list(filter(None, map(skeleton, written)))
        options, signed = list(map(skeleton, item.options)), list(map(_unspaced, [*written, *item.options]))
        found = []
        for number in self._holding(max([*pieces, ""], key=len)) if self._records else ():
            content = self._contents[number]
            if all(piece in content for piece in pieces):
                starts = [content.rfind(piece) for piece in pieces] or [0]
                end = max((start + len(piece) for start, piece in zip(starts, pieces, strict=False)), default=0)
                found.append(
                    _Match(
                        lacks_options=not all(option in content for option in options),
                        options_reordered=not _in_order(options, content, min(starts)),
                        differs_in_signs=not all(piece in self._with_signs[number] for piece in signed),
                        tail=len(content) - end,
                        length=len(content),
                        record=number,
                        before=content[max(min(starts) - 1, 0) : min(starts)],
                        after=content[end : end + 1],
                    )
                )
        return sorted(found)


def _in_order(pieces: list[str], content: str, start: int) -> bool:
    for piece in pieces:
        if (start := content.find(piece, start)) < 0:
            return False
        start += len(piece)
    return True


def _unspaced(text: str) -> str:
    return "".join(one_script(text).split())


def join_by_text(records: Sequence[Prediction], items: Mapping[int, Item]) -> dict[int, Prediction]:
    """An item that is only inside another's text, or only among the worked examples, is not found.

    That is told from what is usual in the file: the letters on each side of an item, and its options being there.
    """
    searched = _Records(records)
    found = {number: matches for number, item in items.items() if (matches := searched.matches(item))}
    for aspect in ("lacks_options", "before", "after"):
        seen = Counter(getattr(matches[0], aspect) for matches in found.values())
        for usual, count in seen.most_common(1):
            if count >= max(_USUAL * len(found), 3) and usual is not True:
                kept = {n: [each for each in own if getattr(each, aspect) == usual] for n, own in found.items()}
                found = {number: own for number, own in kept.items() if own}
    claims: dict[int, tuple[_Match, int]] = {}
    for number, matches in found.items():
        claim = matches[0], number
        claims[matches[0].record] = min(claim, claims.get(matches[0].record, claim), key=lambda each: each[0][:4])
    longest_tail = max((own[0].tail for own in found.values() if len(own) <= max(len(records) // 2, 2)), default=None)
    return {
        number: records[match.record]
        for match, number in claims.values()
        if longest_tail is None or match.tail <= longest_tail
    }
