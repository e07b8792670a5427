"""Telling that the answer column was sorted by itself: the rows are in random order, and yet the answers are not."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from math import exp, lgamma, log
from typing import Any

from annotator.core.text import fold

# Below these chances, the order of the answers is worth a warning, and is no accident.
DOUBTFUL, CERTAIN = 1e-2, 1e-9


def chance_of_order(cells: Sequence[str]) -> float:
    """Roughly how often answers to shuffled items would look as sorted as these do."""
    answers = list(map(fold, cells))
    single = [each for each, count in Counter(answers).items() if count == 1]
    orders = [order for keys in _sort_keys(single) for order in (keys, keys[::-1])]
    return exp(min(_log_chance_of_groups(answers), log(len(orders)) + min(map(_log_chance_of_rising, orders))))


def _log_factorial(number: int) -> float:
    return lgamma(number + 1)


def _log_chance_of_groups(answers: list[str]) -> float:
    """That equal answers stand together. Rows that were filled in after the sorting need not."""
    groups: dict[str, int] = {}
    for answer, run in groupby(answers):
        if answer in groups:
            break
        groups[answer] = len(list(run))
    grouped = sum(groups.values())
    ways = _log_factorial(len(groups)) + sum(map(_log_factorial, groups.values()))
    return min(0.0, ways - _log_factorial(grouped) + log(len(answers) - grouped + 1))


def _sort_keys(answers: list[str]) -> list[list[Any]]:
    """By code point, by pinyin, in which GB 18030 has its common characters, and as numbers."""
    keys: list[list[Any]] = [answers, [each.encode("gb18030", "replace") for each in answers]]
    with suppress(ValueError):
        keys.append(list(map(float, answers)))
    return keys


def _log_chance_of_rising(keys: list[Any]) -> float:
    """That so many are in rising order. Programs differ in how they sort text, so not all need be."""
    lowest_ends: list[Any] = []  # of a rising sequence of each length
    for key in keys:
        at = bisect_left(lowest_ends, key)
        lowest_ends[at : at + 1] = [key]
    rising = len(lowest_ends)
    return _log_factorial(len(keys)) - _log_factorial(len(keys) - rising) - 2 * _log_factorial(rising)
