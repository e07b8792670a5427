"""One prompt's outputs as items. Nothing in an item, its id or its order depends on who wrote what."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from annotator.core.records import DrawnItem, Gold, Item, Origin, Phase
from annotator.core.spec import Task
from annotator.core.text import digest
from annotator.sampling.outputs.blinding import output_field

NO_OUTPUT = "(empty · 空)"


class Prompt(NamedTuple):
    """`outputs` goes by system."""

    fields: dict[str, str | list[str]]
    outputs: dict[str, str]
    origin: Origin


class Question(NamedTuple):
    """What one item shows, for each criterion. `rated` counts from 1."""

    outputs: list[str]
    systems: list[tuple[str, ...]]
    rated: int = 0


class ItemMaker:
    """Items that come out alike are one, which stands for all their systems."""

    def __init__(self, task: Task, width: int, seed: int) -> None:
        self._task, self._width, self._seed = task, width, seed
        self._passages: dict[str, int] = {}
        self.made: dict[str, DrawnItem] = {}

    def in_order(self, prompt: Prompt, systems: Sequence[str]) -> list[str]:
        """By lot."""
        return sorted(systems, key=lambda each: digest(self._seed, prompt.origin.passage, prompt.outputs[each]))

    def of_pair(self, prompt: Prompt, pair: Sequence[str]) -> Question:
        first, second = sorted(pair, key=prompt.outputs.__getitem__)
        lot = digest(self._seed, prompt.origin.passage, prompt.outputs[first], prompt.outputs[second])
        ordered = (first, second) if lot[0] % 2 else (second, first)
        return Question([prompt.outputs[each] for each in ordered], [ordered])

    def of_each(self, prompt: Prompt, most: int | None = None) -> Iterator[Question]:
        """One for each different output."""
        authors: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for system in self.in_order(prompt, sorted(prompt.outputs)):
            authors[prompt.outputs[system]].append((system,))
        texts = list(authors)[:most]
        for number, text in enumerate(texts, 1):
            yield Question(texts, authors[text], number) if self._task.side_by_side else Question([text], authors[text])

    def add(self, prompt: Prompt, question: Question, phase: Phase, golds: dict[str, Gold] | None = None) -> None:
        """`golds` goes by criterion. With it, the item has a known answer, and is about no system."""
        texts = [*(each or NO_OUTPUT for each in question.outputs), *[""] * (self._width - len(question.outputs))]
        fields = prompt.fields | {output_field(number): text for number, text in enumerate(texts, 1)}
        passage = self._passages.setdefault(prompt.origin.passage, len(self._passages))
        for criterion in golds or self._task.criterion_values:
            key = f"{self._task.name}-{digest(list(fields.values()), criterion, question.rated).hex()[:12]}"
            earlier = self.made[key].origin.systems if key in self.made else []
            origin = structs.replace(
                prompt.origin,
                systems=[] if golds else list(dict.fromkeys([*earlier, *question.systems])),
                check=bool(golds) and phase == "validation",
            )
            item = Item(key, fields, criterion=criterion, rated=question.rated)
            self.made[key] = DrawnItem(item, phase, passage, golds[criterion] if golds else (), origin)
