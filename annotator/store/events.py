"""Everything that happens in a study besides answers. Events are appended; the latest on a subject counts."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from annotator.core.records import Logged
from annotator.store.checksum import checksum
from annotator.store.study_file import Store, encode, now

COORDINATOR = ""
EventKind = Literal[
    # by an annotator
    "ready", "handed_in", "note", "flag", "profile", "time",
    # by the coordinator
    "opened", "withdrawn", "excluded", "log", "imported", "decision", "detail", "invitation", "served", "source",
    "subjects", "epsilon", "guidelines", "named", "erased", "reopened", "results_seen", "later_round",
]  # fmt: skip


class Event(NamedTuple):
    """`key` is an item's id, a name or the like. An empty value takes an earlier event back."""

    kind: EventKind
    task: str
    actor: str
    key: str
    revision: int
    value: str
    at: str
    uid: int


def record(
    store: Store, kind: EventKind, value: str, *, task: str = "", actor: str = COORDINATOR, key: str = ""
) -> None:
    """Revisions are counted, not timed, so a wrong clock cannot reorder them."""
    with store.writing():
        last = store.value(
            "SELECT max(revision) FROM events WHERE (kind, task, actor, key) = (?, ?, ?, ?)", kind, task, actor, key
        )
        content = (kind, task, actor, key, (last or 0) + 1, value, now())
        add(store, [Event(*content, checksum(*content))])


def log(store: Store, entry: Logged) -> None:
    record(store, "log", encode(entry))


def logged(store: Store) -> list[tuple[str, Logged]]:
    """Each entry with its time, oldest first."""
    return [(event.at, store.decode(event.value, Logged)) for event in history(store, "log")]


def resealed(event: Event, **changes: str) -> Event:
    content = {**event._asdict(), **changes}
    *fields, _ = content.values()
    return Event._make((*fields, checksum(*fields)))


def add(store: Store, events: Iterable[Event]) -> int:
    return store.run_many("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", events)


def rewrite(store: Store, event: Event, **changes: str) -> None:
    """For a name that changes or goes. The caller notes it with `Store.note_rewrite`."""
    store.run(
        """UPDATE OR REPLACE events SET (kind, task, actor, key, revision, value, at, uid) = (?, ?, ?, ?, ?, ?, ?, ?)
           WHERE (kind, task, actor, key, uid) = (?, ?, ?, ?, ?)""",
        *(*resealed(event, **changes), *event[:4], event.uid),
    )


def delete(store: Store, event: Event) -> None:
    """The caller notes it with `Store.note_rewrite`."""
    store.run("DELETE FROM events WHERE (kind, task, actor, key, uid) = (?, ?, ?, ?, ?)", *event[:4], event.uid)


def replace_all(store: Store, kind: EventKind, others: Iterable[Event]) -> None:
    with store.writing():
        store.run("DELETE FROM events WHERE kind = ?", kind)
        add(store, others)


def history(store: Store, kind: EventKind | None = None, **subject: str) -> list[Event]:
    """Oldest first. `subject` narrows by task, actor or key."""
    given = {"kind": kind} | subject
    columns = [column for column in ("kind", "task", "actor", "key") if given.get(column) is not None]
    where = " AND ".join(f"{column} = ?" for column in columns) or "1"
    rows = store.rows(f"SELECT * FROM events WHERE {where} ORDER BY revision, at, uid", *map(given.get, columns))
    return [Event(*row) for row in rows]


def count(store: Store, kind: EventKind) -> int:
    return int(store.value("SELECT count(*) FROM events WHERE kind = ?", kind))


def standing(store: Store, kind: EventKind, **subject: str) -> list[Event]:
    """The latest event on each subject, less those that were taken back."""
    latest = {(event.task, event.actor, event.key): event for event in history(store, kind, **subject)}
    return [event for event in latest.values() if event.value]


def current(store: Store, kind: EventKind, *, task: str = "", actor: str = COORDINATOR, key: str = "") -> str:
    """The value of the latest event on one subject, in the order of `history`."""
    sql = """SELECT value FROM events WHERE (kind, task, actor, key) = (?, ?, ?, ?)
             ORDER BY revision DESC, at DESC, uid DESC LIMIT 1"""
    return store.value(sql, kind, task, actor, key) or ""
