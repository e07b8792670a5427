"""Any number of the task's labels, or none."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal

import msgspec

from annotator.core.errors import UserError
from annotator.core.languages import Language
from annotator.core.records import Item
from annotator.core.spec import Task
from annotator.core.text import cell_text, fold, json_list
from annotator.kinds.answer_type import reply_texts, trimmed
from annotator.kinds.inputs import Entry, PickMany
from annotator.kinds.kind import Kind, headline_first
from annotator.kinds.sets import Sets
from annotator.scoring import f1
from annotator.scoring.distances import Masi
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.reducers import PartVote

METRICS = ("macro_f1", "micro_f1", "exact")
Chosen = tuple[str, ...]
_SEPARATORS = re.compile(r"[,，、;；|\n]")
# These may also be part of a label, so they separate only what are labels already.
_WEAK_SEPARATORS = re.compile(r"\s+and\s+|[\s/#+&和与與及]+")


def make(task: Task, metric: str) -> Kind:
    answer = MultiLabel(task)
    return Kind(
        answer=answer,
        metrics=headline_first(
            metric,
            f1.macro("macro_f1", _things),
            f1.micro("micro_f1", _things),
            MeanMetric("exact", lambda given, gold: given in gold, right_or_wrong=True),
        ),
        reducer=PartVote({"en": "label", "zh-Hans": "标签"}, str, answer.in_order),
        distance=Masi(),
        hub_task="text-classification",
    )


def _things(chosen: Chosen) -> list[f1.Thing]:
    return [(label, None) for label in chosen]


def _pieces(cell: object) -> list[str]:
    listed = json_list(cell)
    if isinstance(cell, str) and cell.startswith("{"):  # a 0 or 1 for each label
        with suppress(msgspec.DecodeError):
            marks = msgspec.json.decode(cell, type=dict[str, Literal[0, 1] | bool])
            return [label for label, mark in marks.items() if mark] or ["[]"]
    if not isinstance(listed, list | dict):
        text = trimmed(cell)
        listed = _SEPARATORS.split(text[1:].removesuffix("]") if text.startswith("[") else text)
    if isinstance(listed, dict) or any(isinstance(each, list | dict) for each in listed):
        raise UserError("this holds spans or objects, not labels.", "For entities, pass --kind entities.")
    return list(filter(None, map(cell_text, listed)))


class MultiLabel(Sets[str]):
    """The labels' values, in the task's order."""

    shape = Chosen
    prompt = "prompt_labels"

    def input(self, options: Sequence[str]) -> PickMany:
        return PickMany(self.task.labels, question="choose_labels")

    def in_order(self, values: Iterable[str]) -> Chosen:
        chosen = set(values)
        return tuple(value for value in self.labels.by_value if value in chosen)

    def parse(self, cell: object, options: Sequence[str]) -> Chosen:
        pieces = [cell_text(cell)] if isinstance(cell, str) and self.labels.spelled(cell) else _pieces(cell)
        if self.means_none(cell) or (len(pieces) == 1 and self.means_none(pieces[0])):
            return ()
        if not pieces:
            raise UserError("this names no label.", "Write [] or none where no label applies.")
        return self.in_order(self.labels.value(each) for piece in pieces for each in self._split(piece))

    def _split(self, piece: str) -> list[str]:
        parts = list(filter(None, _WEAK_SEPARATORS.split(piece)))
        return parts if parts and not self.labels.spelled(piece) and all(map(self.labels.spelled, parts)) else [piece]

    def spellings_in(self, cell: str) -> list[str]:
        pieces = [cell] if self.labels.spelled(cell) else _pieces(cell)
        return [each for piece in pieces if not self.means_none(piece) for each in self._split(piece)]

    def implied_task(self, cells: Mapping[str, int]) -> Task:
        counts = self._counted(cells)
        known = set(map(fold, counts))
        joined = {each for each in counts if len(parts := _WEAK_SEPARATORS.split(fold(each))) > 1 and known >= {*parts}}
        return super().implied_task({self.cell((each,)): n for each, n in counts.items() if each not in joined})

    def part_text(self, part: str, language: Language) -> str:
        name = self.labels.label(part).shown(language)
        return name if self.labels.spelled(name) == {part} else part

    def labels_in(self, value: Chosen) -> list[str]:
        return list(value)

    def from_entry(self, entry: Entry, item: Item) -> Chosen:
        return self.parse(list(entry) if isinstance(entry, tuple) else entry, ())

    def to_entry(self, value: Chosen) -> Chosen:
        return value

    def prediction_for(self, text: str, item: Item) -> Chosen:
        """A label that is unknown is likelier a slip in the file than the model's answer."""
        return self.parse(text, ())

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[Chosen | None]:
        """One that is a list and nothing else, or that announces a line which is."""
        if (whole := self.read_prediction(reply_texts.without_list_marks(reply), ())) is not None:
            return {whole}
        found = {self.read_prediction(text, ()) for text in reply_texts.announced_lists(reply)}
        return set() if None in found else found
