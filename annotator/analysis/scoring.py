"""The figures of one task, and of all tasks together."""

import math
from collections.abc import Iterable

import numpy as np

from annotator.analysis.ballots import ABSTAINED, Ballots
from annotator.analysis.result import Method, Result, TaskResult, percent
from annotator.analysis.vote import Tally, dawid_skene_tally
from annotator.errors import UserError
from annotator.stats import intervals
from annotator.stats.agreement import Undefined, agreement
from annotator.stats.intervals import Estimate, Floats


def score_task(votes: Tally, seed: int, method: Method = "vote") -> TaskResult:
    ballots, kind = votes.ballots, votes.ballots.kind
    if method == "dawid-skene" and not kind.categorical:
        raise UserError(
            f"Dawid-Skene needs labels, and {kind.task.name} has typed answers.", "Pass --task to leave it out."
        )
    decided = dawid_skene_tally(ballots) if method == "dawid-skene" else votes
    result = TaskResult(
        task=kind.task.name,
        metric=kind.metric,
        headline=method if kind.votes else "mean individual",
        items=len(ballots.ids),
        annotators=int(np.count_nonzero(np.bincount(ballots.annotator))),
        answers=len(ballots.label),
        abstentions=int(np.count_nonzero(ballots.label == ABSTAINED)),
        ties=int(np.count_nonzero(decided.per_item(decided.wins) > 1)),
    )
    if ballots.ids:
        result.labelled = ballots.has_gold
        result.responses = int(ballots.responses().min()), int(ballots.responses().max())
    _add_agreement(result, votes)
    if not ballots.has_gold:
        result.undefined["score"] = "the items have no gold" if ballots.ids else "no item has enough answers yet"
        return result
    individual = estimate(ballots, votes.individual(kind.metric), seed, of_individuals=True)
    headline = estimate(ballots, decided.headline(), seed) if kind.votes else individual
    result.score, result.ci = 100 * headline.value, percent(headline.interval)
    result.mean_individual, result.mean_individual_ci = 100 * individual.value, percent(individual.interval)
    result.effective_items = float(headline.effective_items)
    result.individual_effective_items = float(individual.effective_items)
    result.vote = 100 * float(votes.vote(kind.metric).mean())
    result.tie_bounds = percent(decided.tie_bounds())
    result.metrics = {metric: 100 * float(decided.headline(metric).mean()) for metric in kind.metrics}
    if not kind.votes:
        result.metrics |= _corpus_metrics(ballots)
    return result


def estimate(ballots: Ballots, scores: Floats, seed: int, *, of_individuals: bool = False) -> Estimate:
    if not ballots.kind.all_or_nothing:
        return intervals.bootstrapped(scores, ballots.passages, seed)
    return (intervals.mean if of_individuals else intervals.accuracy)(scores, ballots.passages)


def _add_agreement(result: TaskResult, votes: Tally) -> None:
    try:
        if not votes.ballots.kind.votes:
            raise Undefined("free text is not expected to match word for word")
        result.alpha, result.alpha_ci, result.fleiss_kappa = agreement(
            votes.item, votes.label, votes.count, votes.ballots.passages
        )
    except Undefined as reason:
        result.undefined |= dict.fromkeys(("alpha", "fleiss_kappa"), str(reason))


def _corpus_metrics(ballots: Ballots) -> dict[str, float]:
    """The mean over annotators, each weighed by their number of answers. An abstention is an empty answer."""
    weighted: dict[str, list[float]] = {}
    for annotator in np.unique(ballots.annotator):
        own = ballots.of_answers(ballots.annotator == annotator)
        answers = ["" if label == ABSTAINED else ballots.labels[label] for label in own.label]
        for metric, score in ballots.kind.corpus_scores(answers, [ballots.golds[item] for item in own.item]).items():
            weighted.setdefault(metric, []).append(score * len(answers))
    return {metric: 100 * math.fsum(scores) / len(ballots.label) for metric, scores in weighted.items()}


def add_overall(result: Result) -> None:
    if result.simulated:
        result.notes.insert(0, "Simulated annotators took part: this is not a human baseline.")
    headlines = [
        Estimate(task.score / 100, task.effective_items)
        for task in result.tasks
        if task.score is not None and task.effective_items
    ]
    individuals = [
        Estimate(task.mean_individual / 100, task.individual_effective_items)
        for task in result.tasks
        if task.mean_individual is not None and task.individual_effective_items
    ]
    if headlines:
        scored = [task for task in result.tasks if task.score is not None]
        result.score = mean_of(task.score for task in scored)
        result.ci = percent(intervals.overall(headlines).interval)
        result.mean_individual = mean_of(task.mean_individual for task in scored)
        result.mean_individual_ci = percent(intervals.overall(individuals).interval)


def mean_of(scores: Iterable[float | None]) -> float | None:
    """None if there are no scores, or one is missing."""
    given = list(scores)
    known = [score for score in given if score is not None]
    return math.fsum(known) / len(known) if known and len(known) == len(given) else None
