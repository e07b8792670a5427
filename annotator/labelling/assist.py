"""Help with making an answer: finding a label, finding words in a passage, and how typed text is read."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from annotator.chinese.search_keys import ONE_KEY, plain_sound
from annotator.chinese.visible import Visible
from annotator.core.records import Analysis, Item, field_text
from annotator.core.spec import Label
from annotator.core.text import fold
from annotator.kinds import Kind
from annotator.kinds.inputs import Entity, Reading, offered

Place = tuple[int, int]
# An input method may send ｂｊ for bj, and a passage may have ３ for 3. Unlike NFKC, this keeps every offset.
_NARROW = {ord("\u3000"): ord(" ")} | {wide: wide - ord("！") + ord("!") for wide in range(ord("！"), ord("～") + 1)}
_visible = lru_cache(2)(Visible)  # a passage, as it is and narrowed


def _rank(query: str, keys: Sequence[str]) -> int | None:
    """A label's own code, then whole matches, then beginnings, then the rest."""
    anywhere = len(query) > 2 or not query.isascii()  # two letters occur inside too many words
    if query in keys:
        return 0 if keys[0] == query else 1
    if any(key.startswith(query) for key in keys):
        return 2
    return 3 if anywhere and any(query in key for key in keys) else None


class Assist:
    """For one item."""

    def __init__(self, kind: Kind, item: Item) -> None:
        self._answer, self._item = kind.answer, item

    @cached_property
    def _keys(self) -> list[list[str]]:
        return self._item.option_keys or [label.keys for label in offered(self._answer.input(self._item.options))]

    @property
    def needs_search(self) -> bool:
        """Whether there are too many options for a digit each."""
        return len(self._keys) > ONE_KEY

    def code(self, option: int) -> str:
        """Two letters at most, which put the option among the first nine."""
        return self._keys[option][0]

    def options(self, query: str) -> list[int]:
        """The indexes of the options that fit, best first and otherwise in their own order."""
        query = fold(query).replace(" ", "")
        if not query:
            return list(range(len(self._keys)))
        ranked = ((_rank(query, own), index) for index, own in enumerate(self._keys))
        return [index for _, index in sorted((rank, index) for rank, index in ranked if rank is not None)]

    def word_starts(self, field: str) -> list[int]:
        edges = set(_visible(field_text(self._item.fields[field])).edges)
        return [start for start in self._item.analyses.get(field, Analysis()).words if start in edges]

    def literal(self, field: str, query: str) -> list[Place]:
        return _visible(field_text(self._item.fields[field])).find(query, any_case=True)

    def references(self, field: str, gold: Sequence[Label], marked: Place | None) -> list[Place]:
        """Where each gold is in the passage. Of several places, the nearest to what was marked."""
        near, found = marked[0] if marked else 0, filter(None, (self.literal(field, each.value) for each in gold))
        return [min(own, key=lambda each: abs(each[0] - near)) for own in found]

    def places(self, field: str, query: str) -> list[Place]:
        """The text itself, then runs of characters that it spells in full, then those that it gives the initials of.

        Among sounds a digit stands for itself, so that d3yy finds 第3医院.
        """
        text = field_text(self._item.fields[field]).translate(_NARROW)
        visible = _visible(text)
        literal = self.literal(field, query) or visible.find(query.translate(_NARROW), any_case=True)
        letters = query.translate(_NARROW).lower().replace(" ", "").replace("'", "")
        if not (letters.isascii() and letters.isalnum()) or letters.isdecimal():
            return literal
        readings = self._item.analyses.get(field, Analysis()).readings
        offsets = (at for at in visible.offsets if at < len(readings))
        sounds = [text[at] if text[at].isdecimal() else plain_sound(readings[at]) for at in offsets]
        in_full, by_initials = [], []
        for start in (index for index, sound in enumerate(sounds) if sound[:1] == letters[0]):
            spelled, end = "", start
            while len(spelled) < len(letters) and end < len(sounds) and sounds[end]:
                spelled, end = spelled + sounds[end], end + 1
            if spelled.startswith(letters):
                in_full.append(visible.span(start, end))
            elif "".join(sound[:1] for sound in sounds[start : start + len(letters)]) == letters:
                by_initials.append(visible.span(start, start + len(letters)))
        return literal + in_full + by_initials

    def entity_places(self, field: str, query: str, marked: Sequence[Entity], *, by_word: bool) -> list[Place]:
        """One sound stands for the word that it starts. Whole words come first, and what is marked already last."""
        edges = sorted({0, *self.word_starts(field), len(field_text(self._item.fields[field]))})
        word_ends, places = dict(pairwise(edges)), self.places(field, query.rstrip())
        if by_word and query.translate(_NARROW).isascii() and not query.isdecimal():
            places = [(start, word_ends.get(start, end) if end == start + 1 else end) for start, end in places]

        def rank(place: Place) -> tuple[bool, bool, bool]:
            is_marked = any(each.start < place[1] and place[0] < each.end for each in marked)
            return is_marked, place[0] not in word_ends, place[1] not in word_ends.values()

        return sorted(dict.fromkeys(places), key=rank)

    def splits_word(self, field: str, offset: int) -> bool:
        """Whether the offset is inside a number or a Latin word."""
        pair = field_text(self._item.fields[field])[offset - 1 : offset + 1].translate(_NARROW)
        return len(pair) == 2 and pair.isascii() and pair.isalnum()

    def readings(self, typed: str, *, finished: bool) -> list[Reading]:
        return self._answer.readings(typed, finished=finished) if typed.strip() else []
