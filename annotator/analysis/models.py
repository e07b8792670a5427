"""Models against people, on the same items and with the same scorer."""

from collections.abc import Mapping, Sequence

import numpy as np

from annotator.analysis.result import Comparison, Difference, percent
from annotator.analysis.scoring import estimate
from annotator.analysis.vote import Tally
from annotator.stats import paired
from annotator.stats.intervals import Floats, Ints

_LEVEL = 0.05


def compare_models(votes: Tally, predictions: Mapping[str, Sequence[str | None]], seed: int) -> list[Comparison]:
    """Each model has a prediction for each of the tally's items. None is one that could not be read: it is wrong."""
    ballots, kind = votes.ballots, votes.ballots.kind
    if not (predictions and ballots.has_gold):
        return []
    nothing = dict.fromkeys(kind.metrics, 0.0)
    scored = [
        [
            nothing if answer is None else kind.scores(answer, gold)
            for answer, gold in zip(answers, ballots.golds, strict=True)
        ]
        for answers in predictions.values()
    ]
    scores = [np.array([each[kind.metric] for each in model]) for model in scored]
    against_headline = _differences(votes.headline(), scores, ballots.passages, seed)
    against_individual = _differences(votes.individual(kind.metric), scores, ballots.passages, seed)
    comparisons = []
    for index, (name, answers) in enumerate(predictions.items()):
        own = estimate(ballots, scores[index], seed)
        metrics = {metric: float(np.mean([each[metric] for each in scored[index]])) for metric in kind.metrics}
        metrics |= kind.corpus_scores([answer or "" for answer in answers], ballots.golds)
        comparisons.append(
            Comparison(
                name,
                100 * own.value,
                percent(own.interval),
                {metric: 100 * value for metric, value in metrics.items()},
                sum(answer is None for answer in answers),
                against_headline[index],
                against_individual[index],
            )
        )
    return comparisons


def _differences(human: Floats, models: list[Floats], passages: Ints, seed: int) -> list[Difference]:
    tests = [_test(human, model, passages, seed) for model in models]
    adjusted = paired.holm([cautious for _, _, cautious in tests])
    found = []
    for model, (test, p, _), p_holm in zip(models, tests, adjusted, strict=True):
        gap = 100 * float((human - model).mean())
        verdict = "not distinguishable" if p_holm >= _LEVEL else "panel ahead" if gap > 0 else "model ahead"
        interval = percent(paired.difference_interval(human - model, passages))
        found.append(Difference(100 * float(human.mean()), gap, interval, test, p, p_holm, verdict))
    return found


def _test(human: Floats, model: Floats, passages: Ints, seed: int) -> tuple[str, float, float]:
    """The test, its p, and the p that the verdict rests on: McNemar alone would not allow for shared passages."""
    by_passage = paired.sign_flip(human - model, passages, seed)
    if not np.isin(np.concatenate([human, model]), (0, 1)).all():
        return "sign-flip", by_passage, by_passage
    p = paired.mcnemar(int((human > model).sum()), int((human < model).sum()))
    return "exact McNemar", p, max(p, by_passage)
