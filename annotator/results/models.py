"""Models against people and against each other, on the same items and with the same scorer."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from annotator.core.records import ModelAnswer
from annotator.kinds import Kind
from annotator.results.record import Comparison, Difference, Overall, OwnScore, Pair, Verdict, percent
from annotator.results.task_scores import Scored, ScoredTask, every_metric, score
from annotator.scoring import intervals, sheets
from annotator.scoring.ballots import Items
from annotator.scoring.verdicts import Outcome, Side, judge

_SAME_SCORE = 0.01
_AGAINST_PEOPLE: dict[Outcome, Verdict] = {
    "first ahead": "panel ahead",
    "second ahead": "model ahead",
    "not distinguishable": "not distinguishable",
    "depends on unclear replies": "depends on unclear replies",
}


class Run(NamedTuple):
    """One model on one task, with its answer to each item. No answer is wrong."""

    task: ScoredTask
    answers: Sequence[ModelAnswer]
    sheet: sheets.Sheet
    scored: Scored
    side: Side

    @property
    def unclear(self) -> int:
        return sum(each.unclear for each in self.answers)

    @property
    def bounds(self) -> tuple[float, float]:
        lowest = self.scored.estimate.value
        return lowest, lowest if self.side.at_best is None else self.sheet.items.mean(self.side.at_best)


def run_of(task: ScoredTask, answers: Sequence[ModelAnswer], seed: int) -> Run:
    items = task.ballots.items
    sheet, at_best = _sheet(items, answers, unclear_is_right=False), None
    if any(each.unclear for each in answers):
        at_best = task.kind.headline.item_scores(_sheet(items, answers, unclear_is_right=True))
    scored = score(task.kind, sheet, seed)
    return Run(task, answers, sheet, scored, Side(scored.item_scores, items.passages, at_best, items.weights))


def _sheet(items: Items, answers: Sequence[ModelAnswer], *, unclear_is_right: bool) -> sheets.Sheet:
    pairs = zip(answers, items.golds, strict=True)
    values = (gold[0] if each.unclear and unclear_is_right else each.value for each, gold in pairs)
    return sheets.of_lists(items, ([] if value is None else [value] for value in values))


def on_task(runs: Mapping[str, Run], seed: int) -> list[Comparison]:
    against = _against_people([[run] for run in runs.values()], seed)
    return [
        Comparison(
            name=name,
            score=100 * run.scored.estimate.value,
            ci=percent(run.scored.estimate.interval),
            metrics=every_metric(run.task.kind, run.sheet),
            unreadable=sum(each.value is None for each in run.answers),
            unclear=run.unclear,
            ruled=sum(each.ruled for each in run.answers),
            bounds=percent(run.bounds),
            harness=_own_score(run.task.kind, run.sheet.items, run.answers),
            against_headline=headline,
            against_individual=individual,
        )
        for (name, run), (headline, individual) in zip(runs.items(), against, strict=True)
    ]


def overall(models: Mapping[str, Sequence[Run]], seed: int) -> dict[str, Overall]:
    """Each model's mean over the tasks that it was run on, against people's mean over the same."""
    found = {}
    for (name, runs), against in zip(models.items(), _against_people(list(models.values()), seed), strict=True):
        estimate = intervals.overall([run.scored.estimate for run in runs])
        found[name] = Overall(
            tasks=[run.task.result.task for run in runs],
            score=100 * estimate.value,
            ci=percent(estimate.interval),
            unclear=sum(run.unclear for run in runs),
            bounds=percent((estimate.value, float(np.mean([run.bounds[1] for run in runs])))),
            against_headline=against[0],
            against_individual=against[1],
        )
    return found


def pairs(models: Mapping[str, Sequence[Run]], seed: int) -> list[Pair]:
    """Every two models, on the tasks that both were run on."""
    sides = {name: {run.task.result.task: run.side for run in runs} for name, runs in models.items()}
    shared = {(a, b): [task for task in sides[a] if task in sides[b]] for a, b in combinations(models, 2)}
    shared = {names: tasks for names, tasks in shared.items() if tasks}
    findings = judge([[(sides[a][task], sides[b][task]) for task in tasks] for (a, b), tasks in shared.items()], seed)
    return [
        Pair(
            first=first,
            second=second,
            tasks=tasks,
            difference=100 * found.difference,
            ci=percent(found.interval),
            test=found.test,
            p=found.p,
            p_holm=found.p_holm,
            verdict=found.outcome,
        )
        for ((first, second), tasks), found in zip(shared.items(), findings, strict=True)
    ]


def _against_people(models: Sequence[Sequence[Run]], seed: int) -> list[tuple[Difference, Difference]]:
    headlines = [[(run.task.headline, run.side) for run in runs] for runs in models]
    individuals = [[(run.task.individual, run.side) for run in runs] for runs in models]
    return list(zip(_differences(headlines, seed), _differences(individuals, seed), strict=True))


def _differences(models: list[list[tuple[Scored, Side]]], seed: int) -> list[Difference]:
    contests = [
        [(side._replace(scores=people.item_scores, at_best=None), side) for people, side in tasks] for tasks in models
    ]
    return [
        Difference(
            human=100 * float(np.mean([people.estimate.value for people, _ in tasks])),
            difference=100 * found.difference,
            ci=percent(found.interval),
            test=found.test,
            p=found.p,
            p_holm=found.p_holm,
            verdict=_AGAINST_PEOPLE[found.outcome],
        )
        for tasks, found in zip(models, judge(contests, seed), strict=True)
    ]


def _own_score(kind: Kind, items: Items, answers: Sequence[ModelAnswer]) -> OwnScore | None:
    theirs = [each.own_score for each in answers if each.own_score is not None]
    if len(theirs) < len(answers):
        return None
    differs_on = [
        item
        for item, gold, each, own in zip(items.ids, items.golds, answers, theirs, strict=True)
        if not each.unclear and abs(kind.item_metric.score(each.value, gold) - own) > _SAME_SCORE
    ]
    return OwnScore(100 * items.mean(theirs), differs_on)
