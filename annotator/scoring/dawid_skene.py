"""Dawid and Skene's (1979) estimate of each item's label, from the answers alone."""

from annotator.scoring.arrays import Floats, Ints, distinct, np

_FLOOR = 1e-10


def posteriors(
    item: Ints, annotator: Ints, label: Ints, items: int, *, tolerance: float = 1e-5, rounds: int = 100
) -> Floats:
    """Labels by items. Starts from the vote, and stops when the log-likelihood per answer gains under `tolerance`."""
    labels = int(label.max()) + 1
    # Only the (annotator, label) pairs that occur have a column in the confusion matrices.
    pairs, pair = distinct(annotator * labels + label)
    owner = pairs // labels
    belief = np.bincount(label * items + item, minlength=labels * items).reshape(labels, items).astype(float)
    answered = belief.sum(axis=0) > 0
    belief /= np.maximum(belief.sum(axis=0), 1)
    best = -np.inf
    for _ in range(rounds):
        for truth in range(labels):
            prior = max(float(belief[truth][answered].mean()), _FLOOR)
            confusion = np.maximum(np.bincount(pair, belief[truth][item]), _FLOOR)
            confusion /= np.bincount(owner, confusion)[owner]
            belief[truth] = np.log(prior) + np.bincount(item, np.log(confusion)[pair], items)
        peak = belief.max(axis=0)
        np.exp(belief - peak, out=belief)
        mass = belief.sum(axis=0)
        belief /= mass
        likelihood = float((peak + np.log(mass))[answered].sum()) / len(item)
        if likelihood - best < tolerance:
            break
        best = likelihood
    belief[:, ~answered] = 0
    return belief
