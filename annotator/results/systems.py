"""The systems' figures. A study and a plain table both come this way."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from msgspec import structs

from annotator.results.record import Criterion, Judging, Leaning, SystemPair, SystemResult, TaskResult, percent
from annotator.scoring import paired
from annotator.scoring.judgements import NOBODY, Fit, Judgements, Ranker
from annotator.scoring.leanings import leanings


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _pairs(fit: Fit, ranked: Sequence[int], names: Sequence[str]) -> list[SystemPair]:
    """Each two that have a score, the better first."""
    pairs = list(combinations([each for each in ranked if not math.isnan(fit.scores[each])], 2))
    p = [float(fit.p[pair]) for pair in pairs]
    return [
        SystemPair(
            first=names[first],
            second=names[second],
            difference=float(fit.scores[first] - fit.scores[second]),
            p=own,
            p_holm=corrected,
            verdict="first ahead" if corrected < paired.LEVEL else "not distinguishable",
        )
        for (first, second), own, corrected in zip(pairs, p, paired.holm(p), strict=True)
    ]


def standings(fit: Fit, judged: Judgements) -> tuple[list[SystemResult], list[SystemPair]]:
    names, answers = judged.systems, np.bincount(judged.shown.ravel(), minlength=len(judged.systems))
    ranked = np.lexsort((np.array(names), -fit.plain.round(9), -fit.scores.round(9))).tolist()
    pairs = _pairs(fit, ranked, names)
    best, worst = dict.fromkeys(names, 1), dict.fromkeys(names, int((~np.isnan(fit.scores)).sum()))
    for pair in pairs:
        if pair.verdict == "first ahead":
            best[pair.second] += 1
            worst[pair.first] -= 1
    systems = [
        SystemResult(
            system=names[each],
            score=_known(fit.scores[each]),
            ci=None if math.isnan(fit.low[each]) else (float(fit.low[each]), float(fit.high[each])),
            rank=None if math.isnan(fit.scores[each]) else (best[names[each]], worst[names[each]]),
            strength=_known(fit.strengths[each]),
            mean=_known(fit.plain[each]),
            answers=int(answers[each]),
            lack=fit.lacks.get(each),
        )
        for each in ranked
    ]
    return systems, pairs


def add_systems(
    result: TaskResult,
    ranker: Ranker,
    judged: Judgements,
    alphas: Mapping[str, float | None],
    seed: int,
    *,
    by_prompt: bool = True,
) -> None:
    """`alphas` has each criterion, in the order of their codes."""
    by_people = judged.only(judged.annotator != NOBODY)
    if not len(by_people.value):
        return
    fit, criteria = ranker.fit(judged, seed), []
    for code, (name, alpha) in enumerate(alphas.items() if len(alphas) > 1 else ()):
        if len((own := judged.only(judged.criterion == code)).value):
            systems, pairs = standings(ranker.fit(own, seed), own)
            criteria.append(Criterion(criterion=name, systems=systems, pairs=pairs, alpha=alpha))
    first, longer = (
        each and Leaning(100 * each[0].value, percent(each[0].interval), each[1]) for each in leanings(by_people)
    )
    result.systems, pairs = standings(fit, judged)
    result.judging = Judging(
        score=ranker.score,
        prompts=int(np.count_nonzero(np.bincount(judged.prompt))),
        by_prompt=by_prompt,
        pairs=pairs,
        criteria=criteria,
        first_chosen=first,
        longer_chosen=longer,
        one_sided=fit.one_sided,
        identical=len(judged.value) - len(by_people.value),
    )


def add_scores_with_excluded(result: TaskResult, ranker: Ranker, judged: Judgements, seed: int) -> None:
    if result.systems:
        scores = dict(zip(judged.systems, ranker.fit(judged, seed).scores, strict=True))
        result.systems = [structs.replace(each, with_excluded=_known(scores[each.system])) for each in result.systems]
