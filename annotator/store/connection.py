"""Opening a study file, transactions, and SQLite's errors in the user's terms."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from annotator import files
from annotator.errors import UserError, suggestion
from annotator.records import Setup
from annotator.spec import Task
from annotator.text import fold

FORMAT = 1
_APPLICATION_ID = 0x414E4E4F
_LOCK_WAIT_SECONDS = 60
_Record = TypeVar("_Record")


class StorageError(UserError):
    """The file could not be read or written."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def encode(record: object) -> str:
    return msgspec.json.encode(record).decode()


class Store:
    def __init__(self, path: Path, *, in_memory: bool = False) -> None:
        self.path = path
        with self._explained():
            self._db = sqlite3.connect(
                ":memory:" if in_memory else path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None
            )
            # The rollback journal keeps a study in one file and works on network drives.
            # EXTRA also syncs the journal's removal, which is the moment of commit.
            self._db.executescript(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
                "PRAGMA trusted_schema = OFF; PRAGMA cache_size = -64000; PRAGMA temp_store = MEMORY"
            )

    @classmethod
    def open(cls, path: Path) -> Self:
        if not path.is_file():
            raise UserError(
                f"There is no study at {path}.", "Check the folder and --study, or make one with `annotate init`."
            )
        store = cls(path)
        try:
            store._check_format()
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    @contextmanager
    def create(cls, path: Path, *, overwrite: bool = False) -> Iterator[Self]:
        """A new study, readable by its owner only, which appears at `path` whole or not at all."""
        files.check_destination(path, overwrite=overwrite)
        with cls(path, in_memory=True) as store:
            with store.writing():
                store.run(f"PRAGMA application_id = {_APPLICATION_ID}")
                store._migrate()
                yield store
            store.back_up(path, overwrite=overwrite)

    def _check_format(self) -> None:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise self._not_a_study()
        version = self.value("PRAGMA user_version")
        if version > FORMAT:
            raise UserError(
                f"{self.path} was made by a newer annotate (format {version}; this one reads up to {FORMAT}).",
                "Upgrade annotate. The file is unchanged.",
            )
        if version < FORMAT:
            with self.writing():
                self._migrate()

    def _migrate(self) -> None:
        from annotator.store import schema

        schema.migrate(self._db)
        self.run(f"PRAGMA user_version = {FORMAT}")

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def writing(self) -> AbstractContextManager[None]:
        """Takes the write lock at once: a transaction that reads first can fail in spite of the lock wait."""
        return self._transaction("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """One consistent view across several queries."""
        return self._transaction("BEGIN")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._db.in_transaction:
            yield
            return
        with self._explained():
            self._db.execute(begin)
            try:
                yield
                self._db.commit()
            finally:
                self._db.rollback()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, *parameters: object) -> None:
        self.rows(sql, *parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        """Returns how many rows it changed."""
        with self.writing():
            return self._db.executemany(sql, rows).rowcount

    def decode(self, text: Any, shape: type[_Record]) -> _Record:
        try:
            return msgspec.json.decode(text, type=shape)
        except (msgspec.DecodeError, TypeError):
            raise self.damaged() from None

    def meta(self, key: str, shape: type[_Record]) -> _Record:
        return self.decode(self.value("SELECT value FROM meta WHERE key = ?", key), shape)

    def set_meta(self, key: str, record: object) -> None:
        self.run("INSERT INTO meta VALUES (?, ?)", key, encode(record))

    @cached_property
    def setup(self) -> Setup:
        return self.meta("setup", Setup)

    @cached_property
    def task_ids(self) -> dict[str, int]:
        return dict(self.rows("SELECT name, id FROM tasks ORDER BY id"))

    @cached_property
    def tasks(self) -> dict[str, Task]:
        return {name: self.decode(spec, Task) for name, spec in self.rows("SELECT name, spec FROM tasks ORDER BY id")}

    def task(self, typed: str) -> Task:
        for name, task in self.tasks.items():
            if fold(name) == fold(typed):
                return task
        raise UserError(f"the study has no task '{typed}'.", suggestion(typed, self.tasks))

    def chosen_tasks(self, typed: Sequence[str]) -> list[Task]:
        """Each once, in the order typed. Naming none chooses all."""
        return list({task.name: task for task in map(self.task, typed or self.tasks)}.values())

    def check_integrity(self) -> None:
        if self.value("PRAGMA integrity_check(1)") != "ok" or self.rows("PRAGMA foreign_key_check"):
            raise self.damaged()

    def back_up(self, path: Path, *, overwrite: bool = False) -> None:
        """A consistent copy, while others write."""
        with (
            files.drafting(path, overwrite=overwrite) as draft,
            closing(sqlite3.connect(draft)) as copy,
            self._explained(),
        ):
            copy.execute("PRAGMA journal_mode = OFF")
            copy.execute("PRAGMA synchronous = OFF")  # synced once the study's lock is let go
            self._db.backup(copy, sleep=0.005)

    def damaged(self) -> StorageError:
        return StorageError(f"{self.path} is damaged.", "Use a backup, or ask for the file to be sent again.")

    def _not_a_study(self) -> UserError:
        return UserError(f"{self.path} is not a study.", "Name a file that `annotate init` or `annotate pack` made.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.InterfaceError):
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_study() from None
            if code not in _FIXES:
                raise self.damaged() from error
            raise StorageError(f"{self.path}: {error}.", _FIXES[code]) from None


_FIXES = {
    sqlite3.SQLITE_FULL: "Free some disk space and try again.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, and try again.",
    sqlite3.SQLITE_READONLY: "The file and its folder must be writable, and stay where they are.",
    sqlite3.SQLITE_CANTOPEN: "Check that you may read and write the file and its folder.",
    sqlite3.SQLITE_PERM: "Check that you may read and write the file and its folder.",
    sqlite3.SQLITE_BUSY: "Another program is holding the study. Close it and try again.",
}
