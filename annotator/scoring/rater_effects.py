"""Mean ratings that allow for harsh and lenient raters: least squares, with a term for each rater and each prompt."""

from typing import NamedTuple

from msgspec import structs

from annotator.scoring.arrays import Floats, Ints, Mask, distinct, np, ratio
from annotator.scoring.judgements import Fit, Judgements, Lack, Uncertainty, largest_group

_MOSTLY = 0.8
_MOST_ROUNDS = 2000
# An interval reaches as far as it would with so many more prompts at each end of the ratings.
_AT_EACH_END = 2
# But no further than a skewness of about 4 would call for: this share of the margin, over the root of the prompts.
_LONGEST_TAIL = 3
_MOST_UNITS = 20_000
# A table of raters by groups is quicker than a list of its cells, if one cell in so many is used.
_DENSE = 10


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


class _Terms(NamedTuple):
    """Each rating's rater, and its group, which is its item, prompt or criterion."""

    rater: Ints
    group: Ints

    def fitted(self, sums: Floats, weights: Floats) -> Floats:
        """The raters' terms and then the groups', for each row of `sums`, which has weighted sums in that order.

        By conjugate gradients over the raters, as there may be thousands of terms.
        """
        raters, groups = (int(each.max()) + 1 for each in self)
        cells, cell = distinct(self.group * raters + self.rater)
        (group, rater), weight = np.divmod(cells, raters), np.bincount(cell, weights)
        of_rater, of_group = (np.maximum(np.bincount(each, weight), 1e-300) for each in (rater, group))
        is_dense = raters * groups <= _DENSE * len(cells)
        table = np.bincount(cells, weight, raters * groups).reshape(groups, raters) if is_dense else None

        def group_means(terms: Floats) -> Floats:
            found: Floats = (np.bincount(group, weight * terms[rater]) if table is None else table @ terms) / of_group
            return found

        def rater_sums(terms: Floats) -> Floats:
            return (np.bincount(rater, weight * terms[group]) if table is None else terms @ table).astype(float)

        found = np.zeros(sums.shape)
        for row, own in zip(found, sums, strict=True):
            terms, means = row[:raters], own[raters:] / of_group
            rest, direction, before = own[:raters] - rater_sums(means), np.zeros(raters), 1.0
            enough = 1e-22 * float(own[:raters] @ (own[:raters] / of_rater) + own[raters:] @ means)
            for _ in range(_MOST_ROUNDS):
                if (now := float(rest @ (rest / of_rater))) <= enough:
                    break
                direction, before = rest / of_rater + now / before * direction, now
                change = of_rater * direction - rater_sums(group_means(direction))
                length = now / float(direction @ change)
                terms += length * direction
                rest -= length * change
            row[raters:] = means - group_means(terms)
        return found

    def sums(self, row: Ints, amounts: Floats) -> Floats:
        count, sizes = int(row.max()) + 1, [int(each.max()) + 1 for each in self]
        parts = (np.bincount(row * size + each, amounts, count * size) for each, size in zip(self, sizes, strict=True))
        return np.hstack([each.reshape(count, -1) for each in parts]).astype(float, copy=False)

    def of_ratings(self, terms: Floats) -> Floats:
        found: Floats = terms[self.rater] + terms[int(self.rater.max()) + 1 :][self.group]
        return found


def _comparable(information: Floats, scale: float) -> Mask:
    """Two systems are, if nothing that the data leaves open could change the gap between them."""
    values, vectors = np.linalg.eigh(information)
    left_open = vectors[:, values < 1e-9 * scale]
    return np.array([np.abs(left_open - each).sum(axis=1) < 1e-5 for each in left_open])


def _designs(judged: Judgements) -> list[_Terms]:
    """The best first. An item or a prompt gets a term only if most have several systems' outputs."""
    rater = distinct(judged.annotator)[1]
    without = _Terms(rater, distinct(judged.criterion)[1])
    for codes in (judged.item, judged.prompt):
        group = _joined(codes, judged.criterion)
        firsts = np.unique(_joined(group, judged.shown[:, 0]), return_index=True)[1]
        if (np.bincount(group[firsts])[group] > 1).mean() >= _MOSTLY:
            return [_Terms(rater, group), without]
    return [without]


def _overfitting(judged: Judgements, design: _Terms) -> float:
    """By how much the terms of raters who span prompts shrink the variance that is left."""
    rater, group = design
    firsts = np.unique(_joined(rater, judged.prompt), return_index=True)[1]
    terms = max(int((np.bincount(rater[firsts]) > 1).sum()) - 1, 0)
    free = len(rater) - int(np.count_nonzero(np.bincount(group))) - len(judged.systems) + 1
    return max(free, 1) / max(free - terms, 1)


def fit_on_scale(least: float, most: float, judged: Judgements, seed: int) -> Fit:
    """An interval stops at the end of the scale, unless the allowance for raters takes the score itself past it."""
    found = fit(judged, seed)
    low = np.minimum(np.maximum(found.low, least), found.scores)
    return structs.replace(found, low=low, high=np.maximum(np.minimum(found.high, most), found.scores))


def fit(judged: Judgements, seed: int) -> Fit:
    count, system, weights = len(judged.systems), judged.shown[:, 0], _weights(judged)
    totals = np.bincount(system, weights, count).astype(float)
    plain = np.where(
        totals > 0, ratio(np.bincount(system, weights * judged.value, count).astype(float), totals), np.nan
    )
    if not totals.all():
        return fit(judged.of_systems(totals > 0), seed).among(totals > 0, plain, "unjudged")
    for design in _designs(judged):
        sums = design.sums(system, weights)
        explained = design.fitted(sums, weights)
        information = np.diag(totals) - explained @ sums.T
        if (main := largest_group(_comparable(information, len(system)), totals)).all():
            break
    else:
        if main.sum() > 1:
            return fit(judged.of_systems(main), seed).among(main, plain, "own_raters")
        lacks: dict[int, Lack] = dict.fromkeys(range(count), "own_raters")
        unknown, p = np.full(count, np.nan), np.ones((count, count))
        return Fit(scores=unknown, plain=plain, low=unknown, high=unknown, p=p, strengths=unknown, lacks=lacks)

    centred = judged.value - plain.mean()
    [terms] = design.fitted(design.sums(np.zeros_like(system), weights * centred), weights)
    inverse = np.linalg.inv(information + len(system) / count) - 1 / (len(system) * count)
    leads = inverse @ np.bincount(system, weights * (centred - design.of_ratings(terms)))
    errors = centred - leads[system] - design.of_ratings(terms - leads @ explained)
    errors *= _overfitting(judged, design) ** 0.5
    prompt = distinct(judged.prompt)[1] % _MOST_UNITS
    on_the_mean = np.bincount(prompt, weights / totals[system] / count * (judged.value - plain[system]))
    pulls, prompts = np.zeros((count, len(on_the_mean))), judged.prompts_of_each(weights)
    for each, row in enumerate(inverse):
        # How much each rating adds to this system's lead over the mean of the systems.
        shares = weights * (row[system] - design.of_ratings(row @ explained))
        pulls[each] = np.bincount(prompt, shares * errors) + on_the_mean
        if count > 1:  # where raters saw mostly one system, a lead may rest on a few of its prompts
            parts = np.bincount(prompt, shares**2)
            prompts[each] = min(prompts[each], round(parts.sum() ** 2 / (parts @ parts), 6))
    step = float(np.diff(np.unique(judged.value)).min(initial=np.ptp(judged.value) or 1))
    spread = Uncertainty(pulls @ pulls.T, prompts, step / np.bincount(system))
    scores, margins = (plain.mean() + leads).round(9), spread.margins()
    # Ratings near one end have a long tail towards the other, which a few prompts seldom show.
    tail = _AT_EACH_END * (judged.value.min() + judged.value.max() - 2 * scores) / (prompts + 2 * _AT_EACH_END)
    tail = np.sign(tail) * np.minimum(np.abs(tail), _LONGEST_TAIL * margins / np.sqrt(prompts))
    return Fit(
        scores=scores,
        plain=plain,
        low=scores - margins + np.minimum(tail, 0),
        high=scores + margins + np.maximum(tail, 0),
        p=spread.p_values(scores),
        strengths=np.full(count, np.nan),
        lacks=dict.fromkeys(np.flatnonzero(np.isnan(margins)).tolist(), "one_prompt"),
    )
