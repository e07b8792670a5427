"""Marking the words in which outputs differ."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from annotator.chinese.breaks import words
from annotator.core.alignment import shared
from annotator.core.blocks import Block, Blocks, Run, walk


def marked(outputs: Sequence[Blocks]) -> tuple[Blocks, ...]:
    """A word is marked unless every other output has it in that place. Spaces and formatting are not compared."""
    cut = [[words(block.text) for block in walk(each) if block.runs] for each in outputs]
    compared = [[word for block in each for word in block if not word.isspace()] for each in cut]
    sharers = [[0] * len(each) for each in compared]
    for first, second in combinations(range(len(outputs)), 2):
        for one, other in shared(compared[first], compared[second]):
            sharers[first][one] += 1
            sharers[second][other] += 1
    results = []
    for blocks, own, counts in zip(outputs, cut, sharers, strict=True):
        differs = (count < len(outputs) - 1 for count in counts)
        results.append(_with_marks(blocks, iter([_stretches(block, differs) for block in own])))
    return tuple(results)


def _stretches(block: list[str], differs: Iterator[bool]) -> list[tuple[int, int]]:
    """Marked words that only spaces part are one stretch."""
    found: list[tuple[int, int]] = []
    at, is_open = 0, False
    for word in block:
        if not word.isspace():
            was_open, is_open = is_open, next(differs)
            if is_open:
                found.append((found.pop()[0] if was_open else at, at + len(word)))
        at += len(word)
    return found


def _with_marks(blocks: Blocks, stretches: Iterator[list[tuple[int, int]]]) -> Blocks:
    return tuple(
        Block(
            block.sort,
            tuple(_split(block.runs, next(stretches))) if block.runs else (),
            _with_marks(block.children, stretches) if block.children else (),
            block.marker,
        )
        for block in blocks
    )


def _split(runs: Sequence[Run], stretches: list[tuple[int, int]]) -> Iterator[Run]:
    edges = [edge for stretch in stretches for edge in stretch]
    passed = start = 0
    for run in runs:
        at, end = start, start + len(run.text)
        while at < end:
            while passed < len(edges) and edges[passed] <= at:
                passed += 1
            stop = min(edges[passed], end) if passed < len(edges) else end
            yield Run(run.text[at - start : stop - start], (*run.styles, "differs") if passed % 2 else run.styles)
            at = stop
        start = end
