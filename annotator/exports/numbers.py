"""Numbers as they are printed."""

from collections.abc import Iterable

from annotator.results.record import Interval

NONE = "–"


def points(score: float | None, digits: int = 1) -> str:
    return NONE if score is None else f"{score:z.{digits}f}"


def signed(difference: float) -> str:
    return f"{difference:+z.1f}"


def signed_interval(bounds: Interval) -> str:
    return " to ".join(map(signed, bounds))


def interval(bounds: Interval | None, digits: int = 1) -> str:
    if bounds is None:
        return NONE
    low, high = (points(bound, digits) for bound in bounds)
    return f"{low} to {high}" if bounds[0] < 0 else f"{low}–{high}"


def count_range(counts: Iterable[int]) -> str:
    ordered = sorted(counts)
    return " to ".join(f"{count:,}" for count in dict.fromkeys([ordered[0], ordered[-1]]))


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
