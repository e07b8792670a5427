"""Whether a file with no text is for the study's split. Another split may have the same length and ids.

Both of the signs here can show that it is. Neither can show that it is not, so the user has the last word.
"""

import math
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean, pvariance

from annotator.core.records import Answer, DrawnItem, Gold, ModelAnswer
from annotator.scoring.metrics import MeanMetric

_LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,18})[^0-9]*+$")
_SHUFFLES, _MOST_ITEMS = 20, 1000
_Z = 2.33  # one side of the normal curve, at 1%


def are_distinctive(ids: Sequence[str]) -> bool:
    """Unlike 0, 1, 2 or q10, q20, q30, which only count the rows, and so are the same in every split."""
    numbers = [int(found[1]) for each in ids if (found := _LAST_NUMBER.search(each))]
    steps = Counter(second - first for first, second in pairwise(numbers))
    return len(ids) > 2 and 2 * max(steps.values(), default=0) < len(ids) - 1


def in_counting_order(ids: Iterable[str]) -> list[str]:
    return sorted(set(ids), key=lambda each: (len(each), each))


def fit_the_golds(metric: MeanMetric, given: Iterable[ModelAnswer], items: Iterable[DrawnItem]) -> bool:
    """Whether they do so better than answers to other items would."""
    pairs = [(each, answer) for each, answer in zip(items, given, strict=True) if each.gold][:_MOST_ITEMS]
    pairs.sort(key=lambda pair: pair[0].origin.rows[0][0])
    answers, golds = [answer.value for _, answer in pairs], [each.gold for each, _ in pairs]
    if len(set(golds)) < 2:
        return False
    # Two splits that are both sorted by label have the same golds, line for line.
    if _beat_a_shuffle(metric, [gold[0] for gold in golds[:-1]], golds[1:]):
        return False
    return not any(map(metric.is_mistake, answers, golds)) or _beat_a_shuffle(metric, answers, golds)


def _beat_a_shuffle(metric: MeanMetric, answers: Sequence[Answer | None], golds: Sequence[Gold]) -> bool:
    """With one item to spare, as a single lucky hit is far from the mean where there are many labels."""
    dice, count = random.Random(0), len(golds)
    by_luck = [score for _ in range(_SHUFFLES) for score in map(metric.score, dice.sample(answers, count), golds)]
    lead = sum(map(metric.score, answers, golds)) - count * fmean(by_luck)
    return lead > _Z * math.sqrt(count * pvariance(by_luck)) + 1
