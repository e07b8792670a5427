"""Whether a model could do the panel's work on items with no gold."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from annotator.core.records import Answer, ModelAnswer
from annotator.kinds import Kind
from annotator.results.record import Interval, JudgeResult, JudgeVerdict, percent
from annotator.scoring import alt_test, intervals
from annotator.scoring.arrays import Floats
from annotator.scoring.ballots import Ballots

_PASSES_FROM = 0.5


def judge_result(
    kind: Kind, ballots: Ballots, name: str, given: Sequence[ModelAnswer], epsilon: float
) -> JudgeResult | None:
    """`given` has an entry for each item. None if no item has two people's answers."""
    ballots = alt_test.shared(ballots)
    if not (used := ballots.responses > 0).any():
        return None

    def closeness(first: Answer, second: Answer) -> float:
        return kind.item_metric.score(first, (second,))

    def mean(scores: Floats) -> tuple[float, Interval]:
        by_item = ballots.items.sums(ballots.item, np.nan_to_num(scores))[used] / ballots.responses[used]
        estimate = intervals.mean(by_item, ballots.items.passages[used])
        return 100 * estimate.value, percent(estimate.interval)

    answers, unclear = [each.value for each in given], np.array([each.unclear for each in given])
    agreeing = alt_test.duels(ballots, answers, closeness)
    misfits = alt_test.duels(ballots, answers, kind.misfit or (lambda first, second: 1 - closeness(first, second)))
    worst, best = (alt_test.alt_test(misfits, epsilon, granted) for granted in (unclear & False, unclear))
    (agreement, agreement_ci), (theirs, their_ci) = mean(agreeing.judges), mean(agreeing.own)
    counted = [each for each, is_used in zip(given, used, strict=True) if is_used]
    swayed = [each.swayed for each in counted if each.swayed is not None]
    return JudgeResult(
        name=name,
        items=len(counted),
        agreement=agreement,
        agreement_ci=agreement_ci,
        human_agreement=theirs,
        human_agreement_ci=their_ci,
        winning_rate=worst.winning_rate,
        advantage=worst.advantage,
        epsilon=epsilon,
        p_values=sorted(worst.p),
        verdict=_verdict(worst.winning_rate, best.winning_rate),
        unreadable=sum(each.value is None for each in counted),
        unclear=sum(each.unclear for each in counted),
        swayed=100 * fmean(swayed) if swayed else None,
    )


def _verdict(least: float | None, most: float | None) -> JudgeVerdict:
    if least is None or most is None:
        return "too few items"
    return "passes" if least >= _PASSES_FROM else "fails" if most < _PASSES_FROM else "depends on unclear replies"


def in_both_orders(kind: Kind, first: ModelAnswer, second: ModelAnswer) -> ModelAnswer:
    """The second was given with the outputs turned once."""
    ruled = first.ruled or second.ruled
    if first.value is None or second.value is None:
        could_be_read = all(each.unclear or each.value is not None for each in (first, second))
        return ModelAnswer(value=None, unclear=could_be_read, ruled=ruled)
    other = kind.answer.turned(second.value, 1)
    return ModelAnswer(value=kind.answer.between(first.value, other), ruled=ruled, swayed=other != first.value)


def best_first(found: Sequence[JudgeResult | None]) -> list[JudgeResult]:
    return sorted(filter(None, found), key=lambda each: (-each.advantage, each.name))
