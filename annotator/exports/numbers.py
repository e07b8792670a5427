"""Numbers as they are printed."""

from collections.abc import Iterable

from annotator.results.record import Interval

NONE = "–"


def points(score: float | None, digits: int = 1) -> str:
    return NONE if score is None else f"{score:z.{digits}f}"


def signed(difference: float) -> str:
    return f"{difference:+z.1f}"


def signed_interval(bounds: Interval) -> str:
    """An end that is close to zero keeps enough digits to show on which side it lies."""

    def end(value: float) -> str:
        digits = next((digits for digits in range(1, 7) if round(value, digits)), 1)
        return f"{value:+.{digits}f}"

    return " to ".join(map(end, bounds))


def interval(bounds: Interval | None, digits: int = 1) -> str:
    if bounds is None:
        return NONE
    low, high = (points(bound, digits) for bound in bounds)
    return f"{low} to {high}" if bounds[0] < 0 else f"{low}–{high}"


def count_range(counts: Iterable[int]) -> str:
    ordered = sorted(counts)
    return " to ".join(f"{count:,}" for count in dict.fromkeys([ordered[0], ordered[-1]]))


def p_value(p: float) -> str:
    """One that is under 0.05 is never rounded up to it."""
    return "<0.001" if p < 0.001 else f"{min(p, 0.049) if p < 0.05 else p:.3f}"
