"""Rows come in batches, each with its rows' line numbers, so that the work on them is done in C."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

Batch = tuple[Sequence[int], Sequence[Sequence[Any]]]
Batches = Callable[[], Iterator[Batch]]
BATCH_SIZE = 500
