"""Pick one of the task's labels, or one of the item's own options."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from annotator.errors import UserError, suggestion
from annotator.kinds.base import Kind
from annotator.records import Gold
from annotator.spec import LANGUAGES, Label, Language, Task
from annotator.text import cell_text, fold, label_form, shortened


class Choice(Kind):
    metrics = ("accuracy",)
    input = "choice"
    hub_task = "text-classification"
    categorical = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._labels = {label.value: label for label in task.labels}
        self._no_gold = {"", *map(fold, task.data.no_gold)}
        self._spellings: dict[str, set[str]] = {}
        for label in task.labels:
            for name in (*label.aliases, *(label.shown(language) for language in LANGUAGES)):
                self._spellings.setdefault(label_form(name), set()).add(label.value)
        self._spellings |= {label_form(label.value): {label.value} for label in task.labels}

    def read_gold(self, raw: object, options: Sequence[str]) -> Gold:
        if isinstance(raw, str) and raw in self._labels:
            return (raw,)
        cells = [each for each in (raw if isinstance(raw, list) else [raw]) if fold(each) not in self._no_gold]
        if not options:
            return tuple(sorted({self._label(cell) for cell in cells}))
        return tuple(sorted({str(index) for cell in cells for index in self._gold_indexes(cell, options)}))

    def _gold_indexes(self, cell: object, options: Sequence[str]) -> list[int]:
        form = self.task.data.gold_form
        places = range(len(options))
        if form == "text":
            exact = [index for index in places if options[index] == cell]
            found = exact or [index for index in places if fold(options[index]) == fold(cell)]
        elif form == "position":
            found = [index for index in places if fold(cell) in (str(index + 1), _letter(index))]
        else:
            found = [index for index in places if fold(cell) == str(index)]
        if not found:
            raise UserError(
                f"the gold '{shortened(cell_text(cell))}' is not the {form} of one of the {len(options)} options.",
                "Mend the row, or set the task's gold_form to index, position or text.",
            )
        # An option that is printed twice is right in both places.
        return [index for index in places if options[index] in {options[each] for each in found}]

    def merge_golds(self, first: Gold, second: Gold) -> Gold:
        return first if first == second else ()

    def check(self, typed: object, options: Sequence[str]) -> str:
        if not options:
            return typed if isinstance(typed, str) and typed in self._labels else self._label(typed)
        places = range(len(options))
        for spellings in (map(str, places), map(fold, options), map(_letter, places)):
            for index, spelling in enumerate(spellings):
                if spelling and spelling == fold(typed):
                    return str(index)
        raise UserError(
            f"'{shortened(cell_text(typed))}' is not one of this item's options.",
            f"Give the option's text, or its index from 0 to {len(options) - 1}.",
        )

    def _label(self, typed: object) -> str:
        values = self._spellings.get(label_form(typed), set())
        if len(values) == 1:
            return next(iter(values))
        fault = "names several labels" if values else "is not a label"
        raise UserError(
            f"'{shortened(cell_text(typed))}' {fault} of {self.task.name}.",
            suggestion(cell_text(typed), sorted(values) or self._labels),
        )

    def normalise(self, answer: str) -> str:
        return answer

    def scores(self, answer: str, gold: Gold) -> dict[str, float]:
        return {"accuracy": float(answer in gold)}

    def confusions(self, answer: str, gold: Gold) -> Iterator[tuple[str, str, str]]:
        if answer not in gold and not self.task.data.options:
            yield "label", self.shown(gold[0], (), "zh-Hans"), self.shown(answer, (), "zh-Hans")

    def choices(self, options: Sequence[str]) -> list[Label]:
        return [Label(str(index), option) for index, option in enumerate(options)] or self.task.labels

    def shown(self, answer: str, options: Sequence[str], language: Language = "en") -> str:
        if options:
            return options[int(answer)]
        return self._labels[answer].shown(language) if answer in self._labels else answer

    def exported_gold(self, gold: Gold) -> str | list[str] | None:
        return gold[0] if len(gold) == 1 else list(gold) or None


def _letter(index: int) -> str:
    return ascii_lowercase[index : index + 1]
