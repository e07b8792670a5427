"""A kind's four parts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from annotator.core.errors import UserError
from annotator.core.records import Answer
from annotator.core.spec import Aid, Task
from annotator.kinds.answer_type import AnswerType
from annotator.scoring.ballots import Ballots
from annotator.scoring.distances import Distance
from annotator.scoring.judgements import Ranker
from annotator.scoring.metrics import MeanMetric, Metric
from annotator.scoring.reducers import Reducer


class Kind(Struct, frozen=True, kw_only=True):
    """`metrics` has the headline first, and at least one that is a mean. `hub_task` is Hugging Face's name for it."""

    answer: AnswerType[Any]
    metrics: Sequence[Metric]
    reducer: Reducer
    distance: Distance
    other_reducers: Mapping[str, Reducer] = {}
    other_agreement: Mapping[str, Callable[[Ballots], float]] = {}  # by its key in the result
    ranker: Ranker | None = None  # if its answers can be about systems' outputs
    misfit: Callable[[Answer, Answer], float] | None = None  # of a judge's answer; else 1 minus the item metric
    hub_task: str = "text-generation"

    @property
    def task(self) -> Task:
        return self.answer.task

    @property
    def headline(self) -> Metric:
        return self.metrics[0]

    @property
    def item_metric(self) -> MeanMetric:
        """The one that marks a single answer, as in training."""
        return next(metric for metric in self.metrics if isinstance(metric, MeanMetric))

    @property
    def spoiled_by(self) -> tuple[Aid, ...]:
        """The reading aids that would give the task's answers away."""
        return (*self.answer.spoiled_by, "readings") if self.task.tests_reading else self.answer.spoiled_by

    def reducer_for(self, method: str) -> Reducer:
        """The method `vote` is the kind's own reducer, whatever that does."""
        if method == "vote":
            return self.reducer
        if method not in self.other_reducers:
            raise UserError(
                f"--method {method} does not suit the answers of {self.task.name}.", "Pass --task to leave it out."
            )
        return self.other_reducers[method]


def headline_first(name: str, *metrics: Metric) -> list[Metric]:
    return sorted(metrics, key=lambda metric: metric.name != name)
