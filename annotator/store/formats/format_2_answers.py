"""Format 1 kept every answer as a string, with a span's offsets beside it. Format 2 keeps typed values as JSON."""

from collections.abc import Iterator
from typing import Any

import msgspec
from sqlite_utils import Database

from annotator.store.checksum import checksum

_SPAN_TASKS = "SELECT id FROM tasks WHERE json_extract(spec, '$.kind') = 'span'"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def type_answers(db: Database) -> None:
    spans = {item for (item,) in db.execute(f"SELECT id FROM items WHERE task IN ({_SPAN_TASKS})")}

    def typed(item: int, text: str | None, offsets: str = "") -> str | None:
        if text is None or item not in spans:
            return text and _json(text)
        return _json({"text": text, "at": msgspec.json.decode(offsets)} if offsets else {"text": text})

    def answers() -> Iterator[tuple[Any, ...]]:
        sql = "SELECT id, annotator, item, revision, value, seconds, span, aids, source, at, uid FROM answers"
        for number, *old, uid in db.execute(sql).fetchall():
            annotator, item, revision, text, seconds, offsets, *rest = old
            content = typed(item, text, offsets)
            # A row that was damaged keeps an id that does not fit it.
            is_sound = checksum(*old) == uid
            yield content, checksum(annotator, item, revision, content, seconds, *rest, 0) if is_sound else uid, number

    db.conn.executemany("UPDATE answers SET value = ?, uid = ? WHERE id = ?", answers())
    # Under a new name, so that a program of the older version that is still running cannot add a row.
    db.table("answers").transform(rename={"value": "content"}, drop=["span"])
    db.execute("ALTER TABLE answers ADD COLUMN turn INTEGER NOT NULL DEFAULT 0")

    predictions = db.execute("SELECT rowid, item, value FROM predictions").fetchall()
    db.conn.executemany(
        "UPDATE predictions SET value = ? WHERE rowid = ?",
        ((typed(item, text), row) for row, item, text in predictions),
    )
    for item, gold in db.execute("SELECT item, gold FROM golds").fetchall() if spans else ():
        if item in spans:
            texts = [{"text": text} for text in msgspec.json.decode(gold)]
            db.execute("UPDATE golds SET gold = ? WHERE item = ?", [_json(texts), item])
    _type_rulings(db)


def _type_rulings(db: Database) -> None:
    sql = f"""SELECT rowid, kind, task, actor, key, revision, value, at FROM events
              WHERE kind = 'decision' AND value != ''
              AND task IN (SELECT name FROM tasks WHERE id IN ({_SPAN_TASKS}))"""
    for row, *event, stored, at in db.execute(sql).fetchall():
        ruling = msgspec.json.decode(stored)
        value = _json(ruling | {"value": ruling["value"] and {"text": ruling["value"]}})
        db.execute("UPDATE events SET value = ?, uid = ? WHERE rowid = ?", [value, checksum(*event, value, at), row])
