"""Rows come in batches, each with its rows' line numbers, so that the work on them is done in C."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

Batch = tuple[Sequence[int], Sequence[Sequence[Any]]]
Batches = Callable[[], Iterator[Batch]]
BATCH_SIZE = 500


def flattened(batches: Batches) -> Iterator[tuple[int, Sequence[Any]]]:
    return chain.from_iterable(zip(lines, rows, strict=True) for lines, rows in batches())


def batched(rows: Iterable[tuple[int, Sequence[Any]]]) -> Iterator[Batch]:
    numbered = iter(rows)
    while batch := list(islice(numbered, BATCH_SIZE)):
        yield [line for line, _ in batch], [row for _, row in batch]
