"""False alarms of the overall test, and the coverage of `population_ci`: python -m tests.support.claims

Items differ in difficulty, which everyone shares. A wrong answer is any other of four labels.
"""

import numpy as np

from annotator.core.spec import Field, Label, Task
from annotator.kinds import kind_of
from annotator.results.record import Result
from annotator.results.task_scores import add_scores, score_task
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.verdicts import Side, judge

ITEMS, LABELS, USUAL = 100, 4, 0.75
KIND = kind_of(Task("simulated", [Field("text")], labels=[Label("a"), Label("b")]))


def _right(dice, skills, passages):
    """A row for each answerer. Their mean chance is their skill, and passages are easy or hard for all alike."""
    ease = dice.uniform(-1, 1, passages.max() + 1)[passages]
    skills = np.asarray(skills)[:, None]
    return dice.random((len(skills), len(passages))) < skills + np.minimum(skills, 1 - skills) * ease


def false_alarms(studies, *, sizes=(ITEMS,) * 9, models=1, passage_size=1, uneven=0.0, skill=USUAL):
    """The share of studies in which any model is told from one person, and from another model, whose equal it is.

    With `uneven`, a model is that much better at some tasks and worse at others, and equal overall.
    """
    dice, alarms = np.random.default_rng([len(sizes), models, passage_size]), []
    for number in range(studies):
        people, sides = [], []
        for size, edge in zip(sizes, np.linspace(-uneven, uneven, len(sizes)), strict=True):
            passages = np.arange(size) // passage_size
            right = _right(dice, [skill] * 3 + [skill + edge] * models + [skill], passages).astype(float)
            people.append(Side(right[:3].mean(axis=0), passages))
            sides.append([Side(each, passages) for each in right[3:]])
        *runs, other = zip(*sides, strict=True)
        families = ([list(zip(rival, run, strict=True)) for run in runs] for rival in (people, other))
        alarms.append([any(each.p_holm < 0.05 for each in judge(family, number)) for family in families])
    return 100 * np.mean(alarms, axis=0)


def _ballots(dice, skills, per_item):
    right = _right(dice, skills, np.arange(ITEMS))
    chosen = dice.random((ITEMS, len(skills))).argsort(axis=1) < (per_item or len(skills))
    item, person = np.nonzero(chosen)
    return Ballots(
        items=Items([""] * ITEMS, [(0,)] * ITEMS, np.arange(ITEMS)),
        names=list(map(str, range(len(skills)))),
        answers=range(LABELS),
        item=item,
        annotator=person,
        answer=np.where(right[person, item], 0, dice.integers(1, LABELS, len(item))),
        seconds=np.zeros(len(item)),
    )


def population_coverage(studies, people, spread, *, tasks=1, per_item=None):
    """The share of studies that hold the population's score, by `population_ci` and over items alone; its width."""
    dice, found = np.random.default_rng([people, spread, tasks]), []
    for _ in range(studies):
        skills = USUAL + np.clip(dice.normal(0, spread / 100, people), -0.24, 0.24)
        result = Result(protocol="")
        add_scores(result, [score_task(KIND, _ballots(dice, skills, per_item), 0)[1] for _ in range(tasks)])
        covered = [low <= 100 * USUAL <= high for low, high in (result.population_ci, result.mean_individual_ci)]
        found.append([*(100 * each for each in covered), result.population_ci[1] - result.population_ci[0]])
    return np.mean(found, axis=0)


DESIGNS = {
    "Nine tasks of 100 items": {},
    "The same, with five models": {"models": 5},
    "Four items to a passage": {"passage_size": 4},
    "Tasks of 20, 100 and 500 items": {"sizes": (20, 100, 500)},
    "Up to 15 points better at some tasks, and worse at others": {"uneven": 0.15},
    "One task, at a score of 98": {"sizes": (100,), "skill": 0.98},
    "Two tasks, at a score of 95": {"sizes": (100, 100), "skill": 0.95},
}

if __name__ == "__main__":
    for name, design in DESIGNS.items():
        print(f"| {name} |", " | ".join(f"{each:.1f}" for each in false_alarms(4000, **design)), "|", flush=True)
    for name, design in {
        "One task": {},
        "Nine tasks": {"tasks": 9},
        "One task, three to an item": {"per_item": 3},
    }.items():
        for people in (3, 5, 10):
            cells = (population_coverage(1000, people, spread, **design) for spread in (0, 5, 10))
            print(f"| {name} | {people} |", " | ".join(f"{a:.1f} ({b:.0f}), {c:.0f} wide" for a, b, c in cells), "|")
