"""The first tables."""

from sqlite_utils import Database


def format_1(db: Database) -> None:
    item, task, annotator = ("item", "items", "id"), ("task", "tasks", "id"), ("annotator", "annotators", "id")
    db.create_table("meta", {"key": str, "value": str}, pk="key")
    db.create_table("tasks", {"id": int, "name": str, "spec": str}, pk="id")
    db.create_table("annotators", {"id": int, "name": str}, pk="id")
    db.create_table(
        "items",
        {"id": int, "key": str, "task": int, "phase": str, "passage": int, "shown": str},
        pk="id",
        foreign_keys=[task],
    )
    db.create_table("golds", {"item": int, "gold": str}, pk="item", foreign_keys=[item])
    db.create_table("origins", {"item": int, "origin": str}, pk="item", foreign_keys=[item])
    db.create_table(
        "answers",
        {"id": int, "annotator": int, "item": int, "revision": int, "value": str, "seconds": float}
        | {"span": str, "aids": str, "source": str, "at": str, "uid": int},
        pk="id",
        foreign_keys=[annotator, item],
    )
    db.create_table(
        "slots",
        {"annotator": int, "task": int, "phase": str, "position": int, "item": int, "answer": int},
        pk=("task", "phase", "annotator", "position"),
        foreign_keys=[annotator, task, item, ("answer", "answers", "id")],
    )
    db.create_table(
        "events",
        {"kind": str, "task": str, "actor": str, "key": str, "revision": int, "value": str, "at": str, "uid": int},
        pk=("kind", "task", "actor", "key", "uid"),
    )
    db.create_table(
        "state", {"annotator": int, "key": str, "value": str}, pk=("annotator", "key"), foreign_keys=[annotator]
    )
    db.create_table("predictions", {"model": str, "item": int, "value": str}, pk=("model", "item"), foreign_keys=[item])
    db.table("annotators").create_index(["name"], unique=True)
    db.table("items").create_index(["key"], unique=True)
    db.table("items").create_index(["task", "phase", "passage"])
    db.table("answers").create_index(["annotator", "item", "uid"], unique=True)
    db.table("slots").create_index(["annotator", "item"], unique=True)
    db.execute("CREATE INDEX open_slots ON slots (task, phase, annotator, position) WHERE answer IS NULL")
