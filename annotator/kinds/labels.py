"""A task's labels in all their spellings, those that a table's own cells imply, and what looks like a slip."""

import re
from collections import Counter
from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Self

from annotator.chinese.script import loose_form
from annotator.core.errors import UserError, suggestion
from annotator.core.languages import LANGUAGES, Language
from annotator.core.spec import Label, Task
from annotator.core.text import cell_text, label_form, listed, shortened
from annotator.kinds.answer_type import AnswerType, Value

_SEPARATOR = re.compile(r"\s*[,，、;；|/#]\s*")
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
# As a survey or a prompt lists a label: A.好评, (b) bad, 1、好评. A label such as A.1 or a/b is not one.
_LISTED = re.compile(r"\(?(?P<sign>[a-z]|\d{1,2}) ?[.、:)] ?(?P<text>(?![\d ]|[a-z]$).+)")
_CODE = re.compile(r"[+-]?[\d.]+|[a-z]")
_MOST_SHOWN = 12


class Labels:
    """`as_shown` leaves out the values and codes that people never see, by which they can only mean something else."""

    def __init__(self, task: Task, *, as_shown: bool = False) -> None:
        self._task = task.name
        self.by_value = {label.value: label for label in task.labels}
        self._values = Labels(task).shown_values() if as_shown else set(self.by_value)
        self._spellings: dict[str, set[str]] = {}
        for label in task.labels:
            aliases = (each for each in label.aliases if not (as_shown and _CODE.fullmatch(label_form(each))))
            for name in (*aliases, *(label.shown(language) for language in LANGUAGES)):
                self._spellings.setdefault(label_form(name), set()).add(label.value)
        by_value: dict[str, set[str]] = {}
        for value in self._values:
            by_value.setdefault(label_form(value), set()).add(value)
        self._spellings |= by_value

    @cached_property
    def _loose_spellings(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for spelling, values in self._spellings.items():
            found.setdefault(loose_form(spelling), set()).update(values)
        return found

    @cached_property
    def _without_letters(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for spelling, values in self._loose_spellings.items():
            if parts := _lettered(spelling):
                found.setdefault(parts["text"], set()).update(values)
        return found

    def spelled(self, cell: object) -> set[str]:
        """Exactly, or else apart from case and width, or else in the other script, or else after a letter."""
        if cell_text(cell) in self._values:
            return {cell_text(cell)}
        return self._spellings.get(label_form(cell)) or self._spelled_loosely(loose_form(cell))

    def _spelled_loosely(self, form: str) -> set[str]:
        """A letter that is itself a label must agree with the text after it."""
        spellings = self._loose_spellings
        if form in spellings or not (found := _lettered(form)):
            return spellings.get(form) or self._without_letters.get(form, set())
        values = spellings.get(found["text"], set())
        return values & spellings.get(found["sign"], values)

    def value(self, cell: object) -> str:
        values = {cell} if isinstance(cell, str) and cell in self._values else self.spelled(cell)
        if len(values) == 1:
            return next(iter(values))
        if not values and label_form(cell) in map(label_form, self.by_value):
            raise UserError(
                f"'{shortened(cell_text(cell))}' is a code that annotators are not shown, not the name of a label.",
                "Write the label's name.",
            )
        fault = "names several labels" if values else "is not a label"
        raise UserError(
            f"'{shortened(cell_text(cell))}' {fault} of {self._task}.",
            suggestion(cell_text(cell), sorted(values) or self.by_value),
        )

    def label(self, value: str) -> Label:
        return self.by_value.get(value) or Label(value)

    def written(self, value: str, language: Language) -> str:
        """Its name, or its value if the name would be read as another label or as several."""
        name = self.label(value).shown(language)
        return name if self.spelled(name) == {value} else value

    def shown_values(self) -> set[str]:
        return {value for value in self.by_value if any(self.written(value, each) == value for each in LANGUAGES)}

    def account(self, cells: Mapping[str, int]) -> list[str]:
        """The labels with their counts, and each spelling that was taken for another."""
        label_of = {cell: self.value(cell) for cell in cells if cell and len(self.spelled(cell)) == 1}
        counts: Counter[str] = Counter()
        for cell, label in label_of.items():
            counts[label] += cells[cell]
        ranked = sorted(counts, key=lambda label: (-counts[label], label))
        told = [f"Labels: {listed((f'{label} ({counts[label]:,})' for label in ranked), _MOST_SHOWN)}."]
        if merged := sorted(f"'{cell}' as '{label}'" for cell, label in label_of.items() if cell != label):
            told.append(f"Read {listed(merged, 5)}. To keep them apart, list the labels with --labels.")
        return told


class Labelled(AnswerType[Value]):
    """Answers that name the task's labels."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.labels = Labels(task)

    def as_shown(self) -> Self:
        """For reading what an annotator wrote."""
        reader = copy(self)
        reader.labels = Labels(self.task, as_shown=True)
        return reader


def _lettered(form: str) -> re.Match[str] | None:
    """A number before the text is left alone, as it may be a point on a scale."""
    found = _LISTED.fullmatch(form)
    return found if found and found["sign"].isalpha() else None


def implied_labels(cells: Mapping[str, int]) -> list[str]:
    """Each in its commonest spelling. Numbers are in numeric order."""
    spellings: dict[str, str] = {}
    for spelling in sorted(filter(None, cells), key=lambda each: (-cells[each], each)):
        spellings.setdefault(loose_form(spelling), spelling)
    for form in list(spellings):
        if (found := _lettered(form)) and found["text"] in spellings and found["sign"] not in spellings:
            del spellings[form]
    for form, spelling in spellings.items():
        parts = _SEPARATOR.split(form)
        if len(parts) > 1 and all(part in spellings for part in parts):
            raise UserError(
                f"'{spelling}' looks like several labels in one cell.",
                "Where all of them apply, pass --kind multi-label. "
                'Where any of them is right, write a list, as in ["a", "b"]. '
                "If it is one label, list the labels with --labels.",
            )
        found = _LISTED.fullmatch(form)
        if part := next((spellings[each] for each in (found.groups() if found else ()) if each in spellings), ""):
            raise UserError(
                f"'{spelling}' and '{part}' may be one label.",
                "If they are, write it in one way. If they are not, list the labels with --labels.",
            )
        if _SPREADSHEET_ERROR.fullmatch(spelling):
            raise UserError(f"A cell holds the spreadsheet's error {spelling}.", "Fix or empty it.")
    return sorted(spellings.values(), key=lambda spelling: _in_order(label_form(spelling)))


def _in_order(form: str) -> tuple[float, str]:
    return float(form) if re.fullmatch(r"-?\d+(\.\d+)?", form) else float("inf"), form
