"""Answers are typed, hand-ins fix them, large changes go in steps, and records have fields in place of phrases."""

import re

import msgspec
from sqlite_utils import Database

from annotator.store.checksum import checksum
from annotator.store.formats.format_2_answers import type_answers

# In training the first answer counts, in validation the last until it is final. Arrival plays no part in the order.
_COUNT_ANSWER = """
CREATE TRIGGER count_answer AFTER INSERT ON answers BEGIN
    UPDATE slots SET answer = NEW.id
    WHERE item = NEW.item AND annotator = NEW.annotator AND NOT final AND (
        answer IS NULL OR (phase = 'validation') = (
            (NEW.revision, NEW.at, NEW.uid) > (SELECT revision, at, uid FROM answers WHERE id = slots.answer)
        )
    );
END"""

_HAND_INS = """
SELECT tasks.id, annotators.id, max(at) FROM events
JOIN tasks ON tasks.name = task JOIN annotators ON annotators.name = actor WHERE kind = 'handed_in' GROUP BY 1, 2"""
# Someone who was given more items after handing in, and is still at them, may go on revising those.
_FIX_ANSWERS = """
UPDATE slots SET final = 1 WHERE (task, phase, annotator) = (:task, 'validation', :annotator) AND answer NOT NULL AND (
    (SELECT at FROM answers WHERE id = answer) <= :at OR NOT EXISTS (
        SELECT 1 FROM slots WHERE (task, phase, annotator) = (:task, 'validation', :annotator) AND answer IS NULL
    )
)"""

_SENTENCES = {
    "joined": r"{person} joined the panel\.",
    "returned": r"{person} is back on the panel\.",
    "withdrew": r"{person} withdrew(?:\.|: (?P<reason>.*))",
    "excluded": r"{person} was excluded: (?P<reason>.*)",
    "advanced": r"The coordinator opened validation of {task}, with (?P<count>\d+) not yet ready\.",
    "imported": r"Imported (?P<count>[\d,]+) answers? from (?P<file>.*)\.",
    "merged": r"Merged (?P<count>[\d,]+) answers? from {person}'s packet\.",
    "compared": r"Compared (?P<model>.*?) on {task}, from (?P<file>.*) \(SHA-256 (?P<sha256>\w+)\)\.",
    "removed": r"Removed (?P<model>.*) from {task}\.",
}
_DROPPED = {
    "with no text": "no_text",
    "with an empty option": "empty_option",
    "with no blank": "no_blank",
    "whose marked words": "misplaced_marks",
    "with no usable gold": "no_gold",
    "shorter than": "too_short",
    "longer than": "too_long",
    "not in written": "other_variety",
    "code-switched": "code_switched",
    "not code-switched": "not_code_switched",
    "shown in an earlier round": "earlier_round",
    "repeated": "repeated",
    "whose repeats disagree": "disputed",
    "already labelled": "labelled",
    "sharing a passage": "shared_passage",
}


def format_2(db: Database) -> None:
    db.execute("DROP TRIGGER IF EXISTS count_answer")
    type_answers(db)
    db.execute("ALTER TABLE slots ADD COLUMN final INTEGER NOT NULL DEFAULT 0")
    db.execute("ALTER TABLE slots ADD COLUMN turn INTEGER NOT NULL DEFAULT 0")
    db.execute(_COUNT_ANSWER)
    for column in ("reply TEXT", "ruled INTEGER NOT NULL DEFAULT 0", "own_score REAL"):
        db.execute(f"ALTER TABLE predictions ADD COLUMN {column}")
    db.create_table("steps", {"id": int, "batch": str, "staged": float, "step": bytes}, pk="id")
    db.create_table("batches", {"id": int, "batch": str}, pk="id")
    for task, annotator, at in db.execute(_HAND_INS).fetchall():
        db.execute(_FIX_ANSWERS, {"task": task, "annotator": annotator, "at": at})
    _give_the_log_fields(db)
    _name_drafts_by_task(db)
    _type_highlights(db)
    _code_dropped_rows(db)


def _type_highlights(db: Database) -> None:
    for number, shown in db.execute(
        "SELECT id, shown FROM items WHERE json_type(shown, '$.highlights') NOT NULL"
    ).fetchall():
        item = msgspec.json.decode(shown)
        item["highlights"] = [
            ["mark", *place, int(role)] if role.isdecimal() else ["blank", *place, role == "blank"]
            for *place, role in item["highlights"]
        ]
        db.execute("UPDATE items SET shown = ? WHERE id = ?", [msgspec.json.encode(item).decode(), number])


def _code_dropped_rows(db: Database) -> None:
    for (stored,) in db.execute("SELECT value FROM meta WHERE key = 'provenance'").fetchall():
        provenance = msgspec.json.decode(stored)
        for pool in (pool for draw in provenance["draws"].values() for pool in draw["pools"]):
            pool["dropped"] = {
                code: count
                for phrase, count in pool["dropped"].items()
                for start, code in _DROPPED.items()
                if phrase.startswith(start)
            }
        db.execute("UPDATE meta SET value = ? WHERE key = 'provenance'", [msgspec.json.encode(provenance).decode()])


def _name_drafts_by_task(db: Database) -> None:
    for annotator, key, text in db.execute("SELECT annotator, key, value FROM state").fetchall():
        sort, _, rest = key.partition(":")
        if sort in ("draft", "flag", "note"):
            task, item = rest.split(":") if sort == "note" else (rest.rpartition("-")[0], rest)
            renamed = f"draft:{task}:{'answer' if sort == 'draft' else sort}:{item}"
            db.execute(
                "UPDATE state SET key = ?, value = json_quote(?) WHERE (annotator, key) = (?, ?)",
                [renamed, text, annotator, key],
            )


def _give_the_log_fields(db: Database) -> None:
    def one_of(group: str, table: str) -> str:
        return f"(?P<{group}>{'|'.join(re.escape(name) for (name,) in db.execute(f'SELECT name FROM {table}'))})"

    names = {"person": one_of("person", "annotators"), "task": one_of("task", "tasks")}
    patterns = {action: re.compile(pattern.format(**names), re.DOTALL) for action, pattern in _SENTENCES.items()}
    for row, *event, sentence, at in db.execute(
        "SELECT rowid, kind, task, actor, key, revision, value, at FROM events WHERE kind = 'log'"
    ).fetchall():
        value = msgspec.json.encode(_fields(sentence, patterns)).decode()
        db.execute("UPDATE events SET value = ?, uid = ? WHERE rowid = ?", [value, checksum(*event, value, at), row])


def _fields(sentence: str, patterns: dict[str, re.Pattern[str]]) -> dict[str, object]:
    for action, pattern in patterns.items():
        if found := pattern.fullmatch(sentence):
            fields = found.groupdict("")
            return {"action": action, **fields, "count": int(fields.get("count", "0").replace(",", ""))}
    return {"action": "other", "reason": sentence}
