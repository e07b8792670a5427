"""Where a line may break (UAX 14) and what counts as one character on screen (UAX 29)."""

from itertools import accumulate

from icu4py.breakers import CharacterBreaker, LineBreaker


def graphemes(text: str) -> list[str]:
    return list(CharacterBreaker(text, "zh")) if text else []


def line_breaks(text: str) -> set[int]:
    """The code-point offsets at which a new line may start."""
    return set(accumulate(map(len, LineBreaker(text, "zh@lb=strict")))) if text else set()
