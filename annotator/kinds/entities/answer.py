"""Entities as an answer: placing them in their passage, and how they depart from a gold."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from annotator.chinese.script import simplified
from annotator.core.errors import UserError
from annotator.core.languages import Language, is_chinese
from annotator.core.records import Item, field_text
from annotator.core.text import cell_text, shortened
from annotator.kinds.answer_type import reply_texts
from annotator.kinds.entities import forms
from annotator.kinds.entities.forms import Written
from annotator.kinds.inputs import Entity, Entry, MarkMany
from annotator.kinds.sets import Sets

Found = tuple[Entity, ...]
# The offsets of words that a model made up, which are not in the passage.
_NOWHERE = -1
_JOINER = re.compile(r"^(?:以及|[还還]有|同埋?|[和与與及跟]|and )\s*(?=.)")


def place(entity: Entity) -> tuple[str, object]:
    """Two entities are the same if this is."""
    return entity.label, entity.text if entity.start == _NOWHERE else (entity.start, entity.end)


def _places_of(text: str, passage: str) -> list[tuple[int, int]]:
    """As it is written, or else in the other script."""
    if text not in passage and len(folded := simplified(passage)) == len(passage):
        text, passage = simplified(text), folded
    return [found.span() for found in re.finditer(re.escape(text), passage)]


def _without_joiner(entity: Written, passage: str) -> Written:
    """As in 张三（人名）和李四（人名）."""
    rest = _JOINER.sub("", entity.text)
    is_joined = entity.at is None and rest != entity.text and not _places_of(entity.text, passage)
    return entity._replace(text=rest) if is_joined and _places_of(rest, passage) else entity


class Entities(Sets[Entity]):
    shape = Found
    prompt = "prompt_entities"

    def input(self, options: Sequence[str]) -> MarkMany:
        return MarkMany(self.task.fields[0].name, self.task.labels, question="mark_entities")

    def searched_fields(self) -> list[str]:
        return [self.task.fields[0].name]

    def verbatim_fields(self) -> list[str]:
        return self.searched_fields()

    def _passage(self, item: Item) -> str:
        return field_text(item.fields[self.task.fields[0].name])

    # Reading

    def _written(self, cell: object) -> list[Written]:
        return [] if self.means_none(cell) else forms.read(forms.decoded(cell), self.labels.spelled)

    def spellings_in(self, cell: str) -> list[str]:
        with suppress(UserError):  # it is refused, with its place, when it is parsed
            return [
                each.label for each in forms.read(forms.decoded(cell), self.labels.spelled if self.task.labels else str)
            ]
        return []

    def parse(self, cell: object, options: Sequence[str]) -> Found:
        found = {}
        for each in self._written(cell):
            if each.at is None or not (0 <= each.at[0] < each.at[1] or each.at[0] == _NOWHERE):
                raise UserError(
                    f"'{shortened(each.text or each.label)}' has no usable offsets.", "Give its start and end."
                )
            start, end = each.at
            entity = Entity(start, end + (len(each.text) == end - start + 1), self.labels.value(each.label), each.text)
            found[place(entity)] = entity
        return tuple(sorted(found.values()))

    def parse_for(self, cell: object, item: Item) -> Found:
        return self._placed(cell, self._passage(item), is_a_models=False)

    def gold_for(self, raw: object, item: Item) -> tuple[Found, ...]:
        return () if self.is_no_gold(raw) else (self.parse_for(raw if cell_text(raw) else [], item),)

    def prediction_for(self, text: str, item: Item) -> Found:
        return self._placed(text, self._passage(item), is_a_models=True)

    def _placed(self, cell: object, passage: str, *, is_a_models: bool) -> Found:
        if forms.are_tags(tags := forms.decoded(cell)) and len(tags) != len(passage):
            raise UserError(f"there are {len(tags)} tags for {len(passage)} characters.", "Give each character a tag.")
        written = [_without_joiner(each, passage) for each in self._written(cell)]
        named = [span for each in written if each.at is None for span in _places_of(each.text, passage)]
        found = set()
        for each in written:
            label, is_made_up = self.labels.value(each.label), each.at is not None and each.at[0] == _NOWHERE
            spans = [self._at(each, each.at, passage)] if each.at and not is_made_up else _meant(each, passage, named)
            if not (spans or is_a_models):
                raise UserError(f"'{shortened(each.text)}' is not in the text.", "Copy its words exactly.")
            found |= {Entity(start, end, label, passage[start:end]) for start, end in spans}
            found |= set() if spans else {Entity(_NOWHERE, _NOWHERE, label, each.text)}
        return tuple(sorted(found))

    def _at(self, entity: Written, at: tuple[int, int], passage: str) -> tuple[int, int]:
        """Without spaces at its edges. Its text shows whether the end is inclusive."""
        start, end = at[0], at[1] + (len(entity.text) == at[1] - at[0] + 1)
        text = passage[start:end]
        if not (0 <= start < end <= len(passage) and text.strip() and entity.text.strip() in ("", text.strip())):
            raise UserError(
                f"'{shortened(entity.text or entity.label)}' is not at the offsets {at[0]} to {at[1]} of the text.",
                "Count characters from 0, and check that the row is for this text.",
            )
        return start + len(text) - len(text.lstrip()), start + len(text.rstrip())

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[Found | None]:
        """Models miscount, so where an entity's offsets do not fit its words, the words count."""
        passage = self._passage(item)

        def reading(text: str) -> Found | None:
            with suppress(UserError):
                return self._placed(text, passage, is_a_models=True)
            with suppress(UserError):
                by_words = [{"label": each.label, "text": each.text} for each in self._written(text)]
                return self._placed(by_words, passage, is_a_models=True)
            return None

        if (whole := reading(reply_texts.without_list_marks(reply))) is not None:
            return {whole}
        found = set(map(reading, reply_texts.announced_lists(reply)))
        return set() if None in found else found

    def from_entry(self, entry: Entry, item: Item) -> Found:
        if not (isinstance(entry, tuple) and all(isinstance(each, Entity) for each in entry)):
            raise UserError("these are not entities.", "Mark them again.")
        return self.parse_for(self.cell(entry), item)  # type: ignore[arg-type]

    def to_entry(self, value: Found) -> Found:
        return value

    # Showing

    def part_text(self, part: Entity, language: Language, words: str = "") -> str:
        name = self.labels.label(part.label).shown(language)
        name = name if self.labels.spelled(name) == {part.label} else part.label
        words = words or part.text or f"{part.start}–{part.end}"
        return f"{words}（{name}）" if is_chinese(language) else f"{words} ({name})"

    def written(self, value: Found, item: Item, language: Language) -> str:
        """Words that stand in several places say which is meant."""

        def numbered(entity: Entity, language: Language) -> str:
            places = _places_of(entity.text, self._passage(item))
            if len(places) < 2 or (entity.start, entity.end) not in places:
                return self.part_text(entity, language)
            return self.part_text(entity, language, f"{entity.text}#{places.index((entity.start, entity.end)) + 1}")

        return self.joined(value, language, numbered)

    def labels_in(self, value: Found) -> list[str]:
        return [each.label for each in value]

    def departures(self, answer: Found, gold: Found) -> Iterator[tuple[str, Entity | None, Entity | None]]:
        given, wanted = set(map(place, answer)), set(map(place, gold))
        extra, missed = (
            [each for each in answer if place(each) not in wanted],
            [each for each in gold if place(each) not in given],
        )
        tests: dict[str, Callable[[Entity, Entity], bool]] = {
            "part_other_label": lambda a, b: (a.start, a.end) == (b.start, b.end),
            "part_cut_differently": lambda a, b: a.label == b.label and a.start < b.end and b.start < a.end,
        }
        for sort, fits in tests.items():
            for each in list(missed):
                if partner := next((other for other in extra if fits(each, other)), None):
                    missed.remove(each)
                    extra.remove(partner)
                    yield sort, each, partner
        yield from super().departures(tuple(extra), tuple(missed))


def _meant(entity: Written, passage: str, named: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The numbered place of its words, or else every place that is not inside another entity's words."""
    places = _places_of(entity.text, passage)
    if entity.nth:
        return _places_of(f"{entity.text}#{entity.nth}", passage) or places[entity.nth - 1 : entity.nth]
    alone = [(a, b) for a, b in places if not any(c <= a and b <= d and d - c > b - a for c, d in named)]
    return alone or places
