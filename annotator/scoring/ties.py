"""Choosing among tied answers where one must be written out."""

from collections.abc import Callable, Sequence

from annotator.core.records import Answer
from annotator.core.text import digest


def pick(tied: Sequence[Answer], seed: int, item: str, as_text: Callable[[Answer], str]) -> Answer | None:
    """Neither the gold nor the order of rows has a say."""
    if len(tied) < 2:
        return next(iter(tied), None)
    return min(tied, key=lambda answer: digest(seed, item, as_text(answer)))
