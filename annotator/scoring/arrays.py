"""NumPy, loaded on first use. The annotator's app imports the kinds, and so this package, but never scores a panel."""

from typing import TYPE_CHECKING, Any

from annotator.core.lazy import lazy_module

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.intp]
    Mask = NDArray[np.bool_]
else:
    np = lazy_module("numpy")
    Floats = Ints = Mask = Any

__all__ = ["Floats", "Ints", "Mask", "distinct", "np", "ratio"]

_DENSE_UP_TO = 4_000_000


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The different keys in order, and each key's index among them. Counting is quicker than sorting."""
    if not len(keys) or keys.max() > min(_DENSE_UP_TO, 20 * len(keys)):
        return np.unique(keys, return_inverse=True)
    occurs = np.bincount(keys) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[keys]


def ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    found: Floats = np.divide(above, below, out=np.zeros(len(above)), where=below > 1e-12)
    return found
