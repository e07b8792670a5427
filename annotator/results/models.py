"""Models against people, on the same items and with the same scorer."""

from collections.abc import Mapping, Sequence

import numpy as np

from annotator.core.records import Answer
from annotator.kinds import Kind
from annotator.results.record import Comparison, Difference, Verdict, percent
from annotator.results.task_scores import every_metric, headline_sheet, score
from annotator.scoring import paired, sheets
from annotator.scoring.arrays import Floats, Ints
from annotator.scoring.ballots import Ballots

_LEVEL = 0.05


def compare_models(
    kind: Kind, ballots: Ballots, predictions: Mapping[str, Sequence[Answer | None]], seed: int
) -> list[Comparison]:
    """Each model has a prediction for each of the items. None is one that could not be read: it is wrong."""
    if not (predictions and ballots.items.has_gold):
        return []
    own = [
        sheets.of_lists(ballots.items, ([] if answer is None else [answer] for answer in answers))
        for answers in predictions.values()
    ]
    scored = [score(kind, sheet, seed) for sheet in own]
    against_headline, against_individual = (
        _differences(kind.headline.item_scores(people), [each.item_scores for each in scored], ballots, seed)
        for people in (headline_sheet(kind, ballots), sheets.of_individuals(ballots))
    )
    return [
        Comparison(
            name=name,
            score=100 * scored[index].estimate.value,
            ci=percent(scored[index].estimate.interval),
            metrics=every_metric(kind, own[index]),
            unreadable=sum(answer is None for answer in answers),
            against_headline=against_headline[index],
            against_individual=against_individual[index],
        )
        for index, (name, answers) in enumerate(predictions.items())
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
