"""Which systems are compared on which prompt."""

from collections.abc import Sequence
from itertools import cycle, islice

from annotator.core.text import digest


def _round_robin(systems: Sequence[str]) -> list[tuple[str, str]]:
    """Every pair, in rounds that have each system once. Any two rounds in a row connect them all."""
    fixed, *ring = [None, *systems] if len(systems) % 2 else systems
    pairs = []
    for _ in range(len(ring)):
        seated = [fixed, *ring]
        pairs += [(a, b) for a, b in zip(seated[: len(seated) // 2], reversed(seated), strict=False) if a and b]
        ring = [*ring[1:], ring[0]]
    return pairs


def usual_budget(systems: int, prompts: int) -> int:
    return max(3 * prompts, 10 * systems)


def spread(systems: Sequence[str], prompts: int, budget: int, seed: int, start: int = 0) -> list[list[tuple[str, str]]]:
    """For each prompt, its pairs. No prompt or pair has two more than another. `start` pairs were drawn before."""
    every_pair = _round_robin(sorted(systems, key=lambda name: digest(seed, name)))
    each, extra = divmod(min(budget, prompts * len(every_pair)), prompts or 1)
    pairs = islice(cycle(every_pair), start % len(every_pair), None)
    return [list(islice(pairs, each + (prompt < extra))) for prompt in range(prompts)]
