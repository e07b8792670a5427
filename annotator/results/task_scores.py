"""The figures of one task, and of all tasks together. A study and a plain table both come this way."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from annotator.kinds import Kind
from annotator.results.record import Method, Result, TaskResult, percent
from annotator.scoring import intervals, sheets
from annotator.scoring.agreement import agreement
from annotator.scoring.arrays import Floats
from annotator.scoring.ballots import ABSTAINED, Ballots
from annotator.scoring.distances import NOMINAL, Undefined
from annotator.scoring.intervals import Estimate
from annotator.scoring.sheets import Sheet


class Scored(NamedTuple):
    """A sheet under its kind's headline metric."""

    item_scores: Floats
    estimate: Estimate


def score(kind: Kind, sheet: Sheet, seed: int) -> Scored:
    item_scores = kind.headline.item_scores(sheet)
    return Scored(item_scores, kind.headline.estimate(sheet, item_scores, seed))


def every_metric(kind: Kind, sheet: Sheet) -> dict[str, float]:
    return {metric.name: 100 * metric.value(sheet) for metric in kind.metrics}


def headline_sheet(kind: Kind, ballots: Ballots) -> Sheet:
    return kind.reducer.scored(ballots, kind.reducer.answers(ballots))


def score_task(kind: Kind, ballots: Ballots, seed: int, method: Method = "vote") -> TaskResult:
    reducer = kind.reducer_for(method)
    answers = reducer.answers(ballots)
    result = TaskResult(
        task=kind.task.name,
        metric=kind.headline.name,
        headline=reducer.name,
        panel_answer=reducer.sentence,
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
    if result.distance != NOMINAL:
        result.fleiss_kappa, result.undefined["fleiss_kappa"] = None, "it is for answers that are the same or not"
    if not ballots.items.has_gold:
        result.undefined["score"] = "the items have no gold" if result.items else "no item has enough answers yet"
        return result
    sheet = reducer.scored(ballots, answers)
    headline, individual = (score(kind, each, seed).estimate for each in (sheet, sheets.of_individuals(ballots)))
    result.score, result.ci = 100 * headline.value, percent(headline.interval)
    result.mean_individual, result.mean_individual_ci = 100 * individual.value, percent(individual.interval)
    result.effective_items = float(headline.effective_items)
    result.individual_effective_items = float(individual.effective_items)
    result.vote = 100 * kind.headline.value(answers if reducer is kind.reducer else kind.reducer.answers(ballots))
    result.tie_bounds = _tie_bounds(kind, answers)
    result.metrics = every_metric(kind, sheet)
    return result


def _tie_bounds(kind: Kind, answers: Sheet) -> tuple[float, float]:
    """The score if every tie went its worst way, and its best."""
    scores = kind.item_metric.entry_scores(answers)
    return 100 * kind.headline.value(answers.untied(-scores)), 100 * kind.headline.value(answers.untied(scores))


def add_overall(result: Result) -> None:
    scored = [task for task in result.tasks if task.score is not None]
    headlines = [_estimate(task, task.score, task.effective_items) for task in scored]
    individuals = [_estimate(task, task.mean_individual, task.individual_effective_items) for task in scored]
    if scored:
        result.score = mean_of(task.score for task in scored)
        result.ci = percent(intervals.overall(headlines).interval)
        result.mean_individual = mean_of(task.mean_individual for task in scored)
        result.mean_individual_ci = percent(intervals.overall(individuals).interval)


def _estimate(task: TaskResult, points: float | None, effective_items: float | None) -> Estimate:
    assert points is not None and effective_items is not None
    return Estimate(points / 100, effective_items, task.worst / 100)


def mean_of(scores: Iterable[float | None]) -> float | None:
    """None if there are no scores, or one is missing."""
    given = list(scores)
    known = [score for score in given if score is not None]
    return math.fsum(known) / len(known) if known and len(known) == len(given) else None
