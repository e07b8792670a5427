"""Where a line may break (UAX 14) and what counts as one character or word (UAX 29)."""

from itertools import accumulate

from icu4py.breakers import CharacterBreaker, LineBreaker, WordBreaker


def graphemes(text: str) -> list[str]:
    return list(CharacterBreaker(text, "zh")) if text else []


def words(text: str) -> list[str]:
    """With the spaces and punctuation between them. Rougher than the reading aid's, but there is nothing to load."""
    return list(WordBreaker(text, "zh")) if text else []


def unbreakable(text: str) -> list[str]:
    """The stretches between the places where a line may break."""
    return list(LineBreaker(text, "zh@lb=strict")) if text else []


def line_breaks(text: str) -> set[int]:
    """The code-point offsets at which a new line may start."""
    return set(accumulate(map(len, unbreakable(text))))
