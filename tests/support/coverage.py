"""How often each 95% interval covers the truth, by seeded simulation: python -m tests.support.coverage

A study has 100 items, three annotators and four labels. Each passage has a difficulty, drawn from a beta
distribution, which all its items and annotators share. A wrong answer is any other label.
"""

from collections import defaultdict
from functools import cache

import numpy as np
from scipy.optimize import brentq

from annotator.core.spec import Field, Label, Task
from annotator.kinds import kind_of
from annotator.results.task_scores import headline_sheet, score
from annotator.scoring import intervals
from annotator.scoring.agreement import agreement
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.distances import Undefined
from annotator.scoring.verdicts import Side, judge

ACCURACIES = (0.6, 0.7, 0.8, 0.9, 0.95, 0.98)
PASSAGE_SIZES = (1, 4)
ITEMS, PEOPLE, LABELS, TASKS = 100, 3, 4, 3
BY_MACRO_F1 = kind_of(Task("simulated", [Field("text")], metric="macro_f1", labels=[Label("a"), Label("b")]))
_CORRELATION = 0.4
_TOTAL = 1 / _CORRELATION - 1


def _moments(skill):
    """The first three moments of an item's chance of a right answer."""
    return np.cumprod([(skill * _TOTAL + step) / (_TOTAL + step) for step in range(3)])


def _vote(first, second, third):
    """Two or three right, or one right and the other two differing, which is a three-way tie."""
    return 3 * second - 2 * third + (first - 2 * second + third) * (LABELS - 2) / (LABELS - 1)


@cache
def truths(accuracy):
    skill = brentq(lambda each: _vote(*_moments(each)) - accuracy, 0.3, 0.9999)
    first, second, _ = _moments(skill)
    agreeing = second + (1 - 2 * first + second) / (LABELS - 1)
    return skill, 1 - (1 - agreeing) / (1 - 1 / LABELS)


def _task(dice, skill, passages):
    chance = dice.beta(skill * _TOTAL, (1 - skill) * _TOTAL, passages.max() + 1)[passages]
    gold = dice.integers(LABELS, size=ITEMS)
    errs = dice.random((PEOPLE, ITEMS)) >= chance
    answers = (gold + errs * dice.integers(1, LABELS, (PEOPLE, ITEMS))) % LABELS
    counts = (answers[:, :, None] == np.arange(LABELS)).sum(axis=0)
    wins = counts == counts.max(axis=1, keepdims=True)
    ballots = Ballots(
        items=Items([""] * ITEMS, [(label,) for label in gold.tolist()], passages),
        names=[""] * PEOPLE,
        answers=range(LABELS),
        item=np.tile(np.arange(ITEMS), PEOPLE),
        annotator=np.repeat(np.arange(PEOPLE), ITEMS),
        answer=answers.ravel(),
        seconds=np.zeros(answers.size),
    )
    return wins[np.arange(ITEMS), gold] / wins.sum(axis=1), 1 - errs.mean(axis=0), ballots


def coverage(accuracy, passage_size, studies):
    dice = np.random.default_rng([round(accuracy * 100), passage_size])
    skill, alpha = truths(accuracy)
    passages = np.arange(ITEMS) // passage_size
    hits = defaultdict(list)

    def count(name, bounds, truth):
        hits[name].append(bounds[0] <= truth <= bounds[1])

    for number in range(studies):
        tasks = [_task(dice, skill, passages) for _ in range(TASKS)]
        vote, individual, ballots = tasks[0]
        estimates = [intervals.accuracy(each[0], passages) for each in tasks]
        count("vote", estimates[0].interval, accuracy)
        count("overall", intervals.overall(estimates).interval, accuracy)
        count("mean individual", intervals.mean(individual, passages).interval, skill)
        count(
            "difference",
            judge([[(Side(vote, passages), Side(_task(dice, truths(0.8)[0], passages)[0], passages))]], 0)[0].interval,
            accuracy - 0.8,
        )
        # The labels are alike, so that the true macro-F1 is the true accuracy.
        count("macro-F1", score(BY_MACRO_F1, headline_sheet(BY_MACRO_F1, ballots), 0).estimate.interval, accuracy)
        try:
            count("alpha", agreement(ballots, BY_MACRO_F1.distance).alpha_interval, alpha)
        except Undefined:
            hits["alpha"].append(False)
        graded = individual + np.minimum(individual, 1 - individual) * dice.uniform(-1, 1, ITEMS)
        count("graded", intervals.bootstrapped(graded, passages, number).interval, skill)
    return {name: 100 * np.mean(own) for name, own in hits.items()}


if __name__ == "__main__":
    found = {(accuracy, size): coverage(accuracy, size, 4000) for size in PASSAGE_SIZES for accuracy in ACCURACIES}
    for name in next(iter(found.values())):
        for size in PASSAGE_SIZES:
            print(f"| {name} | {size} |", " | ".join(f"{found[each, size][name]:.1f}" for each in ACCURACIES), "|")
