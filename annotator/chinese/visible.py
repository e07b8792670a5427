"""Finding words in a passage as a reader sees it: invisible characters are skipped, and no character is split."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cache, cached_property
from itertools import accumulate

from annotator.chinese.breaks import graphemes
from annotator.core.text import fold

Span = tuple[int, int]


@cache
def _is_visible(character: str) -> bool:
    is_selector = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    return character.isspace() or (bool(fold(character)) and not is_selector)


class Visible:
    """All its spans are in code points of the passage as it is stored."""

    def __init__(self, passage: str) -> None:
        self._passage = passage
        self.offsets = [offset for offset, character in enumerate(passage) if _is_visible(character)]
        self._text = "".join(passage[offset] for offset in self.offsets)

    @cached_property
    def edges(self) -> list[int]:
        """Between what a reader takes for one character, such as a letter with its accent."""
        return [0, *accumulate(map(len, graphemes(self._passage)))]

    def span(self, start: int, end: int) -> Span:
        """The whole characters that hold `offsets[start:end]`."""
        first, last = self.offsets[start], self.offsets[end - 1]
        return self.edges[bisect_right(self.edges, first) - 1], self.edges[bisect_left(self.edges, last + 1)]

    def find(self, words: str, *, any_case: bool = False) -> list[Span]:
        """Where `Cafe` stands by itself, it does not also mean the start of a `Café` whose accent is a code point."""
        if not (words := "".join(filter(_is_visible, words))):
            return []
        spellings = dict.fromkeys([words, unicodedata.normalize("NFC", words), unicodedata.normalize("NFD", words)])
        pattern = re.compile("|".join(map(re.escape, spellings)), re.IGNORECASE if any_case else 0)
        found = {self.span(*each.span()): each.span() for each in pattern.finditer(self._text)}
        whole = [span for span, own in found.items() if tuple(bisect_left(self.offsets, at) for at in span) == own]
        return whole or list(found)
