"""Opening and making a study file, and the records in it that seldom change."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from types import GenericAlias
from typing import Any, Self, TypeVar

import msgspec
from msgspec import structs

from annotator.core import files
from annotator.core.errors import UserError, suggestion
from annotator.core.languages import Wording
from annotator.core.records import Answer, Gold, Setup
from annotator.core.spec import Task
from annotator.core.text import fold
from annotator.kinds import Kind, kind_of
from annotator.store.connection import Connection, OnWait
from annotator.store.failures import damaged, not_a_study
from annotator.store.landmark import REWRITES

FORMAT = 2
ROWS_AT_ONCE = 20_000
WORDING: type[Wording] = Wording  # type: ignore[assignment]
_APPLICATION_ID = 0x414E4E4F
_Record = TypeVar("_Record")
_CHANGES = f"""SELECT (SELECT max(id) FROM tasks), (SELECT max(id) FROM items), {REWRITES},
               (SELECT count(*) FROM events WHERE kind = 'guidelines')"""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def encode(record: object) -> str:
    return msgspec.json.encode(record).decode()


def encode_answer(answer: Answer | None) -> str | None:
    return None if answer is None else encode(answer)


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise UserError(
            f"There is no study at {path}.", "Check the folder and --study, or make one with `annotate init`."
        )


class Store(Connection):
    _changes: tuple[int, ...] = ()

    @classmethod
    def open(cls, path: Path, on_wait: OnWait | None = None) -> "Store":
        """A file of an older format is upgraded."""
        _require_file(path)
        with ExitStack() as on_failure:
            store = on_failure.enter_context(cls(path, on_wait=on_wait))
            store._upgrade()
            store.watch_content()
            on_failure.pop_all()
        return store

    @classmethod
    def copy_of(cls, path: Path) -> "Store":
        """Someone else's file as it is at this moment, checked and upgraded in memory. The file is left as it is."""
        _require_file(path)
        with ExitStack() as on_failure, Connection(path) as original:
            store = on_failure.enter_context(cls(path, in_memory=True))
            original.rows("PRAGMA cache_size = 100")  # or it would be in memory twice
            original.copy_into(store)
            store._format()
            store._check_soundness()
            store._upgrade()
            on_failure.pop_all()
        return store

    @classmethod
    @contextmanager
    def create(cls, path: Path) -> Iterator[Self]:
        """A new study, readable by its owner only, which appears at `path` whole or not at all."""
        files.check_destination(path, overwrite=False)
        with cls(path, in_memory=True) as store:
            with store.writing():
                store.run(f"PRAGMA application_id = {_APPLICATION_ID}")
                store._upgrade()
                yield store
            store.back_up(path)

    def _format(self) -> int:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise not_a_study(self.path)
        version: int = self.value("PRAGMA user_version")
        if version > FORMAT:
            raise UserError(
                f"{self.path} was made by a newer annotate (format {version}; this one reads up to {FORMAT}).",
                "Upgrade annotate. The file is unchanged.",
            )
        return version

    def _upgrade(self) -> None:
        if self._format() < FORMAT:
            from annotator.store import schema  # noqa: PLC0415 - sqlite-utils loads NumPy

            with self.writing():
                schema.migrate(self._db)
                self.run(f"PRAGMA user_version = {FORMAT}")

    def _check_soundness(self) -> None:
        """A view or a trigger that we did not write could give other rows each time it runs, or never end."""
        foreign = "SELECT 1 FROM sqlite_schema WHERE rootpage = 0 AND (type, name) != ('trigger', 'count_answer')"
        if self.rows(foreign) or self.value("PRAGMA integrity_check(1)") != "ok":
            raise damaged(self.path)
        if self.rows("PRAGMA foreign_key_check"):
            raise damaged(self.path)

    def item_ranges(self) -> Iterator[tuple[int, int]]:
        """The first and last item number of each part of a long read. Writers get their turn between parts."""
        for first in range(1, self.value("SELECT count(*) FROM items") + 1, ROWS_AT_ONCE):
            self.give_way()
            yield first, first + ROWS_AT_ONCE - 1

    def decode(self, text: Any, shape: type[_Record]) -> _Record:
        try:
            return msgspec.json.decode(text, type=shape)
        except (msgspec.DecodeError, TypeError):
            raise damaged(self.path) from None

    def meta(self, key: str, shape: type[_Record]) -> _Record:
        return self.decode(self.value("SELECT value FROM meta WHERE key = ?", key), shape)

    def set_meta(self, key: str, record: object) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, encode(record))

    def has_meta(self, key: str) -> bool:
        return bool(self.value("SELECT 1 FROM meta WHERE key = ?", key))

    def note_rewrite(self) -> None:
        """Tells other programs that rows were changed on purpose, and the file was not swapped."""
        self.set_meta("rewrites", self.value(f"SELECT {REWRITES}") + 1)

    def follow_changes(self) -> tuple[int, ...]:
        """Read the set-up and the tasks afresh if the study was amended. Returns a mark that changes with them."""
        [changes] = self.rows(_CHANGES)
        if changes != self._changes:
            self._changes = changes
            for cached in ("setup", "task_ids", "tasks", "kinds"):
                vars(self).pop(cached, None)
        return self._changes

    @cached_property
    def setup(self) -> Setup:
        return self.meta("setup", Setup)

    @cached_property
    def task_ids(self) -> dict[str, int]:
        return dict(self.rows("SELECT name, id FROM tasks ORDER BY id"))

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """With their latest guidelines."""
        tasks = {name: self.decode(spec, Task) for name, spec in self.rows("SELECT name, spec FROM tasks ORDER BY id")}
        amended = "SELECT task, value FROM events WHERE kind = 'guidelines' ORDER BY revision, at, uid"
        for name, wording in dict(self.rows(amended)).items():
            if name in tasks:
                tasks[name] = structs.replace(tasks[name], guidelines=self.decode(wording, WORDING))
        return tasks

    def earlier_guidelines(self, task: str) -> list[Wording]:
        """Each version before the latest, the first first."""
        sql = "SELECT value FROM events WHERE kind = 'guidelines' AND task = ? ORDER BY revision, at, uid"
        return [self.first_guidelines(task), *(self.decode(each, WORDING) for (each,) in self.rows(sql, task))][:-1]

    def first_guidelines(self, task: str) -> Wording:
        return self.decode(self.value("SELECT spec FROM tasks WHERE name = ?", task), Task).guidelines

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: kind_of(task) for name, task in self.tasks.items()}

    def answer(self, task: str, stored: str | None) -> Answer | None:
        return None if stored is None else self.decode(stored, self.kinds[task].answer.shape)

    def gold_shape(self, task: str) -> type[Gold]:
        shape: type[Gold] = GenericAlias(tuple, (self.kinds[task].answer.shape, ...))  # type: ignore[assignment]
        return shape

    def task(self, typed: str) -> Task:
        for name, task in self.tasks.items():
            if fold(name) == fold(typed):
                return task
        raise UserError(f"the study has no task '{typed}'.", suggestion(typed, self.tasks))

    def chosen_tasks(self, typed: Sequence[str]) -> list[Task]:
        """Each once, in the order typed. Naming none chooses all."""
        return list({task.name: task for task in map(self.task, typed or self.tasks)}.values())
