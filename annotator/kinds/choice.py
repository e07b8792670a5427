"""Pick one of the task's labels, or one of the item's own options."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from msgspec import structs

from annotator.chinese.script import loose_form
from annotator.core.errors import UserError, suggestion
from annotator.core.languages import LANGUAGES
from annotator.core.lazy import lazy_module
from annotator.core.options import index_of, letter
from annotator.core.records import Answer, Gold, Item
from annotator.core.spec import Label, Task
from annotator.core.text import cell_text, fold, json_list, label_form, shortened
from annotator.kinds import labels
from annotator.kinds.answer_type import AnswerType
from annotator.kinds.inputs import PickOne
from annotator.kinds.kind import Kind, headline_first
from annotator.scoring.distances import Nominal
from annotator.scoring.metrics import Case, MeanMetric, Metric, WholeMetric
from annotator.scoring.reducers import DawidSkene, Vote

reply_choices = lazy_module("annotator.replies.choices")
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
    prompt = "prompt_label"

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._labels = {label.value: label for label in task.labels}
        self._no_gold = {"", *map(fold, task.data.no_gold)}
        self._spellings: dict[str, set[str]] = {}
        for label in task.labels:
            for name in (*label.aliases, *(label.shown(language) for language in LANGUAGES)):
                self._spellings.setdefault(label_form(name), set()).add(label.value)
        by_value: dict[str, set[str]] = {}
        for label in task.labels:
            by_value.setdefault(label_form(label.value), set()).add(label.value)
        self._spellings |= by_value
        self._reply_choices = lru_cache(1)(self._choices_in_replies)

    def input(self, options: Sequence[str]) -> PickOne:
        return PickOne(self.choices(options))

    def check_settings(self) -> None:
        own = self.task.labels
        if self.task.data.options and own:
            raise UserError("a choice needs either `labels` or `data.options`.", "Give one of the two.")
        if not (self.task.data.options or own):
            raise UserError(
                "there is no label to choose from.",
                "List them with --labels or `labels`, or name a --gold column that has them, or `data.options`.",
            )
        if len(own) == 1:
            raise UserError(f"'{own[0].value}' is the only label.", "List them all (--labels).")

    def implied_task(self, cells: Mapping[str, int]) -> Task:
        return structs.replace(self.task, labels=list(map(Label, labels.implied_labels(cells))))

    def account(self, cells: Mapping[str, int]) -> list[str]:
        known = (cell for cell in cells if cell and len(self._labels_spelled(cell)) == 1)
        return labels.account(cells, {cell: self._label(cell) for cell in known})

    def read_gold(self, raw: object, options: Sequence[str]) -> Gold:
        if isinstance(raw, str) and raw in self._labels:
            return (raw,)
        raw = json_list(raw)
        cells = [each for each in (raw if isinstance(raw, list) else [raw]) if fold(each) not in self._no_gold]
        if any(isinstance(each, list | dict) for each in cells):
            raise UserError("the gold holds spans or objects, not a label.", "Check the gold column's name.")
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
            found = [index for index in places if fold(cell) in (str(index + 1), letter(index).lower())]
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
        if (index := index_of(cell, options, "index")) is None:
            raise UserError(f"'{shortened(cell_text(cell))}' is not one of this item's options.", "Choose one of them.")
        return str(index)

    @cached_property
    def _loose_spellings(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for spelling, values in self._spellings.items():
            found.setdefault(loose_form(spelling), set()).update(values)
        return found

    def _labels_spelled(self, cell: object) -> set[str]:
        """Exactly, or else apart from case and width, or else in the other script."""
        if cell_text(cell) in self._labels:
            return {cell_text(cell)}
        return self._spellings.get(label_form(cell)) or self._loose_spellings.get(loose_form(cell), set())

    def _label(self, cell: object) -> str:
        values = self._labels_spelled(cell)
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
        return self.parse(text, options)

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[str | None]:
        choices = self._reply_choices(tuple(item.options), tuple(codes.items()))
        found = choices.given_in(reply, item.text)
        return {None if each == reply_choices.SEVERAL else each for each in found}

    def _choices_in_replies(self, options: tuple[str, ...], codes: tuple[tuple[str, str], ...]) -> Any:
        names = [(option, str(index)) for index, option in enumerate(options)] or [
            (name, label.value)
            for label in self.task.labels
            for name in (*label.aliases, *map(label.shown, LANGUAGES), label.value)
        ]
        signs = {letter(index): str(index) for index in range(len(options)) if letter(index)}
        # A label's own number is not used for it where the harness has another code for that label.
        coded = {value for _, value in codes}
        own = [(name, value) for name, value in names if options or not (name.isdecimal() and value in coded)]
        for name, value in [*(() if options else own), *codes]:
            if name.isdecimal() or (len(name) == 1 and name.isascii() and name.isalpha()):
                signs[name.upper()] = value
        return reply_choices.Choices(
            [*((name, value) for name, value in codes if name.upper() not in signs), *own], signs
        )

    def confusions(self, answer: str, gold: Gold) -> Iterator[tuple[str, str, str]]:
        if answer not in gold and not self.task.data.options:
            yield "label", self.label(gold[0], ()).shown("zh-Hans"), self.label(answer, ()).shown("zh-Hans")

    def choices(self, options: Sequence[str]) -> list[Label]:
        return [Label(str(index), option) for index, option in enumerate(options)] or self.task.labels

    def chance(self, gold: Gold, options: Sequence[str]) -> float:
        return len(gold) / len(options or self._labels)

    def label(self, value: str, options: Sequence[str]) -> Label:
        return Label(value, options[int(value)]) if options else self._labels.get(value) or Label(value)
