"""What tells a study that has grown from one that was copied over.

Answers and events are only ever added, except where someone is renamed or erased. Those rewrites are counted.
"""

import sqlite3
from typing import NamedTuple

REWRITES = "(SELECT coalesce(sum(value + 0), 0) FROM meta WHERE key = 'rewrites')"
_IDENTITY = """(SELECT json_extract(value, '$.id', '$.token') FROM meta WHERE key = 'setup')
               || (SELECT user_version FROM pragma_user_version)"""
_UIDS = "(SELECT uid FROM answers WHERE rowid = {}), (SELECT uid FROM events WHERE rowid = {})"
_LAST_ANSWER, _LAST_EVENT = "(SELECT max(rowid) FROM answers)", "(SELECT max(rowid) FROM events)"


class Landmark(NamedTuple):
    """The numbers of the last answer and the last event, and the ids that were found there."""

    identity: str
    rewrites: int
    rows: tuple[int | None, int | None]
    uids: list[int | None]


def latest(db: sqlite3.Connection) -> Landmark:
    last = f"{_LAST_ANSWER}, {_LAST_EVENT}, {_UIDS.format(_LAST_ANSWER, _LAST_EVENT)}"
    [(identity, rewrites, answer, event, *uids)] = db.execute(f"SELECT {_IDENTITY}, {REWRITES}, {last}")
    return Landmark(identity, rewrites, (answer, event), uids)


def is_in(db: sqlite3.Connection, landmark: Landmark) -> bool:
    sql = f"SELECT {_IDENTITY}, {REWRITES}, {_UIDS.format('?', '?')}"
    [(identity, rewrites, *uids)] = db.execute(sql, landmark.rows)
    has_grown = rewrites > landmark.rewrites or (rewrites, uids) == (landmark.rewrites, landmark.uids)
    return bool(identity == landmark.identity and has_grown)
