"""Coverage with strata, sets and ratings, by seeded simulation: python -m tests.support.coverage_of_kinds [STUDIES]

Three simulated annotators answer a large population of items, and the truth is the value on all of it.
A study draws 100 of them. Each item has a difficulty that the annotators share.
"""

import sys
from collections import defaultdict
from functools import cache
from itertools import compress, count

import numpy as np
from scipy.special import expit, logit

from annotator.core.spec import Field, Label, Scale, Task
from annotator.kinds import kind_of
from annotator.kinds.inputs import Entity
from annotator.results.task_scores import headline_sheet, score
from annotator.scoring import sheets
from annotator.scoring.agreement import agreement
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.verdicts import Side, judge

SKILLS = {"low": 0.6, "middle": 0.8, "high": 0.95}
ITEMS, PEOPLE, POPULATION = 100, 3, 20_000
# The number of items that each subject gives. Which subject gives how many is drawn anew for each study.
EVEN_DRAWS = {
    "5 subjects": [20] * 5,
    "22 subjects": [5] * 12 + [4] * 10,
    "52 subjects": [2] * 48 + [1] * 4,
    "67 subjects": [2] * 33 + [1] * 34,
    "30 items of 67 subjects": [1] * 30 + [0] * 37,
}
# The small subject is always the hardest.
UNEVEN_DRAWS = {"subjects of 1, 33, 33 and 33": [1, 33, 33, 33], "subjects of 4, 48 and 48": [4, 48, 48]}
DESIGNS = EVEN_DRAWS | UNEVEN_DRAWS
LABEL_RATES = np.array([0.46, 0.18, 0.16, 0.11, 0.08, 0.025])
# Entities of each type to a passage: 2.3 in all, the rarest type a third as common as the commonest.
TYPE_RATES = np.array([0.28, 0.11, 0.27, 0.22, 0.18, 0.11, 0.34, 0.28, 0.33, 0.16])
METRICS = {
    "multi-label": ("macro_f1", "micro_f1"),
    "entities": ("strict_f1", "cluener"),
    "rating": ("pearson", "spearman"),
}
_NAMES = "abcdefghij"


def _kind(name, metric=""):
    settings = {"scale": Scale(0, 5, 1)} if name == "rating" else {"labels": list(map(Label, _NAMES))}
    return kind_of(Task("simulated", [Field("text")], kind=name, metric=metric, **settings))


def ballots_of(golds, by_item, strata=None):
    """`by_item` has each person's answer to each item."""
    codes = defaultdict(count().__next__)
    answer = np.array([[codes[each] for each in own] for own in by_item])
    size, people = answer.shape
    return Ballots(
        items=Items([""] * size, [(gold,) for gold in golds], np.arange(size), strata),
        names=list(_NAMES[:people]),
        answers=list(codes),
        item=np.repeat(np.arange(size), people),
        annotator=np.tile(np.arange(people), size),
        answer=answer.ravel(),
        seconds=np.zeros(answer.size),
    )


def _drawn(golds, by_item, chosen, strata=None):
    return ballots_of([golds[each] for each in chosen], [by_item[each] for each in chosen], strata)


def _sheets(kind, ballots):
    return {"panel": headline_sheet(kind, ballots), "mean individual": sheets.of_individuals(ballots)}


def _chances(dice, skills):
    """Each item's chance of a right answer, around its skill."""
    return dice.beta(4 * skills, 4 * (1 - skills))


def _choices(dice, chances, people):
    """The gold is always a, of four options."""
    shape = (len(chances), people)
    wrong = (dice.random(shape) >= chances[:, None]) * dice.integers(1, 4, shape)
    return np.array(list(_NAMES))[wrong].tolist()


def _subject_skills(design, skill):
    return expit(logit(skill) + np.linspace(-1.2, 1.2, len(DESIGNS[design])))


def _strata(dice, design):
    sizes = dice.permutation(DESIGNS[design]) if design in EVEN_DRAWS else DESIGNS[design]
    return np.repeat(np.arange(len(sizes)), sizes)


def _holds(bounds, truth):
    return bounds[0] <= truth <= bounds[1]


def _percentages(hits):
    return {name: 100 * float(np.mean(own)) for name, own in hits.items()}


def stratified(design, skill, studies):
    """Coverage of the mean over subjects."""
    dice, kind, skills = np.random.default_rng([1, round(100 * skill)]), _kind("choice"), _subject_skills(design, skill)
    each = POPULATION // len(skills)
    by_item = _choices(dice, _chances(dice, np.repeat(skills, each)), PEOPLE)
    golds = ["a"] * len(by_item)
    truths = {name: kind.headline.value(sheet) for name, sheet in _sheets(kind, ballots_of(golds, by_item)).items()}
    hits = defaultdict(list)
    for _ in range(studies):
        strata = _strata(dice, design)
        ballots = _drawn(golds, by_item, strata * each + dice.integers(each, size=len(strata)), strata)
        for name, sheet in _sheets(kind, ballots).items():
            hits[name].append(_holds(score(kind, sheet, 0).estimate.interval, truths[name]))
    return _percentages(hits)


def false_alarms(design, skill, studies):
    """Against a model with the same mean over subjects. The "opposite" one is best where people are worst."""
    dice, kind, skills = np.random.default_rng([2, round(100 * skill)]), _kind("choice"), _subject_skills(design, skill)

    def side(chances, people, strata):
        ballots = ballots_of(["a"] * len(strata), _choices(dice, chances, people), strata)
        scores = score(kind, sheets.of_individuals(ballots), 0).item_scores
        return Side(scores, ballots.items.passages, weights=ballots.items.weights)

    hits, disagreements = defaultdict(list), []
    for number in range(studies):
        strata = _strata(dice, design)
        chances = _chances(dice, skills[strata])
        person, model = side(chances, 1, strata), side(chances, 1, strata)
        for name, contest in {
            "one person": (person, model),
            "mean individual": (side(chances, PEOPLE, strata), model),
            "opposite": (person, side(skills[::-1][strata], 1, strata)),
        }.items():
            [found] = judge([[contest]], number)
            hits[name].append(found.outcome != "not distinguishable")
            disagreements.append(hits[name][-1] == _holds(found.interval, 0))
    return _percentages(hits | {"interval disagrees": disagreements})


def _label_sets(dice, chances):
    """Each label is added in error as often as it is missed."""
    gold = dice.random((POPULATION, 1, len(LABEL_RATES))) < LABEL_RATES
    errs = (1 - chances)[:, None, None] * np.where(gold, 1, LABEL_RATES / (1 - LABEL_RATES))
    given = gold ^ (dice.random((POPULATION, PEOPLE, len(LABEL_RATES))) < errs)
    rows = [[tuple(compress(_NAMES, each)) for each in own] for own in np.concatenate([gold, given], axis=1).tolist()]
    return [own[0] for own in rows], [own[1:] for own in rows]


def _entities(dice, chances):
    """An entity that is not found is missed, cut differently or given the next type. Some texts are repeated."""

    def marked(place, label, text, slip):
        label = (label + (slip == 3)) % len(TYPE_RATES)
        return Entity(10 * place, 10 * place + 2 + (slip == 2), _NAMES[label], f"{text}{'x' * (slip == 2)}")

    golds, by_item = [], []
    for chance, sizes in zip(chances, dice.poisson(TYPE_RATES, (POPULATION, len(TYPE_RATES))), strict=True):
        labels = np.repeat(np.arange(len(sizes)), sizes).tolist()
        wanted = list(zip(count(), labels, dice.integers(5, size=len(labels)).tolist()))
        slips = (dice.random((PEOPLE, len(labels))) >= chance) * dice.integers(1, 4, (PEOPLE, len(labels)))
        gold, *given = (
            tuple(marked(*each, slip) for each, slip in zip(wanted, own, strict=True) if slip != 1)
            for own in [[0] * len(labels), *slips.tolist()]
        )
        golds.append(gold)
        by_item.append(given)
    return golds, by_item


def _ratings(dice, chances):
    """Whole numbers from 0 to 5, skewed to the low end. Hard items mislead everyone alike, and some by a lot."""
    gold, spread = 5 * dice.beta(1.2, 2, POPULATION), 2 * np.sqrt(1 - chances)[:, None]
    noise = 0.6 * dice.normal(size=(POPULATION, 1)) + 0.8 * dice.normal(size=(POPULATION, PEOPLE))
    return gold.round(1).tolist(), np.clip((gold[:, None] + spread * noise).round() + 0.0, 0, 5).tolist()


@cache
def _population(name, skill):
    dice = np.random.default_rng([3, round(100 * skill)])
    make = {"multi-label": _label_sets, "entities": _entities, "rating": _ratings}[name]
    return make(dice, _chances(dice, np.full(POPULATION, skill)))


def _studies(name, skill, studies):
    dice = np.random.default_rng([4, round(100 * skill)])
    return (_drawn(*_population(name, skill), dice.integers(POPULATION, size=ITEMS)) for _ in range(studies))


def of_metric(name, metric, skill, studies):
    kind, hits = _kind(name, metric), defaultdict(list)
    everything = _sheets(kind, ballots_of(*_population(name, skill)))
    truths = {who: kind.headline.value(sheet) for who, sheet in everything.items()}
    for ballots in _studies(name, skill, studies):
        for who, sheet in _sheets(kind, ballots).items():
            hits[who].append(_holds(score(kind, sheet, 0).estimate.interval, truths[who]))
    return _percentages(hits)


def of_alpha(name, skill, studies):
    distance = _kind(name).distance
    truth = agreement(ballots_of(*_population(name, skill)), distance).alpha
    hits = [_holds(agreement(ballots, distance).alpha_interval, truth) for ballots in _studies(name, skill, studies)]
    return _percentages({"alpha": hits})


def _print_row(title, simulate, *settings, studies):
    found = [simulate(*settings, skill, studies) for skill in SKILLS.values()]
    cells = (" / ".join(f"{own[name]:.1f}" for own in found) for name in found[0])
    print(f"| {title} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    STUDIES = int(sys.argv[1]) if sys.argv[1:] else 2000
    print(f"Each cell is at {' / '.join(SKILLS)} skill.\nCoverage: the panel; the mean individual")
    for design in DESIGNS:
        _print_row(f"Accuracy, {design}", stratified, design, studies=STUDIES)
    for name, metrics in METRICS.items():
        for metric in metrics:
            _print_row(f"`{metric}`, {name}", of_metric, name, metric, studies=STUDIES // 2)  # a jackknife is slow
    _print_row("Interval alpha", of_alpha, "rating", studies=STUDIES)
    _print_row("MASI alpha", of_alpha, "multi-label", studies=STUDIES)
    print("False alarms: one person; the mean individual; an opposite model; then how often the interval disagrees")
    for design in DESIGNS:
        _print_row(design, false_alarms, design, studies=STUDIES)
