"""Typed text, and the short answer that must match exactly."""

from collections.abc import Sequence

from annotator.chinese.script import one_script
from annotator.core.spec import Task
from annotator.core.text import fold, label_form
from annotator.kinds.answer_type import FreeText, trimmed
from annotator.kinds.inputs import TypeText
from annotator.kinds.kind import Kind, headline_first
from annotator.scoring.distances import Nominal
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.reducers import vote_else_closest


class Text(FreeText[str]):
    shape = str

    def input(self, options: Sequence[str]) -> TypeText:
        return TypeText()

    def parse(self, cell: object, options: Sequence[str]) -> str:
        return trimmed(cell)

    def cell(self, value: str) -> str:
        return value

    def key(self, value: str) -> str:
        return fold(value)


def _meaning(text: str) -> str:
    """Apart from script, case, width and a final full stop."""
    return label_form(one_script(text))


def make(task: Task, metric: str) -> Kind:
    same = _meaning if metric == "em" else fold

    def shared_characters(answer: str, other: str) -> float:
        first, second = set(same(answer)), set(same(other))
        return len(first & second) / (len(first | second) or 1)

    return Kind(
        answer=Text(task),
        metrics=headline_first(
            metric,
            MeanMetric("em", lambda answer, gold: _meaning(answer) in map(_meaning, gold), right_or_wrong=True),
            MeanMetric("em_unfolded", lambda answer, gold: fold(answer) in map(fold, gold), right_or_wrong=True),
        ),
        reducer=vote_else_closest(shared_characters, same),
        distance=Nominal(same),
    )
