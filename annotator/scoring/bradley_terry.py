"""Strengths and win rates from preferences. A tie is half a win each."""

from annotator.scoring import intervals, paired
from annotator.scoring.arrays import Floats, Ints, Mask, distinct, np, ratio
from annotator.scoring.judgements import Fit, Judgements, Lack, Uncertainty, largest_group, reach

RESAMPLES = 1000
_MOST_GROUPS, _CELLS_AT_ONCE = 500, 150_000
# It keeps an unbeaten system's strength finite, and is too small to move any other.
_RIDGE = 1e-9
_EVEN_SIDES = 0.05


def _chances(theta: Floats) -> Floats:
    """That the system of each row beats that of each column from the left. The last of theta is the left's edge."""
    strengths = np.exp(theta[:, :-1])
    left = (strengths * np.exp(theta[:, -1:]))[:, :, None]
    found: Floats = left / (left + strengths[:, None, :])
    return found


def _solved(points: Floats, games: Floats, start: Floats, *, sides: bool, rounds: int, tolerance: float) -> Floats:
    """Newton's method, on many tables at once. A table has a row for each left system and a column for each right."""
    theta, going = np.tile(start, (len(points), 1)), np.arange(len(points))
    count, own = points.shape[1], np.arange(points.shape[1])
    for _ in range(rounds):
        chances = _chances(theta[going])
        expected = games * chances
        errors, weights = points - expected, expected * (1 - chances)
        as_left, as_right = weights.sum(axis=2), weights.sum(axis=1)
        slope, curve = -_RIDGE * theta[going], np.zeros((len(going), count + 1, count + 1))
        slope[:, :-1] += errors.sum(axis=2) - errors.sum(axis=1)
        curve[:, :-1, :-1] = -weights - weights.transpose(0, 2, 1)
        curve[:, own, own] += as_left + as_right + _RIDGE
        curve[:, -1, -1] = as_left.sum(axis=1) + _RIDGE
        if sides:
            slope[:, -1] += errors.sum(axis=(1, 2))
            curve[:, -1, :-1] = curve[:, :-1, -1] = as_left - as_right
        curve[:, :-1, :-1] += 1 / count  # only differences matter, so the mean is held at 0
        step = np.linalg.solve(curve, slope[:, :, None])[:, :, 0]
        longest = np.abs(step).max(axis=1)
        theta[going] += step / np.maximum(longest / 1.5, 1)[:, None]
        if not (moving := longest > tolerance).any():
            break
        going, points, games = going[moving], points[moving], games[moving]
    return theta


def _win_rates(theta: Floats, ordered: Mask) -> Floats:
    """Against each of the others in turn. Two that no chain of wins puts in order count as level."""
    level = np.concatenate([theta[:, :-1], np.zeros((len(theta), 1))], axis=1)
    rates: Floats = (np.where(ordered, _chances(level), 0.5).sum(axis=2) - 0.5) / (len(ordered) - 1)
    return rates


def _by_group(judged: Judgements, values: Floats, group: Ints) -> Floats:
    count, groups = len(judged.systems), int(group.max()) + 1
    cell = (group * count + judged.shown[:, 0]) * count + judged.shown[:, 1]
    return np.bincount(cell, values, groups * count**2).astype(float).reshape(groups, count, count)


def _rates_and_spread(
    points: Floats, games: Floats, ordered: Mask, seed: int, *, sides: bool
) -> tuple[Floats, Floats, Floats]:
    """Theta, the win rates, and their covariance when the groups are resampled."""
    groups, count = points.shape[:2]
    whole = points.sum(axis=0)[None], games.sum(axis=0)[None]
    [theta] = _solved(*whole, np.zeros(count + 1), sides=sides, rounds=80, tolerance=1e-10)
    dice = np.random.RandomState(seed % 2**32)
    times = dice.multinomial(groups, np.full(groups, 1 / groups), RESAMPLES).astype(float)
    rates = []
    for part in np.array_split(times, min(RESAMPLES * count**2 // _CELLS_AT_ONCE + 1, RESAMPLES)):
        tables = np.tensordot(part, points, 1), np.tensordot(part, games, 1)
        rates.append(_win_rates(_solved(*tables, theta, sides=sides, rounds=8, tolerance=0.1), ordered))
    return theta, _win_rates(theta[None], ordered)[0].round(7), np.cov(np.concatenate(rates).T)


def _connected(judged: Judgements, weights: Floats, beats: Mask, seed: int) -> Fit:
    """Of systems that have all been compared with each other, directly or not."""
    count, ordered, prompt = len(judged.systems), beats | beats.T, distinct(judged.prompt)[1]
    group = prompt % _MOST_GROUPS
    points, games = (_by_group(judged, each, group) for each in (weights * judged.value, weights))
    as_left, as_right = games.sum(axis=(0, 2)), games.sum(axis=(0, 1))
    answers, prompts = as_left + as_right, judged.prompts_of_each(weights)
    theta, rates, covariance = _rates_and_spread(points, games, ordered, seed, sides=False)
    spread = Uncertainty(covariance, prompts, 1 / answers)
    p, one_sided = np.where(ordered, spread.p_values(rates), 1.0), _is_one_sided(games.sum(axis=0) > 0)
    if (np.abs(as_left - as_right) > np.maximum(_EVEN_SIDES * answers, 1)).any() and not one_sided:
        # A gap must also hold when a lean to one side is allowed for.
        _, fair, covariance = _rates_and_spread(points, games, ordered, seed, sides=True)
        same_way = np.subtract.outer(rates, rates) * np.subtract.outer(fair, fair) > 0
        p = np.where(same_way, np.maximum(p, spread._replace(covariance=covariance).p_values(fair)), 1.0)
    if count == 2:
        margins = weights * (2 * judged.value - 1) * (1 - 2 * judged.shown[:, 0])
        p = np.maximum(p, paired.sign_flip(np.bincount(prompt, margins).astype(float), seed))
    low, high = np.array(list(map(_interval, rates, spread.margins(), prompts))).T
    core = largest_group(beats & beats.T)
    strengths = np.where(core & (core.sum() > 1), np.exp(theta[:-1] - theta[:-1][core].max()), np.nan)
    lacks: dict[int, Lack] = dict.fromkeys(np.flatnonzero(prompts < 2).tolist(), "one_prompt")
    for system in np.flatnonzero(np.isnan(strengths)).tolist():
        is_unbeaten, is_winless = beats[:, system].sum() == 1, beats[system].sum() == 1
        lacks[system] = "unbeaten" if is_unbeaten else "winless" if is_winless else "apart"
    return Fit(
        scores=100 * rates,
        plain=100 * rates,
        low=100 * low,
        high=100 * high,
        p=p,
        strengths=strengths / (np.nansum(strengths) or 1),
        lacks=lacks,
        one_sided=one_sided,
    )


def _is_one_sided(met: Mask) -> bool:
    """Whether strengths alone could explain any lean, as where each system always has the same side."""
    left, right = np.nonzero(met)
    design = np.eye(len(met))[left] - np.eye(len(met))[right]
    closest = np.linalg.lstsq(design.T @ design, design.sum(axis=0), rcond=None)[0]
    return bool(np.allclose(design @ closest, 1))


def _interval(rate: float, margin: float, prompts: float) -> tuple[float, float]:
    """Wilson's, on the number of independent votes that would give this margin."""
    if np.isnan(margin):
        return np.nan, np.nan
    return intervals.wilson(rate, max(rate * (1 - rate) * (intervals.Z / margin) ** 2, prompts * (rate % 1 == 0)))


def fit(judged: Judgements, seed: int) -> Fit:
    count, (left, right) = len(judged.systems), judged.shown.T
    sizes = np.bincount(judged.stratum)
    weights = len(left) / (np.count_nonzero(sizes) * sizes[judged.stratum])
    both, shares = np.concatenate([left, right]), np.concatenate([judged.value, 1 - judged.value])
    won, played = (np.bincount(both, np.tile(weights, 2) * each, count).astype(float) for each in (shares, 1))
    took_points = np.zeros((count, count), bool)
    took_points[both[shares > 0], np.concatenate([right, left])[shares > 0]] = True
    main = largest_group(reach(took_points | took_points.T))
    found = _connected(judged.of_systems(main), weights[main[left]], reach(took_points)[np.ix_(main, main)], seed)
    return found.among(main, np.where(played > 0, 100 * ratio(won, played), np.nan), "unconnected")
