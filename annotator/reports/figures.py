"""Numbers as they are printed."""

from annotator.analysis.result import Interval

NONE = "–"


def points(score: float | None, digits: int = 1) -> str:
    return NONE if score is None else f"{score:z.{digits}f}"


def signed(difference: float) -> str:
    return f"{difference:+z.1f}"


def interval(bounds: Interval | None, digits: int = 1) -> str:
    if bounds is None:
        return NONE
    low, high = (points(bound, digits) for bound in bounds)
    return f"{low} to {high}" if bounds[0] < 0 else f"{low}–{high}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
