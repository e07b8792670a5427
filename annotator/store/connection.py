"""A connection to one SQLite file: transactions, waiting for locks, and stopping if the file is swapped."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from annotator.core import files
from annotator.store import journal, landmark
from annotator.store.failures import Busy, Replaced, StorageError, explained, is_busy, is_garbled

_LOCK_WAIT_SECONDS = 60
_LONGEST_NAP_SECONDS = 0.004
_TURN_SECONDS = 0.04
# The rollback journal keeps a study in one file and works on network drives. EXTRA also syncs the journal's removal,
# which is the moment of commit. With no spilling, the file is not touched before that commit begins.
_SETTINGS = (
    "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF;"
    "PRAGMA cache_size = -64000; PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY"
)
_Result = TypeVar("_Result")
# Called over and over during a wait, with the seconds so far.
OnWait = Callable[[float], None]


class _Stat(NamedTuple):
    file: tuple[int, int]
    content: tuple[int, int]
    changed: int


class Connection:
    """SQLite finds its journal by the file's name, and trusts its cache while a counter in the file is unchanged.

    Both go wrong when the file is moved or copied over, so the file is looked at before every use of it.
    """

    def __init__(self, path: Path, *, in_memory: bool = False, on_wait: OnWait | None = None) -> None:
        self.path = path
        self.on_wait = on_wait
        self._patience: float = _LOCK_WAIT_SECONDS
        self._place = None if in_memory else path.absolute()
        self._db = sqlite3.connect(":memory:", isolation_level=None)
        self._db.executescript(_SETTINGS)
        self._seen: _Stat | None = None
        self._landmark: landmark.Landmark | None = None
        self._verified = self._replaced = False
        self._writing = False
        self._began = 0.0

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Knowing the file again

    def watch_content(self) -> None:
        """From now on, stop if the file holds another study, or an earlier state of this one."""
        with self.reading():
            self._landmark = landmark.latest(self._db)

    def _stat(self, place: Path) -> _Stat:
        try:
            found = place.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise self._stop() from None
        stat = _Stat((found.st_dev, found.st_ino), (found.st_size, found.st_mtime_ns), found.st_ctime_ns)
        if self._replaced or (self._seen and stat.file != self._seen.file):
            raise self._stop()
        return stat

    def _stop(self) -> Replaced:
        self._replaced = True
        return Replaced(self.path)

    def _follow_file(self) -> None:
        """After any write to the file, ours too, read it afresh and make sure that it only grew."""
        if self._place is None:
            return
        stat = self._stat(self._place)
        if stat == self._seen and self._verified:
            return
        try:
            if stat == self._seen:
                self._db.execute("PRAGMA shrink_memory")  # empties the cache
            else:
                self._connect(self._place)
            if self._landmark and not landmark.is_in(self._db, self._landmark):
                raise self._stop()
            self._landmark = self._landmark and landmark.latest(self._db)
        except sqlite3.DatabaseError as error:
            if self._landmark is None or not is_garbled(error):
                raise
            raise self._stop() from None  # another file is being copied over it
        self._seen, self._verified = stat, True

    def _connect(self, place: Path) -> None:
        journal.refuse_foreign(place.resolve())
        fresh = sqlite3.connect(f"{place.as_uri()}?mode=rw", uri=True, timeout=0, isolation_level=None)
        self._db.close()
        self._db = fresh
        self._db.executescript(_SETTINGS)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A failure may only be the first sign that the file was swapped."""
        try:
            with explained(self.path):
                yield
        except StorageError as error:
            if self._landmark and not (isinstance(error, Busy | Replaced) or self._db.in_transaction):
                self._verified = False
                with suppress(sqlite3.DatabaseError):
                    self._follow_file()
            raise

    # Waiting

    @contextmanager
    def waiting_at_most(self, seconds: float) -> Iterator[None]:
        usual, self._patience = self._patience, seconds
        try:
            yield
        finally:
            self._patience = usual

    def _patiently(self, attempt: Callable[[], _Result]) -> _Result:
        """SQLite's own wait would neither look at the file between tries nor tell anyone."""
        began = time.monotonic()
        while True:
            try:
                return attempt()
            except sqlite3.OperationalError as error:
                if not is_busy(error):
                    raise
            waited = time.monotonic() - began
            if waited >= self._patience:
                raise Busy(self.path)
            if self.on_wait:
                self.on_wait(waited)
            time.sleep(min(0.0005 + waited / 4, _LONGEST_NAP_SECONDS))

    # Transactions

    def writing(self) -> AbstractContextManager[None]:
        """Takes the write lock at once: a transaction that reads first can fail in spite of the lock wait."""
        return self._transaction(writing=True)

    def reading(self) -> AbstractContextManager[None]:
        """One consistent view across several queries. Nobody can commit meanwhile."""
        return self._transaction(writing=False)

    @property
    def is_writing(self) -> bool:
        return self._db.in_transaction and self._writing

    def give_way(self) -> None:
        """Let writers in, during a long read that does not mind them."""
        if self._db.in_transaction and not self._writing and time.monotonic() - self._began > _TURN_SECONDS:
            self._db.rollback()
            self._patiently(self._begin)

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[None]:
        if self._db.in_transaction:
            yield
            return
        self._writing = writing
        with self._explained():
            try:
                self._patiently(self._begin)
                if writing and self._place:
                    with self._committing(self._place):
                        yield
                else:
                    yield
                    self._db.commit()
            finally:
                self._db.rollback()

    def _begin(self) -> None:
        self._db.rollback()
        self._follow_file()
        self._db.execute("BEGIN IMMEDIATE" if self._writing else "BEGIN")
        self._db.execute("PRAGMA schema_version").fetchall()  # takes the read lock
        self._began = time.monotonic()

    @contextmanager
    def _committing(self, place: Path) -> Iterator[None]:
        locked = self._stat(place)

        def commit() -> None:
            if self._stat(place).content != locked.content:
                raise StorageError.of(self.path, "the file was changed from outside meanwhile", "Try again.")
            self._db.commit()

        yield
        reached = self._landmark and landmark.latest(self._db)
        self._patiently(commit)
        self._landmark, self._verified = reached, False
        with suppress(Replaced):  # the work is saved, wherever the file is by now
            self._seen = self._stat(place)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        def fetch() -> list[Any]:
            if not self._db.in_transaction:
                self._follow_file()
            return self._db.execute(sql, parameters).fetchall()

        with self._explained():
            return self._patiently(fetch)

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, *parameters: object) -> None:
        with self.writing():
            self.rows(sql, *parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        """Returns how many rows it changed."""
        with self.writing():
            return self._db.executemany(sql, rows).rowcount

    # Copies

    def copy_into(self, memory: "Connection") -> None:
        with self.reading():
            self._db.backup(memory._db)

    def back_up(self, path: Path) -> None:
        """A consistent copy, while others write."""
        with files.drafting(path, overwrite=False) as draft:
            self.write_to(draft)

    def write_to(self, draft: Path) -> None:
        with closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            copy.execute("PRAGMA synchronous = OFF")  # synced once the study's lock is let go
            with self.reading():
                self._db.backup(copy)
