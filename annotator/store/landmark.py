"""What tells a study that has grown from one that was copied over: answers and events are only ever added."""

import sqlite3
from typing import NamedTuple

_IDENTITY = """(SELECT json_extract(value, '$.id', '$.owner') FROM meta WHERE key = 'setup'),
               (SELECT user_version FROM pragma_user_version)"""
_UIDS = "(SELECT uid FROM answers WHERE rowid = {}), (SELECT uid FROM events WHERE rowid = {})"
_LAST_ANSWER, _LAST_EVENT = "(SELECT max(rowid) FROM answers)", "(SELECT max(rowid) FROM events)"


class Landmark(NamedTuple):
    """The numbers of the last answer and the last event, and what was found there and in the set-up."""

    rows: tuple[int | None, int | None]
    found: tuple[object, ...]


def latest(db: sqlite3.Connection) -> Landmark:
    uids = _UIDS.format(_LAST_ANSWER, _LAST_EVENT)
    [(answer, event, *found)] = db.execute(f"SELECT {_LAST_ANSWER}, {_LAST_EVENT}, {_IDENTITY}, {uids}")
    return Landmark((answer, event), tuple(found))


def is_in(db: sqlite3.Connection, landmark: Landmark) -> bool:
    [found] = db.execute(f"SELECT {_IDENTITY}, {_UIDS.format('?', '?')}", landmark.rows)
    return bool(found == landmark.found)
