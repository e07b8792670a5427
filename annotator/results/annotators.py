"""Each annotator's own figures, and reasons to look at their work."""

from collections.abc import Collection, Mapping

import numpy as np

from annotator.kinds import Kind
from annotator.results.record import AnnotatorResult
from annotator.scoring import sheets
from annotator.scoring.arrays import Floats, Ints
from annotator.scoring.ballots import ABSTAINED, Ballots, Items
from annotator.scoring.distances import Undefined

_ENOUGH_TO_JUDGE = 20
_FASTEST_PLAUSIBLE_SECONDS = 1.0
_CONSTANT_SHARE, _CONSTANT_MARGIN = 0.9, 0.25


def commonest_gold_share(items: Items) -> float:
    golds, codes = items.coded_golds
    counts: dict[object, int] = {}
    for gold, count in zip(golds, np.bincount(codes).tolist(), strict=True):
        for answer in gold:
            counts[answer] = counts.get(answer, 0) + count
    return max(counts.values(), default=0) / len(items)


def annotator_results(
    kind: Kind,
    ballots: Ballots,
    training: Mapping[str, float] = {},
    pass_mark: float | None = None,
    excluded: Collection[str] = (),
) -> list[AnnotatorResult]:
    closeness, scores = _closeness_to_colleagues(kind, ballots), _own_scores(kind, ballots)
    usual_share = commonest_gold_share(ballots.items)
    by_annotator = np.split(np.argsort(ballots.annotator, kind="stable"), np.cumsum(np.bincount(ballots.annotator)))
    results = []
    for name, own in zip(ballots.names, by_annotator, strict=False):
        if not len(own):
            continue
        timed, shared = (each[~np.isnan(each)] for each in (ballots.seconds[own], closeness[own]))
        median = float(np.median(timed)) if len(timed) else None
        marks = {
            "implausibly fast": len(timed) >= _ENOUGH_TO_JUDGE and (median or 0) < _FASTEST_PLAUSIBLE_SECONDS,
            "constant answers": _is_constant(ballots.answer[own], usual_share),
            "below the pass mark": is_below(training.get(name), pass_mark),
        }
        results.append(
            AnnotatorResult(
                name=name,
                items=len(own),
                abstentions=int(np.count_nonzero(ballots.answer[own] == ABSTAINED)),
                score=scores.get(name),
                agreement=100 * float(shared.mean()) if len(shared) else None,
                training=training.get(name),
                median_seconds=median,
                marks=[mark for mark, applies in marks.items() if applies],
                excluded=name in excluded,
            )
        )
    return results


def is_below(training_score: float | None, pass_mark: float | None) -> bool:
    return training_score is not None and pass_mark is not None and training_score < pass_mark


def _own_scores(kind: Kind, ballots: Ballots) -> dict[str, float]:
    if not (ballots.items.has_gold and len(ballots.item)):
        return {}
    values = kind.headline.by_person(sheets.of_individuals(ballots))
    return {ballots.names[person]: 100 * value for person, value in values.items()}


def _closeness_to_colleagues(kind: Kind, ballots: Ballots) -> Floats:
    """For each response, one minus its mean distance to the item's other votes; NaN where there is none."""
    closeness, tally = np.full(len(ballots.item), np.nan), ballots.tally
    try:
        apart = kind.distance.to_colleagues(ballots)
    except Undefined:
        return closeness
    others = ballots.items.sums(tally.item, tally.votes)[tally.item] - 1
    closeness[ballots.answer != ABSTAINED] = (1 - apart / np.where(others > 0, others, np.nan))[tally.entry]
    return closeness


def _is_constant(answers: Ints, usual_share: float) -> bool:
    commonest = np.bincount(answers - ABSTAINED).max() / len(answers)
    threshold = max(_CONSTANT_SHARE, min(usual_share + _CONSTANT_MARGIN, 1))
    return bool(len(answers) >= _ENOUGH_TO_JUDGE and commonest >= threshold and usual_share < 1)
