"""Strengths and win rates from preferences. A tie is half a win each."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.scoring import intervals, paired
from annotator.scoring.arrays import Floats, Ints, Mask, distinct, np, ratio
from annotator.scoring.judgements import Fit, Judgements, Lack, Uncertainty, largest_group, reach

RESAMPLES = 1000
_MOST_GROUPS, _CELLS_AT_ONCE, _RESAMPLES_AT_ONCE = 500, 50_000, 125
# A variance from so many groups and resamples is no surer than one from this many prompts.
_MOST_PROMPTS = 1 / (1 / _MOST_GROUPS + 1 / RESAMPLES)
# It keeps an unbeaten system's strength finite, and is too small to move any other.
_RIDGE = 1e-9
_LONGEST_STEP, _SAFE_POWER = 1.5, 300
# A lean matters once it moves a win rate by this share of its standard error.
_HARMLESS_SHIFT = 0.2


class _Votes(NamedTuple):
    """`cell` is the place in a table of left systems by right ones. A `group` is resampled whole."""

    systems: int
    cell: Ints
    group: Ints
    value: Floats
    weight: Floats

    def tables(self) -> tuple[Floats, Floats]:
        """The left's points, and the games."""
        points, games = (np.bincount(self.cell, each, self.systems**2) for each in self._amounts())
        return points.astype(float).reshape(1, self.systems, -1), games.astype(float).reshape(1, self.systems, -1)

    def resampled(self, seed: int) -> Iterator[tuple[Floats, Floats]]:
        """A few tables at a time. Single precision is exact for counts, and twice as quick."""
        groups, size = int(self.group.max()) + 1, self.systems**2
        keys, key = distinct(self.group * size + self.cell)
        by_group = np.zeros((2, groups * size), np.float32)
        by_group[:, keys] = [np.bincount(key, each) for each in self._amounts()]
        drawn = np.random.RandomState(seed % 2**32).randint(groups, size=(RESAMPLES, groups))
        times = np.bincount((drawn + groups * np.arange(RESAMPLES)[:, None]).ravel(), minlength=drawn.size)
        few = max(_CELLS_AT_ONCE // size, 1)
        for part in np.array_split(times.reshape(drawn.shape), RESAMPLES // max(few, _RESAMPLES_AT_ONCE) or 1):
            tables = part.astype(np.float32) @ by_group.reshape(2, groups, size)
            for start in range(0, len(part), few):
                points, games = tables[:, start : start + few].astype(float).reshape(2, -1, self.systems, self.systems)
                yield points, games

    def _amounts(self) -> tuple[Floats, Floats]:
        return self.weight * self.value, self.weight


def _chances(theta: Floats) -> Floats:
    """That the system of each row beats that of each column from the left. The last of theta is the left's edge."""
    left, right = theta[:, :-1, None] + theta[:, -1:, None], theta[:, None, :-1]
    if np.abs(theta).max() > _SAFE_POWER:  # a long chain of systems, whose strengths would overflow
        left, right = np.minimum(left - right, _SAFE_POWER), np.zeros(1)
    found: Floats = np.exp(left) / (np.exp(left) + np.exp(right))
    return found


def _step(points: Floats, games: Floats, theta: Floats, *, sides: bool) -> Floats:
    """Of Newton's method, on many tables at once."""
    count, own, chances = points.shape[1], np.arange(points.shape[1]), _chances(theta)
    expected = games * chances
    errors, weights = points - expected, expected * (1 - chances)
    as_left, as_right = np.einsum("tlr->tl", weights), np.einsum("tlr->tr", weights)
    slope, curve = -_RIDGE * theta, np.zeros((len(theta), count + 1, count + 1))
    slope[:, :-1] += np.einsum("tlr->tl", errors) - np.einsum("tlr->tr", errors)
    # Only differences matter, so 1 / count holds the mean at 0.
    curve[:, :-1, :-1] = 1 / count - weights - weights.transpose(0, 2, 1)
    curve[:, own, own] += as_left + as_right + _RIDGE
    curve[:, -1, -1] = as_left.sum(axis=1) + _RIDGE
    if sides:
        slope[:, -1] += errors.sum(axis=(1, 2))
        curve[:, -1, :-1] = curve[:, :-1, -1] = as_left - as_right
    return np.linalg.solve(curve, slope[:, :, None])[:, :, 0].astype(float, copy=False)


def _fitted(votes: _Votes, *, sides: bool) -> Floats:
    """Theta, as one row. A step is limited between systems that met, as the ends of a chain may be far apart."""
    (points, games), theta = votes.tables(), np.zeros((1, votes.systems + 1))
    left, right = np.nonzero(games[0])
    for _ in range(80):
        [step] = _step(points, games, theta, sides=sides)
        longest = float(np.abs(step[left] - step[right] + step[-1]).max())
        theta += step / max(longest / _LONGEST_STEP, 1)
        if longest < 1e-6:
            break
    return theta


def _refitted(points: Floats, games: Floats, start: Floats, *, sides: bool) -> Floats:
    """Roughly, which is enough for a variance."""
    theta, going = np.repeat(start, len(points), axis=0), np.arange(len(points))
    for _ in range(8):
        step = _step(points, games, theta[going], sides=sides)
        longest = np.abs(step).max(axis=1)
        theta[going] += step / np.maximum(longest / _LONGEST_STEP, 1)[:, None]
        if not (moving := longest > 0.25).any():
            break
        if not moving.all():
            going, points, games = going[moving], points[moving], games[moving]
    return theta


def _win_rates(theta: Floats, ordered: Mask) -> Floats:
    """Against each of the others, once from each side. Two that no chain of wins puts in order count as level."""
    chances = _chances(theta) * ordered
    rates: Floats = 0.5 + (np.einsum("tlr->tl", chances) - np.einsum("tlr->tr", chances)) / (2 * len(ordered) - 2)
    return rates


def _covariance(votes: _Votes, theta: Floats, ordered: Mask, seed: int, *, sides: bool) -> Floats:
    """Of the win rates, when the groups are resampled."""
    rates = [_win_rates(_refitted(*tables, theta, sides=sides), ordered) for tables in votes.resampled(seed)]
    return np.cov(np.concatenate(rates).T)


def _with_upsets(votes: _Votes, beats: Mask) -> _Votes:
    """Where one set of systems won every vote against another, one more prompt goes the other way."""
    tier = np.argmax(beats & beats.T, axis=1)
    left, right = np.sort(tier[np.array(np.divmod(votes.cell, votes.systems))], axis=0)
    across, groups = left != right, int(votes.group.max()) + 1
    link = distinct((left * votes.systems + right)[across])[1]
    prompts = np.bincount(np.unique(link * groups + votes.group[across]) // groups)
    return votes._replace(
        cell=np.append(votes.cell, votes.cell[across]),
        group=np.append(votes.group, groups + link % groups),
        value=np.append(votes.value, 1 - votes.value[across]),
        weight=np.append(votes.weight, votes.weight[across] / prompts[link]),
    )


def _alike(judged: Judgements, prompt: Ints) -> float:
    """How many votes move as one, because people agree about a pair on a prompt."""
    count, (left, right) = len(judged.systems), judged.shown.T
    pair = distinct((prompt * count + np.minimum(left, right)) * count + np.maximum(left, right))[1]
    leads = (judged.value - 0.5) * np.sign(right - left)
    return max(float((np.bincount(pair, leads) ** 2).sum() / (leads @ leads or 1)), 1.0)


def _connected(judged: Judgements, weights: Floats, beats: Mask, seed: int) -> Fit:
    """Of systems that have all been compared with each other, directly or not."""
    count, ordered, prompt = len(judged.systems), beats | beats.T, distinct(judged.prompt)[1]
    votes = _Votes(count, judged.shown @ np.array([count, 1]), prompt % _MOST_GROUPS, judged.value, weights)
    [games], theta = votes.tables()[1], _fitted(votes, sides=False)
    answers, prompts = games.sum(axis=0) + games.sum(axis=1), np.minimum(judged.prompts_of_each(weights), _MOST_PROMPTS)
    rates, one_sided = _win_rates(theta, ordered)[0].round(7), _is_one_sided(games > 0)
    # A vote that lifts one system also lowers the others. Two systems have an exact test for this instead.
    grain = (_alike(judged, prompt) * count / (count - 1) if count > 2 else 1) / answers
    spread = Uncertainty(_covariance(votes, theta, ordered, seed, sides=False), prompts, grain)
    p, (low, high) = np.where(ordered, spread.p_values(rates), 1.0), _intervals(rates, spread)

    # A gap must also hold in each of these other fits, and an interval spans them all.
    others = []
    if not one_sided:
        fair = _fitted(votes, sides=True)
        errors = np.sqrt(np.diag(spread.covariance) + spread.grain**2)
        if (np.abs(_win_rates(fair, ordered)[0] - rates) > _HARMLESS_SHIFT * errors).any():
            others.append((votes, fair, ordered, True))
    if count > 2 and not beats.all():  # no resample can show a loss that was never seen
        upset = _with_upsets(votes, beats)
        others.append((upset, _fitted(upset, sides=False), np.ones_like(ordered), False))
    for own_votes, own_theta, own_order, sides in others:
        own_rates = _win_rates(own_theta, own_order)[0].round(7)
        own = spread._replace(covariance=_covariance(own_votes, own_theta, own_order, seed, sides=sides))
        same_way = np.subtract.outer(rates, rates) * np.subtract.outer(own_rates, own_rates) > 0
        p = np.where(same_way, np.maximum(p, own.p_values(own_rates)), 1.0)
        own_low, own_high = _intervals(own_rates, own)
        low, high = np.minimum(low, own_low), np.maximum(high, own_high)
    if count == 2:
        margins = weights * (2 * judged.value - 1) * (1 - 2 * judged.shown[:, 0])
        p = np.maximum(p, paired.sign_flip(np.bincount(prompt, margins).astype(float), seed))

    core = largest_group(beats & beats.T, answers)
    strengths = np.exp(np.where(core & (core.sum() > 1), theta[0, :-1] - theta[0, :-1][core].max(), np.nan))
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
    links, (left, right) = met.astype(float) + met.T, np.nonzero(met)
    closest = np.linalg.solve(np.diag(links.sum(axis=1)) - links + 1, met.sum(axis=1) - met.sum(axis=0))
    return bool(np.allclose(closest[left] - closest[right], 1))


def _intervals(rates: Floats, spread: Uncertainty) -> Floats:
    return np.array(list(map(_interval, rates, spread.margins(), spread.prompts))).T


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
    main = largest_group(reach(took_points | took_points.T), played)
    found = _connected(judged.of_systems(main), weights[main[left]], reach(took_points)[np.ix_(main, main)], seed)
    return found.among(main, np.where(played > 0, 100 * ratio(won, played), np.nan), "unconnected")
