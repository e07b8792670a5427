"""Answers are appended and never changed."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from annotator.records import Response
from annotator.store.events import checksum
from annotator.store.study_file import Store, encode, now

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


def resealed(answer: Answer, annotator: int) -> Answer:
    """The same answer, for a file in which its author has another number."""
    content = (annotator, *answer[1:-1])
    return answer if annotator == answer.annotator else Answer._make((*content, checksum(*content)))


def add(store: Store, answers: Iterable[Sequence[object]]) -> int:
    return store.run_many(f"INSERT OR IGNORE INTO answers ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", answers)


def everything(store: Store) -> list[Answer]:
    return [Answer(*row) for row in store.rows(f"SELECT {_COLUMNS} FROM answers")]


def given_by(store: Store, annotator: int, *, training_only: bool = False) -> list[Answer]:
    """Revisions, and answers that were set aside, included."""
    sql = f"SELECT {_COLUMNS} FROM answers WHERE annotator = ? AND item"
    if training_only:
        training = "SELECT id FROM items WHERE task IN (SELECT id FROM tasks) AND phase = 'training'"
        return [Answer(*row) for row in store.rows(f"{sql} IN ({training})", annotator)]
    parts = (store.rows(f"{sql} BETWEEN ? AND ?", annotator, *part) for part in store.item_ranges())
    return [Answer(*row) for rows in parts for row in rows]


def revised_in_app(store: Store, annotator: int) -> set[tuple[int, str | None]]:
    """The items and values that an annotator has since replaced in the app."""
    sql = """SELECT earlier.item, earlier.value FROM answers AS earlier
             JOIN slots USING (annotator, item) JOIN answers AS latest ON latest.id = answer
             WHERE earlier.annotator = ? AND earlier.item BETWEEN ? AND ?
               AND latest.source = 'app' AND earlier.id != latest.id"""
    return {row for part in store.item_ranges() for row in store.rows(sql, annotator, *part)}


def recent(store: Store, task: int, phase: str, annotator: int, count: int) -> list[tuple[float | None, str]]:
    """The seconds and time of the answers furthest down a list."""
    return store.rows(
        """SELECT seconds, at FROM slots JOIN answers ON answers.id = answer
           WHERE task = ? AND phase = ? AND slots.annotator = ? ORDER BY position DESC LIMIT ?""",
        *(task, phase, annotator, count),
    )


def time_spent(store: Store) -> list[tuple[int, int, str, int, float]]:
    """Annotator, task, phase, items answered and seconds, for work done in the app. Revisions take time too."""
    sql = """SELECT annotator, task, phase, count(DISTINCT item), total(seconds)
             FROM answers JOIN items ON items.id = item WHERE annotator = ? AND source = 'app' GROUP BY 2, 3"""
    return [row for (annotator,) in store.rows("SELECT id FROM annotators") for row in store.rows(sql, annotator)]
