"""Krippendorff's alpha and Fleiss' kappa for nominal answers, in time and memory linear in the answers."""

from typing import NamedTuple

import numpy as np

from annotator.stats import intervals
from annotator.stats.intervals import Ints


class Undefined(Exception):
    """Agreement has no value here; the message says why."""


class Agreement(NamedTuple):
    alpha: float
    alpha_interval: tuple[float, float]
    fleiss_kappa: float


def agreement(item: Ints, label: Ints, count: Ints, passages: Ints) -> Agreement:
    """`count[k]` people gave `label[k]` to `item[k]`. `passages` has an entry for every item."""
    items = len(passages)
    pairable = np.bincount(item, count, items)[item] >= 2
    item, label, count = item[pairable], label[pairable], count[pairable]
    if not len(item):
        raise Undefined("no item has answers from two people")
    if label.min() == label.max():
        raise Undefined("only one label was used")

    size = np.bincount(item, count, items).astype(float)
    total = float(size.sum())
    agreeing = np.bincount(item, count * (count - 1), items) / np.maximum(size * (size - 1), 1)
    disagreeing = size * (1 - agreeing)
    shares = np.bincount(label, count) / total
    by_chance = 1 - float(shares @ shares)
    observed = float(disagreeing.sum()) / total
    expected = by_chance * total / (total - 1)

    # Each item's pull on observed / expected disagreement, in units of the first.
    pull_on_chance = -2 * np.bincount(item, count * (shares[label] - 1 + by_chance), items)
    residuals = disagreeing - observed * size - observed / by_chance * pull_on_chance
    used = size > 0
    by_passage, sizes = intervals.passage_sums(residuals[used], passages[used])
    sums, _ = intervals.passage_sums(1 - agreeing[used], passages[used])
    effective = intervals.effective_items(observed, intervals.variance_of_mean(by_passage, total), sums, sizes)
    low, high = intervals.wilson(observed, effective)

    # Fleiss weighs items equally, which is his formula when all have as many answers.
    item_shares = np.bincount(label, count / size[item]) / np.count_nonzero(used)
    chance = float(item_shares @ item_shares)
    kappa = (float(agreeing[used].mean()) - chance) / (1 - chance)
    return Agreement(1 - observed / expected, (max(1 - high / expected, -1.0), 1 - low / expected), kappa)
