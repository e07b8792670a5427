"""Keeping SQLite from undoing one file's unfinished write in another file that has taken its name.

The offsets are those of SQLite's file format, sections 1.3 and 3.
"""

import struct
import time
from pathlib import Path

from annotator.store.failures import StorageError

_MAGIC = bytes.fromhex("d9d505f920a163d7")
_HEADER = struct.Struct(">8s5I")
_CHANGE_COUNTER = slice(24, 28)
_COMMIT_SECONDS = 0.25


def path_of(study: Path) -> Path:
    return study.with_name(f"{study.name}-journal")


def refuse_foreign(study: Path) -> None:
    """A live writer's journal is gone in a moment. One that stays must start from this file's change counter."""
    journal = path_of(study)
    header, deadline = _start(journal, _HEADER.size), time.monotonic() + _COMMIT_SECONDS
    while header.startswith(_MAGIC) and len(header) == _HEADER.size and _start(journal, _HEADER.size) == header:
        if time.monotonic() < deadline:
            time.sleep(0.001)
            continue
        before, now = _counter_before(journal), int.from_bytes(_start(study, 100)[_CHANGE_COUNTER])
        if before is None or now - before in (0, 1) or _start(journal, _HEADER.size) != header:
            return
        raise StorageError(
            f"{journal} was left by a crash in the file that had the name {study.name} before.",
            "Rename it after that file, as in old.db-journal for old.db, or delete it if that file is gone.",
        )


def _start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def _counter_before(journal: Path) -> int | None:
    """From the journal's copy of page 1. Each record is a page's number, the page and a checksum."""
    try:
        with journal.open("rb") as file:
            _, _, _, _, sector_size, page_size = _HEADER.unpack(file.read(_HEADER.size))
            file.seek(sector_size)
            while record := file.read(4 + min(page_size, 1 << 16) + 4):
                if int.from_bytes(record[:4]) == 1:
                    return int.from_bytes(record[4:][_CHANGE_COUNTER])
    except (OSError, struct.error):
        return None
    return None
