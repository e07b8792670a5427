"""Models' answers, which only the coordinator's copy holds."""

from collections.abc import Mapping
from functools import cache, partial

from annotator.core.outputs import OTHER_ORDER
from annotator.core.records import ModelAnswer
from annotator.store.study_file import Store, encode_answer

ByModel = dict[str, dict[int, ModelAnswer]]
_OF_TASK = "FROM predictions JOIN items ON id = item WHERE task = ?"


def put(store: Store, model: str, answers: Mapping[int, ModelAnswer]) -> None:
    """A reply is kept only where it may need a ruling."""
    rows = (
        (
            model,
            item,
            encode_answer(each.value),
            each.reply if each.unclear or each.ruled else None,
            each.ruled,
            each.own_score,
        )
        for item, each in answers.items()
    )
    store.run_many("INSERT OR REPLACE INTO predictions VALUES (?, ?, ?, ?, ?, ?)", rows)


def of_task(store: Store, task: str) -> ByModel:
    return _read(store, task, "")


def doubtful(store: Store, task: str) -> ByModel:
    """Those that are unclear, or were until they were ruled on."""
    return _read(store, task, "AND reply NOT NULL")


def _read(store: Store, task: str, condition: str) -> ByModel:
    decoded = cache(partial(store.answer, task))

    @cache
    def answer(value: str | None, reply: str | None, ruled: int, own_score: float | None) -> ModelAnswer:
        unclear = reply is not None and not ruled
        return ModelAnswer(
            value=decoded(value), unclear=unclear, ruled=bool(ruled), reply=reply or "", own_score=own_score
        )

    found: ByModel = {}
    sql = f"SELECT model, item, value, reply, ruled, own_score {_OF_TASK} {condition} ORDER BY model, item"
    for model, item, *columns in store.rows(sql, store.task_ids[task]):
        found.setdefault(model, {})[item] = answer(*columns)
    return found


def models(store: Store, task: str) -> list[str]:
    return [model for (model,) in store.rows(f"SELECT DISTINCT model {_OF_TASK} ORDER BY model", store.task_ids[task])]


def behind(store: Store, task: str) -> list[str]:
    """The models that were compared before items were added."""
    sql = """SELECT model FROM predictions JOIN items ON id = item WHERE task = ?1 GROUP BY model HAVING count(*) < (
                 SELECT count(*) FROM items JOIN origins ON item = id
                 WHERE task = ?1 AND phase = 'validation' AND json_extract(origin, '$.check') IS NULL
             )"""
    return [model.removesuffix(OTHER_ORDER) for (model,) in store.rows(sql, store.task_ids[task])]


def forget(store: Store, model: str, task: str) -> None:
    store.run(
        "DELETE FROM predictions WHERE model = ? AND item IN (SELECT id FROM items WHERE task = ?)",
        *(model, store.task_ids[task]),
    )


def all_models(store: Store) -> set[str]:
    return {model for (model,) in store.rows("SELECT DISTINCT model FROM predictions")}
