"""Answers are appended and never changed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple

from annotator.core.records import Response
from annotator.store import slots
from annotator.store.checksum import checksum
from annotator.store.study_file import Store, encode_answer, now

Source = Literal["app", "imported", "workbook"]
_COLUMNS = "annotator, item, revision, content, seconds, aids, source, at, turn, uid"
_ROWS_IN_A_STATEMENT = 100  # a fifth quicker than one at a time


class AnswerRow(NamedTuple):
    """`content` is the answer as JSON, or None for an abstention. `turn` is that of the outputs as they were seen."""

    annotator: int
    item: int
    revision: int
    content: str | None
    seconds: float | None
    aids: str
    source: Source
    at: str
    turn: int
    uid: int


def rounded(seconds: float | None) -> float | None:
    return None if seconds is None else abs(round(float(seconds), 3))


def sealed(*columns: object) -> AnswerRow:
    """From every column but the id."""
    return AnswerRow._make((*columns, checksum(*columns)))


def record(store: Store, annotator: int, item: int, response: Response, turn: int = 0) -> None:
    with store.writing():
        last = store.value("SELECT max(revision) FROM answers WHERE item = ? AND annotator = ?", item, annotator)
        given = encode_answer(response.value), rounded(response.seconds), ",".join(response.aids)
        add(store, [sealed(annotator, item, (last or 0) + 1, *given, "app", now(), turn)])


def resealed(answer: AnswerRow, annotator: int, item: int) -> AnswerRow:
    """The same answer, for a file in which its author or its item has another number."""
    return answer if (annotator, item) == answer[:2] else sealed(annotator, item, *answer[2:-1])


def add(store: Store, answers: Iterable[Sequence[object]]) -> int:
    remaining, added = iter(answers), 0
    with store.writing():
        while rows := list(islice(remaining, _ROWS_IN_A_STATEMENT)):
            values = ", ".join(["(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"] * len(rows))
            sql = f"INSERT OR IGNORE INTO answers ({_COLUMNS}) VALUES {values}"
            added += store.run_many(sql, [list(chain.from_iterable(rows))])
    return added


def everything(store: Store) -> Iterator[AnswerRow]:
    last = -(2**63)
    while rows := store.rows(f"SELECT id, {_COLUMNS} FROM answers WHERE id > ? ORDER BY id LIMIT 5000", last):
        last = rows[-1][0]
        yield from (AnswerRow._make(row[1:]) for row in rows)


def given_by(store: Store, annotator: int, *, training_only: bool = False) -> Iterator[AnswerRow]:
    """Revisions, and answers that were set aside, included."""
    sql = f"SELECT {_COLUMNS} FROM answers WHERE annotator = ? AND item"
    if training_only:
        training = "SELECT id FROM items WHERE task IN (SELECT id FROM tasks) AND phase = 'training'"
        return map(AnswerRow._make, store.rows(f"{sql} IN ({training})", annotator))
    parts = (store.rows(f"{sql} BETWEEN ? AND ?", annotator, *part) for part in store.item_ranges())
    return map(AnswerRow._make, chain.from_iterable(parts))


def counting(store: Store, owner: slots.ListId) -> Iterator[AnswerRow]:
    """Those of a list that count."""
    sql = f"""SELECT {_COLUMNS} FROM answers WHERE id IN (
                  SELECT answer FROM slots WHERE (task, phase, annotator) = (?, ?, ?) AND position BETWEEN ? AND ?
              )"""
    parts = (store.rows(sql, *owner, *part) for part in slots.position_ranges(store, owner))
    return map(AnswerRow._make, chain.from_iterable(parts))


def revised(store: Store, annotator: int, *, in_app: bool) -> set[tuple[int, str | None]]:
    """The items and contents that have since been replaced: in the app, or in any way."""
    sql = """SELECT earlier.item, earlier.content FROM answers AS earlier
             JOIN slots USING (annotator, item) JOIN answers AS latest ON latest.id = answer
             WHERE earlier.annotator = ? AND earlier.item BETWEEN ? AND ?
               AND (latest.source = 'app' OR NOT ?) AND earlier.id != latest.id"""
    return {row for part in store.item_ranges() for row in store.rows(sql, annotator, *part, in_app)}


def recent(store: Store, task: int, phase: str, annotator: int, count: int) -> list[tuple[float | None, str]]:
    """The seconds and time of the answers furthest down a list."""
    return store.rows(
        """SELECT seconds, at FROM slots JOIN answers ON answers.id = answer
           WHERE task = ? AND phase = ? AND slots.annotator = ? ORDER BY position DESC LIMIT ?""",
        *(task, phase, annotator, count),
    )


def time_spent(store: Store) -> list[tuple[int, int, str, Source, int, float]]:
    """Annotator, task, phase, source, items answered and seconds. Revisions take time too."""
    sql = """SELECT annotator, task, phase, source, count(DISTINCT item), total(seconds)
             FROM answers JOIN items ON items.id = item
             WHERE annotator = ? AND (source != 'imported' OR seconds NOT NULL) GROUP BY 2, 3, 4"""
    return [row for (annotator,) in store.rows("SELECT id FROM annotators") for row in store.rows(sql, annotator)]
