"""Changes too large for one transaction, which would keep annotators waiting.

A batch is first staged, step by step, where nothing reads it. One small transaction then accepts it, and its steps
are carried out one at a time. If the program is killed before that, nothing has happened; if after it, the
coordinator's next command carries out the rest before it reads anything.
"""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from annotator.store import answers, slots
from annotator.store.failures import Replaced, StorageError
from annotator.store.study_file import Store

STEP_ROWS = 12_000
# Longer than a waiting program's nap, so that it gets its turn.
_PAUSE_SECONDS = 0.008
_ABANDONED_AFTER_SECONDS = 3600
_Row = TypeVar("_Row")
_Result = TypeVar("_Result")


class Step(Struct, omit_defaults=True):
    """Carried out in this order. After an annotator and an item, `slots` have a turn, and `final` an answer's id."""

    slots: Sequence[tuple[int, int, int]] = ()
    answers: Sequence[tuple[Any, ...]] = ()
    final: Sequence[tuple[int, int, int]] = ()
    overruling: bool = False

    @property
    def size(self) -> int:
        return len(self.slots) + len(self.answers) + len(self.final)


def in_steps(rows: Iterable[_Row]) -> Iterator[list[_Row]]:
    remaining = iter(rows)
    while step := list(islice(remaining, STEP_ROWS)):
        yield step


def apply(store: Store, steps: Iterable[Step], first: Callable[[], object]) -> None:
    """All of the steps or none. `first` is a small change, made in the transaction that settles which."""
    remaining = iter(steps)
    few: list[Step] = []
    for step in remaining:
        few.append(step)
        if not store.is_writing and sum(each.size for each in few) > STEP_ROWS:
            _accept(store, *_stage(store, chain(few, remaining)), first)
            finish(store)
            return
    with store.writing():
        first()
        for step in few:
            _carry_out(store, step)


def _stage(store: Store, steps: Iterable[Step]) -> tuple[str, int]:
    batch, count = secrets.token_hex(8), 0
    abandoned = "SELECT id FROM steps WHERE staged < ? AND batch NOT IN (SELECT batch FROM batches)"
    for (step_id,) in store.rows(abandoned, time.time() - _ABANDONED_AFTER_SECONDS):
        store.run("DELETE FROM steps WHERE id = ?", step_id)
        time.sleep(_PAUSE_SECONDS)
    for step in filter(attrgetter("size"), steps):
        store.run("INSERT INTO steps VALUES (NULL, ?, ?, ?)", batch, time.time(), msgspec.msgpack.encode(step))
        count += 1
    return batch, count


def _accept(store: Store, batch: str, count: int, first: Callable[[], object]) -> None:
    with store.writing():
        if store.value("SELECT count(*) FROM steps WHERE batch = ?", batch) != count:
            raise StorageError(
                f"{store.path} no longer holds the first steps of this, so nothing was imported or merged.",
                "If you copied a file over the study meanwhile, copy it again. Then run this again.",
            )
        store.run("INSERT INTO batches VALUES (NULL, ?)", batch)
        first()


def is_unfinished(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM batches"))


def finish(store: Store) -> None:
    """Carry out what is left of every accepted batch. Several programs may do so at once."""
    try:
        while is_unfinished(store):
            with store.writing():
                _carry_out_next(store)
            time.sleep(_PAUSE_SECONDS)
    except Replaced:
        raise
    except StorageError as error:
        raise StorageError(
            error.problem, f"{error.fix} A large import or merge was accepted, and the next command will finish it."
        ) from None


def _carry_out_next(store: Store) -> None:
    batch = store.value("SELECT batch FROM batches ORDER BY id")
    found = store.rows("SELECT id, step FROM steps WHERE batch = ? ORDER BY id LIMIT 1", batch)
    for step_id, step in found:
        _carry_out(store, msgspec.msgpack.decode(step, type=Step))
        store.run("DELETE FROM steps WHERE id = ?", step_id)
    if not found:
        store.run("DELETE FROM batches WHERE batch = ?", batch)


def _carry_out(store: Store, step: Step) -> None:
    slots.add_missing(store, step.slots)
    answers.add(store, step.answers)
    slots.fix(store, step.final, overruling=step.overruling)


def between_batches(store: Store, read: Callable[[], _Result]) -> _Result:
    """`read` may give way to writers. It is run again if an import or a merge, which are logged, came in meanwhile."""
    changes = "SELECT count(*), (SELECT count(*) FROM batches) FROM events WHERE kind = 'log'"
    while True:
        finish(store)
        with store.reading():
            [before] = store.rows(changes)
            result = read()
            if not before[1] and store.rows(changes) == [before]:
                return result
