"""The figures of one task, and of all tasks together. A study and a plain table both come this way."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.languages import worded
from annotator.kinds import Kind
from annotator.results.record import Method, Narrowing, Result, Strata, TaskResult, percent
from annotator.scoring import intervals, population, sheets
from annotator.scoring.agreement import agreement
from annotator.scoring.arrays import Floats
from annotator.scoring.ballots import ABSTAINED, Ballots
from annotator.scoring.distances import NOMINAL, Undefined
from annotator.scoring.intervals import Estimate
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.population import Spread
from annotator.scoring.reducers import Reducer
from annotator.scoring.sheets import Sheet


class Scored(NamedTuple):
    """A sheet under its kind's headline metric."""

    item_scores: Floats
    estimate: Estimate


def score(kind: Kind, sheet: Sheet, seed: int) -> Scored:
    item_scores = kind.headline.item_scores(sheet)
    return Scored(item_scores, kind.headline.estimate(sheet, item_scores, seed))


def every_metric(kind: Kind, sheet: Sheet) -> dict[str, float]:
    values = {metric.name: metric.scale * metric.value(sheet) for metric in kind.metrics}
    return {name: value for name, value in values.items() if not math.isnan(value)}


def headline_sheet(kind: Kind, ballots: Ballots) -> Sheet:
    return kind.reducer.scored(ballots, kind.reducer.answers(ballots))


class ScoredTask(NamedTuple):
    """A task that has a score, with what the overall figures and the tests of models need of it."""

    kind: Kind
    ballots: Ballots
    result: TaskResult
    headline: Scored
    individual: Scored
    spread: Spread | None


def score_task(
    kind: Kind, ballots: Ballots, seed: int, method: Method = "vote"
) -> tuple[TaskResult, ScoredTask | None]:
    reducer = kind.reducer_for(method)
    answers = reducer.answers(ballots)
    result = TaskResult(
        task=kind.task.name,
        metric=kind.headline.name,
        headline=reducer.name,
        panel_answer=worded(reducer.sentence),
        items=len(ballots.items),
        annotators=int(np.count_nonzero(np.bincount(ballots.annotator))),
        answers=len(ballots.answer),
        abstentions=int(np.count_nonzero(ballots.answer == ABSTAINED)),
        ties=int(np.count_nonzero(answers.tied)),
        distance=kind.distance.name,
        worst=100 * kind.headline.worst,
    )
    if result.items:
        result.labelled = ballots.items.has_gold
        result.responses = int(ballots.responses.min()), int(ballots.responses.max())
    try:
        result.alpha, result.alpha_ci, result.fleiss_kappa = agreement(ballots, kind.distance)
    except Undefined as reason:
        result.undefined |= dict.fromkeys(("alpha", "fleiss_kappa"), str(reason))
    for name, figure in kind.other_agreement.items():
        try:
            setattr(result, name, figure(ballots))
        except Undefined as reason:
            result.undefined[name] = str(reason)
    if (strata := ballots.items.strata) is not None:
        count = int(np.count_nonzero(np.bincount(strata)))
        is_mean = isinstance(kind.headline, MeanMetric)
        result.strata = Strata(tag=kind.task.data.stratify, scored=count, total=count, is_mean=is_mean)
    if result.distance != NOMINAL:
        result.fleiss_kappa, result.undefined["fleiss_kappa"] = None, "it is for answers that are the same or not"
    if not ballots.items.has_gold:
        result.undefined["score"] = "the items have no gold" if result.items else "no item has enough answers yet"
        return result, None
    sheet, people = reducer.scored(ballots, answers), sheets.of_individuals(ballots)
    marks = kind.item_metric.entry_scores(people)
    spread = population.spread(people, ballots.names, kind.headline.by_person(people), marks)
    scored = ScoredTask(kind, ballots, result, score(kind, sheet, seed), score(kind, people, seed), spread)
    add_scores(result, [scored])
    if spread is None:
        result.undefined["population_ci"] = "one person cannot show how people differ"
    result.effective_items = float(scored.headline.estimate.effective_items)
    result.individual_effective_items = float(scored.individual.estimate.effective_items)
    result.vote = 100 * kind.headline.value(answers if reducer is kind.reducer else kind.reducer.answers(ballots))
    result.tie_bounds = _tie_bounds(kind, reducer, answers)
    result.metrics = every_metric(kind, sheet)
    return result, scored


def _tie_bounds(kind: Kind, reducer: Reducer, answers: Sheet) -> tuple[float, float]:
    """The score if every tie went its worst way, and its best."""
    values = [100 * kind.headline.value(each) for each in (answers, *reducer.untied(answers, kind.item_metric))]
    return min(values), max(values)


def alpha_of(kind: Kind, ballots: Ballots) -> float | None:
    try:
        return agreement(ballots, kind.distance).alpha
    except Undefined:
        return None


def add_scores(result: Result | TaskResult, tasks: Sequence[ScoredTask]) -> None:
    """The mean over these tasks."""
    if not tasks:
        return
    headline = intervals.overall([task.headline.estimate for task in tasks])
    individual = intervals.overall([task.individual.estimate for task in tasks])
    result.score, result.ci = 100 * headline.value, percent(headline.interval)
    result.mean_individual, result.mean_individual_ci = 100 * individual.value, percent(individual.interval)
    spreads = [task.spread for task in tasks if task.spread]
    if len(spreads) == len(tasks):
        result.population_ci = percent(population.interval(individual, spreads))
        people = percent(population.interval(individual, spreads, people=2))
        items = percent(population.interval(individual, spreads, items=2))
        result.narrowing = Narrowing(
            twice_the_people=people,
            twice_the_items=items,
            better="people" if people[1] - people[0] < items[1] - items[0] else "items",
        )


def mean_of(scores: Iterable[float | None]) -> float | None:
    """None if there are no scores, or one is missing."""
    given = list(scores)
    known = [score for score in given if score is not None]
    return math.fsum(known) / len(known) if known and len(known) == len(given) else None
