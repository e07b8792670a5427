"""Pick one of the task's labels, or one of the item's own options."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from string import ascii_lowercase

from msgspec import structs

from annotator.core.errors import UserError, suggestion
from annotator.core.languages import LANGUAGES
from annotator.core.records import Answer, Gold
from annotator.core.spec import Label, Task
from annotator.core.text import cell_text, fold, json_list, label_form, shortened
from annotator.kinds.answer_type import AnswerType
from annotator.kinds.inputs import PickOne
from annotator.kinds.kind import Kind, headline_first
from annotator.scoring.distances import Nominal
from annotator.scoring.metrics import Case, MeanMetric, Metric, WholeMetric
from annotator.scoring.reducers import DawidSkene, Vote

METRICS = ("accuracy", "macro_f1")


def make(task: Task, metric: str) -> Kind:
    metrics: list[Metric] = [MeanMetric("accuracy", lambda answer, gold: answer in gold, right_or_wrong=True)]
    if not task.data.options:
        metrics.append(WholeMetric("macro_f1", _macro_f1, most_items=_items_if_labels_weigh_alike))
    elif metric == "macro_f1":
        raise UserError("macro_f1 needs labels that every item shares.", "Use accuracy where options differ by item.")
    return Kind(
        answer=Choice(task),
        metrics=headline_first(metric, *metrics),
        reducer=Vote(),
        distance=Nominal(),
        other_reducers={"dawid-skene": DawidSkene()},
        hub_task="text-classification",
    )


def _macro_f1(cases: Sequence[Case]) -> float:
    """Over the labels that the gold or the answers use."""
    right: dict[Answer, float] = defaultdict(float)
    used: dict[Answer, float] = defaultdict(float)
    for answer, gold, weight in cases:
        used[answer if answer in gold else gold[0]] += weight
        if answer is not None:
            used[answer] += weight
            right[answer] += weight if answer in gold else 0
    return sum(2 * right[label] / used[label] for label in sorted(used)) / len(used)


def _items_if_labels_weigh_alike(golds: Sequence[Gold]) -> float:
    """Kish's effective size."""
    sizes = sorted(Counter(gold[0] for gold in golds).values())
    return len(sizes) ** 2 / sum(1 / size for size in sizes)


class Choice(AnswerType[str]):
    """A label's value, or an option's index from 0."""

    shape = str

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._labels = {label.value: label for label in task.labels}
        self._no_gold = {"", *map(fold, task.data.no_gold)}
        self._spellings: dict[str, set[str]] = {}
        for label in task.labels:
            for name in (*label.aliases, *(label.shown(language) for language in LANGUAGES)):
                self._spellings.setdefault(label_form(name), set()).add(label.value)
        self._spellings |= {label_form(label.value): {label.value} for label in task.labels}

    def input(self, options: Sequence[str]) -> PickOne:
        return PickOne(self.choices(options))

    def check_settings(self) -> None:
        labels = self.task.labels
        if self.task.data.options and labels:
            raise UserError("a choice needs either `labels` or `data.options`.", "Give one of the two.")
        if not (self.task.data.options or labels):
            raise UserError(
                "there is no label to choose from.",
                "List them with --labels or `labels`, or name a --gold column that has them, or `data.options`.",
            )
        if len(labels) == 1:
            raise UserError(f"'{labels[0].value}' is the only label.", "List them all (--labels).")

    def implied_task(self, cells: Collection[str]) -> Task:
        """Each label in its commonest spelling. Numbers are in numeric order."""
        spellings: dict[str, str] = {}
        for spelling, _ in sorted(Counter(cells).items(), key=lambda entry: (-entry[1], entry[0])):
            if spelling:
                spellings.setdefault(label_form(spelling), spelling)
        return structs.replace(self.task, labels=[Label(spellings[form]) for form in sorted(spellings, key=_in_order)])

    def read_gold(self, raw: object, options: Sequence[str]) -> Gold:
        if isinstance(raw, str) and raw in self._labels:
            return (raw,)
        raw = json_list(raw)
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
                "Fix the row, or set the task's gold_form to index, position or text.",
            )
        # An option that is printed twice is right in both places.
        return [index for index in places if options[index] in {options[each] for each in found}]

    def parse(self, cell: object, options: Sequence[str]) -> str:
        if not options:
            return cell if isinstance(cell, str) and cell in self._labels else self._label(cell)
        places = range(len(options))
        for spellings in (map(str, places), map(fold, options), map(_letter, places)):
            for index, spelling in enumerate(spellings):
                if spelling and spelling == fold(cell):
                    return str(index)
        raise UserError(
            f"'{shortened(cell_text(cell))}' is not one of this item's options.",
            f"Give the option's text, or its index from 0 to {len(options) - 1}.",
        )

    def _label(self, cell: object) -> str:
        values = self._spellings.get(label_form(cell), set())
        if len(values) == 1:
            return next(iter(values))
        fault = "names several labels" if values else "is not a label"
        raise UserError(
            f"'{shortened(cell_text(cell))}' {fault} of {self.task.name}.",
            suggestion(cell_text(cell), sorted(values) or self._labels),
        )

    def cell(self, value: str) -> str:
        return value

    def read_prediction(self, text: str, options: Sequence[str]) -> str:
        """A label that is unknown is likelier a slip in the file than the model's answer."""
        try:
            return self.parse(text, options)
        except UserError as error:
            raise UserError(error.problem, f"{error.fix} Use null for no label.") from None

    def confusions(self, answer: str, gold: Gold) -> Iterator[tuple[str, str, str]]:
        if answer not in gold and not self.task.data.options:
            yield "label", self.label(gold[0], ()).shown("zh-Hans"), self.label(answer, ()).shown("zh-Hans")

    def choices(self, options: Sequence[str]) -> list[Label]:
        return [Label(str(index), option) for index, option in enumerate(options)] or self.task.labels

    def chance(self, gold: Gold, options: Sequence[str]) -> float:
        return len(gold) / len(options or self._labels)

    def label(self, value: str, options: Sequence[str]) -> Label:
        return Label(value, options[int(value)]) if options else self._labels.get(value) or Label(value)


def _in_order(form: str) -> tuple[float, str]:
    return float(form) if re.fullmatch(r"-?\d+(\.\d+)?", form) else float("inf"), form


def _letter(index: int) -> str:
    return ascii_lowercase[index : index + 1]
