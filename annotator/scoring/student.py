"""Student's t, for any degrees of freedom from 1. SciPy would take longer to load than a command takes to run."""

import math
from functools import cache

from annotator.scoring.arrays import Floats, np

_NODES, _REACH = 64, 12


@cache
def _rule() -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    return (nodes + 1) / 2, weights / 2


def _area_beyond(angle: Floats, freedom: Floats) -> Floats:
    """With t as the tangent of an angle, the density is a power of its cosine, which soon dies away."""
    nodes, weights = _rule()
    width = np.minimum(np.pi / 2 - angle, _REACH / np.sqrt(freedom))
    heights = np.abs(np.cos(angle[..., None] + width[..., None] * nodes)) ** (freedom[..., None] - 1)
    area: Floats = width * (heights @ weights)
    return area


def two_sided(t: Floats, freedom: Floats) -> Floats:
    angle = np.arctan(np.abs(t) / np.sqrt(freedom))
    different, index = np.unique(freedom, return_inverse=True)
    p: Floats = _area_beyond(angle, freedom) / _area_beyond(np.zeros(len(different)), different)[index]
    return np.minimum(p, 1)


def below(t: Floats, freedom: Floats) -> Floats:
    half = two_sided(t, freedom) / 2
    return np.where(t < 0, half, 1 - half)


def for_95_percent(freedom: float) -> float:
    """The t that has 95% between itself and its negative."""
    edges = np.linspace(0, min(math.pi / 2, _REACH / math.sqrt(freedom)), 4001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
