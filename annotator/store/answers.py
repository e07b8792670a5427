"""Answers are appended and never changed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from annotator.records import Response
from annotator.store.connection import Store, encode, now
from annotator.store.events import checksum

Source = Literal["app", "imported"]
_COLUMNS = "annotator, item, revision, value, seconds, span, aids, source, at, uid"


class Answer(NamedTuple):
    annotator: int
    item: int
    revision: int
    value: str | None
    seconds: float | None
    span: str
    aids: str
    source: Source
    at: str
    uid: int


def sealed(annotator: int, item: int, revision: int, response: Response, source: Source, at: str) -> Answer:
    seconds = None if response.seconds is None else abs(round(float(response.seconds), 3))
    span = encode(response.span) if response.span else ""
    content = (annotator, item, revision, response.value, seconds, span, ",".join(response.aids), source, at)
    return Answer(*content, checksum(*content))


def record(store: Store, annotator: int, item: int, response: Response) -> None:
    with store.writing():
        last = store.value("SELECT max(revision) FROM answers WHERE item = ? AND annotator = ?", item, annotator)
        add(store, [sealed(annotator, item, (last or 0) + 1, response, "app", now())])


def add(store: Store, answers: Iterable[Answer]) -> int:
    return store.run_many(f"INSERT OR IGNORE INTO answers ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", answers)


def exists(store: Store, answer: Answer) -> bool:
    sql = "SELECT 1 FROM answers WHERE item = ? AND annotator = ? AND uid = ?"
    return bool(store.value(sql, answer.item, answer.annotator, answer.uid))


def everything(store: Store) -> list[Answer]:
    return [Answer(*row) for row in store.rows(f"SELECT {_COLUMNS} FROM answers")]


def visible_to(store: Store, annotator: int) -> list[Answer]:
    """Their own answers, and everyone's in training."""
    sql = (
        f"SELECT {_COLUMNS} FROM answers WHERE annotator = ? OR item IN (SELECT id FROM items WHERE phase = 'training')"
    )
    return [Answer(*row) for row in store.rows(sql, annotator)]


def current(store: Store, task: int, annotator: int) -> dict[int, tuple[int | None, str | None]]:
    """The revision and value that count in validation, by item. A slot with no answer has no revision."""
    rows = store.rows(
        """SELECT slots.item, revision, value FROM slots LEFT JOIN answers ON answers.id = answer
           WHERE task = ? AND phase = 'validation' AND slots.annotator = ?""",
        task,
        annotator,
    )
    return {item: (revision, value) for item, revision, value in rows}


def revised_in_app(store: Store, task: int, annotator: int) -> set[tuple[int, str | None]]:
    """The items and values that an annotator has since replaced in the app."""
    sql = """SELECT slots.item, earlier.value FROM slots JOIN answers AS latest ON latest.id = answer
             JOIN answers AS earlier ON earlier.item = slots.item AND earlier.annotator = slots.annotator
             WHERE task = ? AND phase = 'validation' AND slots.annotator = ?
               AND latest.source = 'app' AND earlier.id != latest.id"""
    return set(store.rows(sql, task, annotator))


def recent(store: Store, task: int, phase: str, annotator: int, count: int) -> list[tuple[float | None, str]]:
    """The seconds and time of the answers furthest down a list."""
    return store.rows(
        """SELECT seconds, at FROM slots JOIN answers ON answers.id = answer
           WHERE task = ? AND phase = ? AND slots.annotator = ? ORDER BY position DESC LIMIT ?""",
        *(task, phase, annotator, count),
    )


def time_spent(store: Store) -> list[tuple[int, int, str, int, float]]:
    """Annotator, task, phase, items answered and seconds, for work done in the app. Revisions take time too."""
    return store.rows(
        """SELECT annotator, task, phase, count(DISTINCT item), total(seconds)
           FROM answers JOIN items ON items.id = item WHERE source = 'app' GROUP BY 1, 2, 3"""
    )
