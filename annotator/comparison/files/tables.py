"""Any table of predictions, or of replies in free text."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

from annotator.comparison.predictions import Prediction, Predictions, all_text, own_score
from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, listed
from annotator.readers.table import Needed, Table

_PREDICTION = ("prediction", "pred", "predict", "predicted", "预测", "預測")
_REPLY = ("reply", "llm_output", "model_output", "completion", "回复", "回覆")
# In a benchmark's own file these are the prediction. Beside an item's text, they may be its gold.
_LABEL = ("label", "answer", "winner", "rating", "score")
_TASK = ("task", "任务", "任務")
_MODEL = ("model", "model_name", "模型", "judge", "annotator")
_KEYS = ("item", "custom_id", "id", "idx", *_TASK, *_MODEL, "label_des", "label_desc")
_GOLD = ("correct_answer", "gold")
_OWN_SCORE = ("is_correct", "correct")
# Columns that say nothing of the item's text.
_OTHERS = ("dataset", "key_answer_type", "extracted_answer")


class Asked(NamedTuple):
    """The user's own headers."""

    prediction: str | None = None
    reply: str | None = None


def needed(asked: Asked) -> Needed:
    return [_KEYS, list(filter(None, asked)) or [*_PREDICTION, *_REPLY, *_LABEL]]


def of_table(table: Table, asked: Asked) -> Predictions:
    value, are_replies = _value_column(table, asked)
    item, own_id, task = table.find("item", "custom_id"), table.find("id", "idx"), table.find(*_TASK) or ""
    gold, score, model = table.find(*_GOLD), table.find(*_OWN_SCORE), table.find(*_MODEL)
    not_text = {*_KEYS, *_PREDICTION, *_REPLY, *_LABEL, *_GOLD, *_OWN_SCORE, *_OTHERS, fold(value)}
    texts = [name for name in table.columns if fold(name) not in not_text]
    # Entities' words show whether they are for the item at their line.
    is_in_order = not (item or own_id or texts) and all(isinstance(row.get(value), dict) for _, row in table.records())
    if not (item or own_id or texts or is_in_order):
        raise UserError(
            f"{table.name} does not say which item each row is for; its columns are {listed(table.columns)}.",
            'Give each row its "item" from `annotate export --format items`, or the text of its item.',
        )
    records: list[Prediction] = []
    rows_so_far: dict[tuple[str, str], count[int]] = defaultdict(count)
    for line, row in table.records():
        if value not in row:
            raise UserError(f"{table.place(line)}: the field '{value}' is missing.", "Use null for no prediction.")
        run = cell_text(row.get(model)), cell_text(row.get(task))
        if item:
            key = fold(row.get(item))
        elif own_id:
            key = cell_text(row.get(own_id))
        else:
            key = str(next(rows_so_far[run]))
        records.append(
            Prediction(
                place=table.place(line),
                key=key,
                value=row[value],
                texts={name: all_text(row.get(name)) for name in texts},
                gold=cell_text(row.get(gold)) or None,
                model=run[0],
                task=run[1],
                own_score=own_score(row.get(score)),
            )
        )
    return Predictions(
        form=f"the column '{value}'",
        keyed_by="item" if item else "line" if own_id else "order" if is_in_order else "row",
        records=records,
        are_replies=are_replies,
        is_benchmarks_own=not item and fold(value) in _LABEL,
    )


def _value_column(table: Table, asked: Asked) -> tuple[str, bool]:
    """Its header, and whether it holds replies."""
    if asked.prediction and asked.reply:
        raise UserError("--column and --reply-column do not go together.", "Pass one of the two.")
    if named := asked.prediction or asked.reply:
        return table.require(named), bool(asked.reply)
    others = [name for name in table.columns if name and fold(name) not in _KEYS]
    if found := table.find(*_PREDICTION, *(_LABEL if len(others) == 1 else ())):
        return found, False
    if found := table.find(*_REPLY):
        return found, True
    raise UserError(
        f"{table.name} does not say which column is the prediction; it has {listed(table.columns)}.",
        "Name it with --column, or with --reply-column if it is free text.",
    )
