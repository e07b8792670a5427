"""SQLite's errors in the user's terms."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotator.core.errors import UserError

_FIXES = {
    sqlite3.SQLITE_FULL: "Free some disk space and try again.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, and try again.",
    sqlite3.SQLITE_READONLY: "The file and its folder must be writable, and stay where they are.",
    sqlite3.SQLITE_CANTOPEN: "Check that you may read and write the file and its folder.",
    sqlite3.SQLITE_PERM: "Check that you may read and write the file and its folder.",
}


class StorageError(UserError):
    """The file could not be read or written. `cause` says why, without the file's path."""

    def __init__(self, problem: str, fix: str, cause: str = "") -> None:
        super().__init__(problem, fix)
        self.cause = cause or problem

    @classmethod
    def of(cls, path: Path, cause: str, fix: str) -> "StorageError":
        return StorageError(f"{path}: {cause}.", fix, cause)


class Busy(StorageError):
    def __init__(self, path: Path) -> None:
        cause = "another program is holding the study"
        super().__init__(f"{path}: {cause}.", "Close it and try again.", cause)


class Replaced(StorageError):
    """The file is no longer the one that was opened. The connection refuses all use from then on."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} was moved, replaced or restored while it was open, so this program has stopped.",
            "If you copied a file over it, copy it again, now that nothing writes to it. Then start again.",
        )


class Damaged(StorageError):
    """The file is not a sound study, and trying again will not help."""


def damaged(path: Path) -> Damaged:
    fix = "Go back to a backup with `annotate restore`, or ask for the file to be sent again."
    return Damaged(f"{path} is damaged.", fix, "the study is damaged")


class NotAStudy(UserError):
    """It may be another kind of file, or a study whose first bytes were lost."""


def not_a_study(path: Path) -> NotAStudy:
    return NotAStudy(
        f"{path} is not a study.",
        "Name a file that `annotate init` or `annotate pack` made. If it was one, see `annotate restore`.",
    )


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) == sqlite3.SQLITE_BUSY


def is_garbled(error: sqlite3.Error) -> bool:
    return not is_busy(error) and _code(error) not in _FIXES


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.InterfaceError):
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if _code(error) == sqlite3.SQLITE_NOTADB:
            raise not_a_study(path) from None
        if _code(error) not in _FIXES:
            raise damaged(path) from error
        raise StorageError.of(path, str(error), _FIXES[_code(error)]) from None
