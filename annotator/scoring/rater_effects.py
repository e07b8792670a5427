"""Mean ratings that allow for harsh and lenient raters: least squares, with a term for each rater and each prompt."""

from collections.abc import Sequence

from annotator.scoring.arrays import Floats, Ints, Mask, distinct, np, ratio
from annotator.scoring.judgements import Fit, Judgements, Lack, Uncertainty, largest_group

_MOSTLY = 0.8
_MOST_ROUNDS = 2000


def _joined(*codes: Ints) -> Ints:
    joined = codes[0]
    for each in codes[1:]:
        joined = distinct(joined * (int(each.max()) + 1) + each)[1]
    return joined


def _weights(judged: Judgements) -> Floats:
    """An output weighs the same however often it was rated, and so does each stratum of a system."""
    system = judged.shown[:, 0]
    output, part = _joined(system, judged.item, judged.criterion), _joined(system, judged.stratum)
    weights: Floats = 1 / np.bincount(output)[output]
    if judged.stratum.any():
        weights = weights / np.bincount(part, weights)[part]
    return weights / float(weights.mean())


def _left_over(values: Floats, factors: Sequence[Ints], weights: Floats) -> Floats:
    """What the factors' terms cannot explain. By conjugate gradients, as there may be thousands of terms."""
    sizes = [np.maximum(np.bincount(each, weights), 1e-300) for each in factors]

    def means(rest: Floats) -> Floats:
        parts = ((np.bincount(each, weights * rest) / size)[each] for each, size in zip(factors, sizes, strict=True))
        return sum(parts, np.zeros(len(rest)))

    rest, direction, before = values, np.zeros(len(values)), 1.0
    enough = 1e-20 * float(weights @ values**2)
    for _ in range(_MOST_ROUNDS):
        pull = means(rest)
        if (now := float(weights @ (rest * pull))) <= enough:
            break
        direction, before = pull + now / before * direction, now
        rest = rest - now / float(weights @ direction**2) * direction
    return rest


def _comparable(information: Floats, scale: float) -> Mask:
    """Two systems are, if nothing that the data leaves open could change the gap between them."""
    values, vectors = np.linalg.eigh(information)
    left_open = vectors[:, values < 1e-9 * scale]
    found: Mask = np.abs(left_open[:, None] - left_open[None]).sum(axis=2) < 1e-5
    return found


def _designs(judged: Judgements) -> list[list[Ints]]:
    """The best first. An item or a prompt gets a term only if most have several systems' outputs."""
    rater, found = distinct(judged.annotator)[1], []
    for codes in (judged.item, judged.prompt):
        group = _joined(codes, judged.criterion)
        firsts = np.unique(_joined(group, judged.shown[:, 0]), return_index=True)[1]
        if (np.bincount(group[firsts])[group] > 1).mean() >= _MOSTLY:
            found.append([rater, group])
    return [*found[:1], [rater, judged.criterion]]


def _overfitting(judged: Judgements, factors: Sequence[Ints]) -> float:
    """By how much the terms of raters who span prompts shrink the variance that is left."""
    rater, group = factors
    firsts = np.unique(_joined(rater, judged.prompt), return_index=True)[1]
    terms = max(int((np.bincount(rater[firsts]) > 1).sum()) - 1, 0)
    free = len(rater) - int(np.count_nonzero(np.bincount(group))) - len(judged.systems) + 1
    return max(free, 1) / max(free - terms, 1)


def fit(judged: Judgements, seed: int) -> Fit:
    count, system, weights = len(judged.systems), judged.shown[:, 0], _weights(judged)
    totals = np.bincount(system, weights, count).astype(float)
    plain = np.where(
        totals > 0, ratio(np.bincount(system, weights * judged.value, count).astype(float), totals), np.nan
    )
    if not totals.all():
        return fit(judged.of_systems(totals > 0), seed).among(totals > 0, plain, "unjudged")
    for factors in _designs(judged):
        own = np.array([_left_over((system == each).astype(float), factors, weights) for each in range(count)])
        information = (own * weights) @ own.T
        if (main := largest_group(_comparable(information, len(system)))).all():
            break
    else:
        if main.sum() > 1:
            return fit(judged.of_systems(main), seed).among(main, plain, "own_raters")
        lacks: dict[int, Lack] = dict.fromkeys(range(count), "own_raters")
        unknown, p = np.full(count, np.nan), np.ones((count, count))
        return Fit(scores=unknown, plain=plain, low=unknown, high=unknown, p=p, strengths=unknown, lacks=lacks)

    # How much each rating adds to each system's lead over the mean of the systems.
    shares = np.linalg.solve(information + len(system) / count, own * weights)
    leads = shares @ judged.value
    errors = (_left_over(judged.value, factors, weights) - leads @ own) * _overfitting(judged, factors) ** 0.5
    on_the_mean = weights / totals[system] / count * (judged.value - plain[system])
    pulls = np.array([np.bincount(judged.prompt, each * errors + on_the_mean) for each in shares])
    step = float(np.diff(np.unique(judged.value)).min(initial=np.ptp(judged.value) or 1))
    spread = Uncertainty(pulls @ pulls.T, judged.prompts_of_each(weights), step / np.bincount(system))
    scores, margins = (plain.mean() + leads).round(9), spread.margins()
    return Fit(
        scores=scores,
        plain=plain,
        low=scores - margins,
        high=scores + margins,
        p=spread.p_values(scores),
        strengths=np.full(count, np.nan),
        lacks=dict.fromkeys(np.flatnonzero(np.isnan(margins)).tolist(), "one_prompt"),
    )
