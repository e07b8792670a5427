"""Models against people, on the same items and with the same scorer."""

from collections.abc import Mapping, Sequence
from operator import is_

import numpy as np
from msgspec import structs

from annotator.core.records import ModelAnswer
from annotator.kinds import Kind
from annotator.results.record import Comparison, Difference, OwnScore, Verdict, percent
from annotator.results.task_scores import every_metric, headline_sheet, score
from annotator.scoring import paired, sheets
from annotator.scoring.arrays import Floats, Ints
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.sheets import Sheet

_LEVEL = 0.05
_SAME_SCORE = 0.01


def compare_models(
    kind: Kind, ballots: Ballots, models: Mapping[str, Sequence[ModelAnswer]], seed: int
) -> list[Comparison]:
    """Each model has an answer for each of the items. No answer is wrong."""
    items = ballots.items
    if not (models and items.has_gold):
        return []
    worst = [_sheet(items, answers, unclear_is_right=False) for answers in models.values()]
    scored = [score(kind, sheet, seed) for sheet in worst]
    at_best = [
        kind.headline.item_scores(_sheet(items, answers, unclear_is_right=True))
        if any(each.unclear for each in answers)
        else own.item_scores
        for answers, own in zip(models.values(), scored, strict=True)
    ]
    against_headline, against_individual = (
        _at_both_bounds(
            kind.headline.item_scores(people), [each.item_scores for each in scored], at_best, ballots, seed
        )
        for people in (headline_sheet(kind, ballots), sheets.of_individuals(ballots))
    )
    return [
        Comparison(
            name=name,
            score=(lowest := 100 * scored[index].estimate.value),
            ci=percent(scored[index].estimate.interval),
            metrics=every_metric(kind, worst[index]),
            unreadable=sum(each.value is None for each in answers),
            unclear=(unclear := sum(each.unclear for each in answers)),
            ruled=sum(each.ruled for each in answers),
            bounds=(lowest, 100 * float(at_best[index].mean()) if unclear else lowest),
            harness=_own_score(kind, items, answers),
            against_headline=against_headline[index],
            against_individual=against_individual[index],
        )
        for index, (name, answers) in enumerate(models.items())
    ]


def _sheet(items: Items, answers: Sequence[ModelAnswer], *, unclear_is_right: bool) -> Sheet:
    pairs = zip(answers, items.golds, strict=True)
    values = (gold[0] if each.unclear and unclear_is_right else each.value for each, gold in pairs)
    return sheets.of_lists(items, ([] if value is None else [value] for value in values))


def _own_score(kind: Kind, items: Items, answers: Sequence[ModelAnswer]) -> OwnScore | None:
    theirs = [each.own_score for each in answers if each.own_score is not None]
    if len(theirs) < len(answers):
        return None
    differs_on = [
        item
        for item, gold, each, own in zip(items.ids, items.golds, answers, theirs, strict=True)
        if not each.unclear and abs(kind.item_metric.score(each.value, gold) - own) > _SAME_SCORE
    ]
    return OwnScore(100 * float(np.mean(theirs)), differs_on)


def _at_both_bounds(
    human: Floats, worst: list[Floats], best: list[Floats], ballots: Ballots, seed: int
) -> list[Difference]:
    """A verdict is given only if it holds at both."""
    found = _differences(human, worst, ballots, seed)
    if all(map(is_, worst, best)):
        return found
    return [
        low
        if own is other or low.verdict == high.verdict
        else structs.replace(low, verdict="depends on unclear replies")
        for low, high, own, other in zip(found, _differences(human, best, ballots, seed), worst, best, strict=True)
    ]


def _differences(human: Floats, models: list[Floats], ballots: Ballots, seed: int) -> list[Difference]:
    passages = ballots.items.passages
    tests = [_test(human, model, passages, seed) for model in models]
    adjusted = paired.holm([cautious for _, _, cautious in tests])
    return [
        Difference(
            human=100 * float(human.mean()),
            difference=100 * float((human - model).mean()),
            ci=percent(paired.difference_interval(human - model, passages)),
            test=test,
            p=p,
            p_holm=p_holm,
            verdict=_verdict(float((human - model).mean()), p_holm),
        )
        for model, (test, p, _), p_holm in zip(models, tests, adjusted, strict=True)
    ]


def _verdict(gap: float, p: float) -> Verdict:
    if p >= _LEVEL:
        return "not distinguishable"
    return "panel ahead" if gap > 0 else "model ahead"


def _test(human: Floats, model: Floats, passages: Ints, seed: int) -> tuple[str, float, float]:
    """The test, its p, and the p that the verdict rests on: McNemar alone would not allow for shared passages."""
    by_passage = paired.sign_flip(human - model, passages, seed)
    if not np.isin(np.concatenate([human, model]), (0, 1)).all():
        return "sign-flip", by_passage, by_passage
    p = paired.mcnemar(int((human > model).sum()), int((human < model).sum()))
    return "exact McNemar", p, max(p, by_passage)
