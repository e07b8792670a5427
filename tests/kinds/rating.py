"""A kind that exists for the contract test alone, with a mean, a correlation and a graded distance.

The product's own kinds have none of those, and the contract must hold for any mix of parts.
"""

import statistics

from annotator.core.errors import UserError
from annotator.kinds.answer_type import AnswerType, trimmed
from annotator.kinds.inputs import TypeText
from annotator.kinds.kind import Kind
from annotator.scoring.distances import Graded
from annotator.scoring.metrics import MeanMetric, WholeMetric
from annotator.scoring.reducers import Reducer

METRICS = ("pearson",)


class Rating(AnswerType[float]):
    shape = float

    def input(self, options):
        return TypeText(short=True, examples="0, 2.5")

    def parse(self, cell, options):
        try:
            return float(trimmed(cell))
        except ValueError:
            raise UserError("this is no rating.") from None

    def cell(self, value):
        return f"{value:g}"


def pearson(cases):
    pairs = [
        (each.answer, each.gold[0]) for each in cases if each.answer is not None for _ in range(round(each.weight))
    ]
    try:
        return statistics.correlation(*zip(*pairs, strict=True)) if pairs else 0.0
    except statistics.StatisticsError:
        return 0.0


def make(task, metric):
    return Kind(
        answer=Rating(task),
        metrics=[
            WholeMetric("pearson", pearson, worst=-1),
            MeanMetric("closeness", lambda answer, gold: 1 - abs(answer - gold[0]) / 5, right_or_wrong=False),
        ],
        reducer=Reducer("mean", "It is the mean.", lambda counts: [statistics.fmean(counts, list(counts.values()))]),
        distance=Graded("interval", lambda first, second: ((first - second) / 5) ** 2),
    )
