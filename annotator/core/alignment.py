"""Which words two texts share, in order."""

from collections.abc import Iterator, Sequence

# The table for a longer pair would take too much time and memory, so the pair is cut in two.
_MOST_CELLS = 16_000_000
_ANCHOR, _ANCHOR_TRIES = 4, 200


def shared(first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """The places of each shared word. They are the same whichever text is given first."""
    if second < first:
        return [(one, other) for other, one in _aligned(second, first)]
    return list(_aligned(first, second))


def _aligned(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    if len(first) * len(second) <= _MOST_CELLS:
        yield from _longest_common(first, second)
        return
    left, right = _cut(first, second)
    yield from _aligned(first[:left], second[:right])
    yield from ((left + one, right + other) for one, other in _aligned(first[left:], second[right:]))


def _cut(first: list[str], second: list[str]) -> tuple[int, int]:
    """At a phrase from the middle of one that the other has just once, or else at both middles."""
    joined, middle = "\0".join(["", *second, ""]), len(first) // 2
    for start in range(middle, min(middle + _ANCHOR_TRIES, len(first) - _ANCHOR)):
        phrase = "\0".join(["", *first[start : start + _ANCHOR], ""])
        if (at := joined.find(phrase)) >= 0 and at == joined.rfind(phrase):
            return start, joined.count("\0", 0, at)
    return middle, len(second) // 2


def _longest_common(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Each row of the usual table is one integer, with a 0 bit wherever the length grows. difflib takes seconds."""
    places: dict[str, int] = {}
    for place, word in enumerate(second):
        places[word] = places.get(word, 0) | 1 << place
    row = ones = (1 << len(second)) - 1
    rows = []
    for word in first:
        if matched := row & places.get(word, 0):
            row = ((row + matched) | (row - matched)) & ones
        rows.append(row)
    one, other = len(first) - 1, len(second) - 1
    while one >= 0 and other >= 0:
        if first[one] == second[other]:
            yield one, other
            one, other = one - 1, other - 1
        elif rows[one] >> other & 1:
            other -= 1
        else:
            one -= 1
