"""Joining a model's predictions to the study's items, and making sure that they are the same items."""

from collections import Counter
from typing import NamedTuple

from annotator.comparison.by_text import holds, join_by_text, pieces_of
from annotator.comparison.predictions import Prediction, Predictions
from annotator.comparison.same_split import are_distinctive, in_counting_order
from annotator.comparison.text_columns import check_texts
from annotator.core.errors import UserError
from annotator.core.records import DrawnItem, Pool
from annotator.core.text import cell_text, counted, fold, listed, shortened
from annotator.store import slots
from annotator.store.study_file import Store

Items = dict[int, DrawnItem]
ByItem = dict[int, Prediction]


class Joined(NamedTuple):
    """It is not `certain` where the file has only ids or lines that another split could have too."""

    records: ByItem
    certain: bool = True


def join(store: Store, predictions: Predictions, drawn: Items, task: str, pool: Pool, name: str) -> Joined:
    """By our item ids, or else by the items' text wherever the file has it, or else by the source's ids."""
    records, keyed_by = [each for each in predictions.records if each.may_be_for(task)], predictions.keyed_by
    our_ids = {fold(each.item.id) for each in drawn.values()}
    if keyed_by == "item" or any(record.key in our_ids for record in predictions.records):
        _refuse_unknown_items(store, [record for record in records if record.key not in our_ids])
        joined = _by_key(records, drawn, name, ours=True)
        check_texts(store.tasks[task], joined, drawn)
        return Joined(joined)
    records = records or predictions.records
    if keyed_by == "order":
        if len(records) != pool.rows:
            raise UserError(
                f"{name} has no ids and {counted(len(records), 'line')}, but {listed(pool.files)} has {pool.rows:,}.",
                "Give a line for each of its rows, in their order.",
            )
        return Joined(_by_line(records, drawn), certain=False)
    if keyed_by == "row" or any(record.content for record in records):
        joined = _by_row(records, drawn) or join_by_text(records, {n: each.item for n, each in drawn.items()})
        if joined or keyed_by == "row":
            if missing := [each.item for number, each in drawn.items() if number not in joined]:
                raise UserError(
                    f"{name} lacks {len(missing)} of the study's {counted(len(drawn), 'item')}, such as the one that "
                    f"reads '{shortened(' '.join(pieces_of(missing[0])), 30)}'.",
                    f"Run the model on {listed(pool.files)}, and give every file of the run.",
                )
            return Joined(joined)
    ids = [record.key for record in records]
    if keyed_by == "line" and _is_in_line_order(ids, drawn, pool, name):
        return Joined(_by_line(records, drawn), certain=are_distinctive(ids))
    return Joined(_by_key(records, drawn, name, ours=False), certain=are_distinctive(in_counting_order(ids)))


def _source_ids(each: DrawnItem) -> list[str]:
    """Of the rows that show the item. A row with no id goes by its number."""
    return [str(row if own is None else own) for row, own in each.origin.rows]


def _by_line(records: list[Prediction], drawn: Items) -> ByItem:
    return {number: records[each.origin.rows[0][0]] for number, each in drawn.items()}


def _by_row(records: list[Prediction], drawn: Items) -> ByItem:
    """Nothing, unless each item's text is in the one record that has its row's number."""
    by_key = {record.key: record for record in records}
    joined = {}
    for number, each in drawn.items() if len(by_key) == len(records) else ():
        record = next((by_key[str(row)] for row, _ in each.origin.rows if str(row) in by_key), None)
        other = records[0] if record is not records[0] else records[-1]
        # What another record holds too may be only a worked example.
        if record is None or not holds(record, each.item) or _is_example(other, each):
            return {}
        joined[number] = record
    return joined


def _is_example(record: Prediction, each: DrawnItem) -> bool:
    return record.key not in {str(row) for row, _ in each.origin.rows} and holds(record, each.item)


def _by_key(records: list[Prediction], drawn: Items, name: str, *, ours: bool) -> ByItem:
    by_key: dict[str, Prediction] = {}
    for record in records:
        if cell_text(by_key.setdefault(record.key, record).value) != cell_text(record.value):
            raise record.given_twice()
    joined, missing = {}, []
    for number, each in drawn.items():
        keys = [fold(each.item.id)] if ours else _source_ids(each)
        if found := next((by_key[key] for key in keys if key in by_key), None):
            joined[number] = found
        else:
            missing.append(each.item.id if ours else f"id {keys[0]}")
    if missing:
        raise UserError(
            f"{name} lacks {len(missing)} of the study's {counted(len(drawn), 'item')}: {listed(missing, 5)}.",
            "A model is compared on all or none. `annotate export --format items` (or `rows`) lists them.",
        )
    return joined


def _refuse_unknown_items(store: Store, records: list[Prediction]) -> None:
    known = set(map(fold, slots.item_ids(store))) if records else set()
    for record in records:
        if record.key not in known:
            raise UserError(
                f"{record.place}: the study has no item '{shortened(record.key)}'.",
                "Use the ids that `annotate export --format items` gives.",
            )


def _is_in_line_order(ids: list[str], drawn: Items, pool: Pool, name: str) -> bool:
    """Ids recur from split to split, so the file must be as long as the split, or be our sample."""
    ours = {own for each in drawn.values() for own in _source_ids(each)}
    is_whole = len(ids) == pool.rows
    if is_whole and all(ids[each.origin.rows[0][0]] == _source_ids(each)[0] for each in drawn.values()):
        return True
    if not (is_whole or ours.issuperset(ids)):
        lacking = in_counting_order(ours.difference(ids))
        raise UserError(
            f"{name} has {counted(len(ids), 'prediction')}, but the study drew from {listed(pool.files)}, "
            f"which has {pool.rows:,} rows" + (f"; it lacks id {listed(lacking, 5)}." if lacking else "."),
            "Run the model on that file.",
        )
    own_ids = Counter(str(each.origin.source_id) for each in drawn.values() if each.origin.source_id is not None)
    has_repeats = any(count > 1 and key in ours for key, count in (own_ids | Counter(ids)).items())
    if has_repeats or (is_whole and not own_ids and set(ids) != set(map(str, range(pool.rows)))):
        raise UserError(
            f"{name} is not in the order of the source file, whose ids do not tell its rows apart.", "Keep its order."
        )
    return False
