"""Entities as an answer: reading and writing them, and how they depart from a gold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from annotator.chinese.visible import Span
from annotator.core.errors import UserError
from annotator.core.languages import Language, is_chinese
from annotator.core.records import Item, field_text
from annotator.core.text import cell_text, shortened
from annotator.kinds.answer_type import reply_texts
from annotator.kinds.entities import forms, words
from annotator.kinds.entities.forms import Written
from annotator.kinds.inputs import Entity, Entry, MarkMany
from annotator.kinds.sets import Sets

Found = tuple[Entity, ...]
# The offsets of words that a model made up, which are not in the passage.
_NOWHERE = -1


def place(entity: Entity) -> tuple[str, object]:
    """Two entities are the same if this is."""
    return entity.label, entity.text if entity.start == _NOWHERE else (entity.start, entity.end)


def _end_left_out(at: Span, text: str) -> Span:
    """The text shows whether the end was inclusive."""
    start, end = at
    return (start, end + 1) if len(text) == end - start + 1 else at


def _checked_span(entity: Written, at: Span, passage: str) -> Span:
    """Without spaces at its edges."""
    start, end = _end_left_out(at, entity.text)
    text = passage[start:end]
    if not (0 <= start < end <= len(passage) and text.strip() and entity.text.strip() in ("", text.strip())):
        raise UserError(
            f"'{shortened(entity.text or entity.label)}' is not at the offsets {at[0]} to {at[1]} of the text.",
            "Count characters from 0, and check that the row is for this text.",
        )
    return start + len(text) - len(text.lstrip()), start + len(text.rstrip())


@contextmanager
def _noting(faults: list[UserError]) -> Iterator[None]:
    try:
        yield
    except UserError as fault:
        faults.append(fault)


def _as_one(faults: Sequence[UserError]) -> UserError:
    """A line for each, so that a cell can be put right in one go."""
    problems, fixes = dict.fromkeys(each.problem for each in faults), dict.fromkeys(each.fix for each in faults)
    return UserError("\n".join(problems), " ".join(fixes))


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

    def _written(self, cell: object, bad_labels: Sequence[str] = ()) -> list[Written]:
        if self.means_none(cell):
            return []
        return forms.read(forms.decoded(cell), lambda label: label in bad_labels or self.labels.spelled(label))

    def spellings_in(self, cell: str) -> list[str]:
        is_label = self.labels.spelled if self.task.labels else bool
        with suppress(UserError):  # it is refused, with its place, when it is parsed
            return [each.label for each in forms.read(forms.decoded(cell), is_label)]
        return []

    def parse(self, cell: object, options: Sequence[str]) -> Found:
        found = {}
        for each in self._written(cell):
            if each.at is None or not (0 <= each.at[0] < each.at[1] or each.at[0] == _NOWHERE):
                raise UserError(
                    f"'{shortened(each.text or each.label)}' has no usable offsets.", "Give its start and end."
                )
            entity = Entity(*_end_left_out(each.at, each.text), self.labels.value(each.label), each.text)
            found[place(entity)] = entity
        return tuple(sorted(found.values()))

    def parse_for(self, cell: object, item: Item) -> Found:
        return self._placed(cell, self._passage(item), "person")

    def gold_for(self, raw: object, item: Item) -> tuple[Found, ...]:
        return (
            () if self.is_no_gold(raw) else (self._placed(raw if cell_text(raw) else [], self._passage(item), "gold"),)
        )

    def prediction_for(self, text: str, item: Item) -> Found:
        return self._placed(text, self._passage(item), "model")

    def _placed(self, cell: object, passage: str, writer: Literal["person", "gold", "model"]) -> Found:
        """Only a model may make words up, and only a person can be asked which place they meant."""
        if forms.are_tags(tags := forms.decoded(cell)) and len(tags) != len(passage):
            raise UserError(f"there are {len(tags)} tags for {len(passage)} characters.", "Give each character a tag.")
        faults: list[UserError] = []
        # Unless it is looked for, a bad label is taken for a part of some entity's words.
        meant = [] if writer == "model" or self.means_none(cell) else forms.meant_as_labels(cell, passage)
        for label in meant:
            with _noting(faults):
                self.labels.value(label)
        try:
            written = self._written(cell, meant)
        except UserError as unreadable:
            raise _as_one(faults or [unreadable]) from None
        found, by_words = set(), []
        for each in written:
            label = each.label
            with _noting(faults):
                label = self.labels.value(label)
            if each.at is None or each.at[0] == _NOWHERE:
                by_words.append(words.without_joiner(each, passage)._replace(label=label, at=None))
            else:
                with _noting(faults):
                    start, end = _checked_span(each, each.at, passage)
                    found.add(Entity(start, end, label, passage[start:end]))
        for each, spans, is_clear in words.meant(by_words, passage, {(each.start, each.end) for each in found}):
            if not spans and writer != "model":
                faults.append(words.not_found(each, passage))
            elif not is_clear and writer == "person":
                faults.append(words.unclear(each, passage))
            found |= {Entity(start, end, each.label, passage[start:end]) for start, end in spans}
            if not spans:
                found.add(Entity(_NOWHERE, _NOWHERE, each.label, each.text))
        if faults:
            raise _as_one(faults)
        return tuple(sorted(found))

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[Found | None]:
        """Models miscount, so where an entity's offsets do not fit its words, the words count."""
        passage = self._passage(item)

        def reading(text: str) -> Found | None:
            with suppress(UserError):
                return self._placed(text, passage, "model")
            with suppress(UserError):
                by_words = [{"label": each.label, "text": each.text} for each in self._written(text)]
                return self._placed(by_words, passage, "model")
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

    def part_text(self, part: Entity, language: Language, text: str = "") -> str:
        name = self.labels.written(part.label, language)
        text = text or part.text or f"{part.start}–{part.end}"
        return f"{text}（{name}）" if is_chinese(language) else f"{text} ({name})"

    def written(self, value: Found, item: Item, language: Language) -> str:
        """Words that stand in several places say which is meant."""

        def numbered(entity: Entity, language: Language) -> str:
            places = words.places_of(entity.text, self._passage(item))
            if len(places) < 2 or (entity.start, entity.end) not in places:
                return self.part_text(entity, language)
            return self.part_text(entity, language, f"{entity.text}#{places.index((entity.start, entity.end)) + 1}")

        return self.joined(value, language, numbered)

    def labels_in(self, value: Found) -> list[str]:
        return [each.label for each in value]

    def departures(self, answer: Found, gold: Found) -> Iterator[tuple[str, Entity | None, Entity | None]]:
        given, wanted = set(map(place, answer)), set(map(place, gold))
        extra = [each for each in answer if place(each) not in wanted]
        missed = [each for each in gold if place(each) not in given]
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
