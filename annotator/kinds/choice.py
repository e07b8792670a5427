"""Pick one of the task's labels, or one of the item's own options."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec import structs

from annotator.chinese.search_keys import ONE_KEY
from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES
from annotator.core.lazy import lazy_module
from annotator.core.options import index_of, letter
from annotator.core.records import Gold, Item
from annotator.core.spec import Label, Task
from annotator.core.text import cell_text, fold, json_list, shortened
from annotator.kinds import labels
from annotator.kinds.inputs import PickOne
from annotator.kinds.kind import Kind, headline_first
from annotator.scoring import f1
from annotator.scoring.distances import Nominal
from annotator.scoring.metrics import MeanMetric, Metric
from annotator.scoring.reducers import DawidSkene, Vote

reply_choices = lazy_module("annotator.replies.choices")
METRICS = ("accuracy", "macro_f1")


def make(task: Task, metric: str) -> Kind:
    metrics: list[Metric] = [MeanMetric("accuracy", lambda answer, gold: answer in gold, right_or_wrong=True)]
    if not task.data.options:
        metrics.append(f1.macro("macro_f1", lambda label: [(label, None)]))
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


class Choice(labels.Labelled[str]):
    """A label's value, or an option's index from 0."""

    shape = str
    prompt = "prompt_label"
    has_codes = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._no_gold = {"", *map(fold, task.data.no_gold)}
        self._reply_choices = lru_cache(1)(self._choices_in_replies)

    def input(self, options: Sequence[str]) -> PickOne:
        data = self.task.data
        has_letters = data.gold_form == "position" or list(map(str.upper, data.options[:2])) == ["A", "B"]
        return PickOne(
            self.choices(options),
            lettered=has_letters and 0 < len(options) <= ONE_KEY,
            question="" if options else "choose_label",
        )

    def check_settings(self) -> None:
        own = self.task.labels
        if self.task.data.options and own:
            raise UserError("a choice needs either `labels` or `data.options`.", "Give one of the two.")
        if not (self.task.data.options or own):
            raise UserError(
                "there is no label to choose from.",
                "Pass --labels or a --gold column that has them. In a TOML file, give `labels` or `data.options`.",
            )
        if self.task.scale:
            raise UserError("the choice kind takes no scale.", "Pass --kind rating.")
        if len(own) == 1:
            raise UserError(f"'{own[0].value}' is the only label.", "List them all (--labels).")

    def implied_task(self, cells: Mapping[str, int]) -> Task:
        return structs.replace(self.task, labels=list(map(Label, labels.implied_labels(cells))))

    def account(self, cells: Mapping[str, int]) -> list[str]:
        told, values = self.labels.account(cells), self.labels.by_value.keys()
        if len(values) > 3 and any(values == set(map(str, range(low, low + len(values)))) for low in (0, 1)):
            told.append(
                "These labels are scored as unordered: 1 for 2 is as wrong as 1 for 3. For a scale, pass --kind rating."
            )
        return told

    def read_gold(self, raw: object, options: Sequence[str]) -> Gold:
        if isinstance(raw, str) and raw in self.labels.by_value:
            return (raw,)
        raw = json_list(raw)
        cells = [each for each in (raw if isinstance(raw, list) else [raw]) if fold(each) not in self._no_gold]
        if any(isinstance(each, list | dict) for each in cells):
            raise UserError("the gold holds spans or objects, not a label.", "For entities, pass --kind entities.")
        if not options:
            return tuple(sorted({self.labels.value(cell) for cell in cells}))
        return tuple(sorted({str(index) for cell in cells for index in self._gold_indexes(cell, options)}))

    def _gold_indexes(self, cell: object, options: Sequence[str]) -> list[int]:
        form = self.task.data.gold_form
        places = range(len(options))
        if form == "text":
            exact = [index for index in places if options[index] == cell]
            found = exact or [index for index in places if fold(options[index]) == fold(cell)]
        elif form == "position":
            lettered = index_of(cell, options, "letter")
            found = [index for index in places if index == lettered or fold(cell) == str(index + 1)]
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
            return self.labels.value(cell)
        if (index := index_of(cell, options, "index")) is None:
            raise UserError(f"'{shortened(cell_text(cell))}' is not one of this item's options.", "Choose one of them.")
        return str(index)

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
        return len(gold) / len(options or self.task.labels)

    def label(self, value: str, options: Sequence[str]) -> Label:
        return Label(value, options[int(value)]) if options else self.labels.label(value)
