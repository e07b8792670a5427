"""Keeping the readings aid of one task from giving away the answers of another."""

import re
from collections.abc import Collection, Iterable

from msgspec import structs

from annotator.core.records import Analysis, Gold, Item, field_text
from annotator.core.spec import Task
from annotator.kinds import kind_of

_ROMANISED = re.compile(r"(?:[a-z]+[1-6]\s*)+|[a-z]*[āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ][a-z\u00e0-\u01dc\s]*")


def tests_reading(task: Task) -> bool:
    return "readings" in kind_of(task).spoiled_by


def answers_are_readings(task: Task, golds: Iterable[tuple[Item, Gold]]) -> bool:
    """Whatever the protocol says."""
    kind = kind_of(task)
    answers = [kind.answer.label(answer, item.options).shown() for item, gold in golds for answer in gold]
    return 2 * sum(bool(_ROMANISED.fullmatch(answer.lower())) for answer in answers) > len(answers)


def asked_characters(items: Iterable[Item]) -> set[str]:
    """Of a task that tests reading: the marked characters, or all where an item marks none."""
    asked: set[str] = set()
    for item in items:
        marked = [item.text_of(each) for each in item.highlights]
        asked.update(*(marked or map(field_text, item.fields.values())))
    return asked


def without_readings(item: Item, characters: Collection[str]) -> Item:
    """By character, not by word: a word's reading can be pieced together from other words."""

    def blanked(text: str, analysis: Analysis) -> Analysis:
        sounds = zip(text, analysis.readings, strict=False)
        return structs.replace(analysis, readings=["" if each in characters else sound for each, sound in sounds])

    if not characters:
        return item
    analyses = {name: blanked(field_text(item.fields[name]), each) for name, each in item.analyses.items()}
    return structs.replace(item, analyses=analyses)
