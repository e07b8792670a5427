"""Joining a model's predictions to the study's items, and making sure that they are the same items."""

from collections import Counter

from annotator.comparison.by_text import holds, join_by_text, pieces_of
from annotator.comparison.predictions import Prediction, Predictions
from annotator.core.errors import UserError
from annotator.core.records import DrawnItem, DrawReport
from annotator.core.text import cell_text, counted, fold, listed, shortened
from annotator.store import slots
from annotator.store.study_file import Store

Joined = dict[int, Prediction]


def join(
    store: Store, predictions: Predictions, drawn: dict[int, DrawnItem], task: str, report: DrawReport, name: str
) -> Joined:
    """By our item ids, or else by the items' text wherever the file has it, or else by the source's ids."""
    records, keyed_by = predictions.records, predictions.keyed_by
    if keyed_by == "item" or {record.key for record in records} & {fold(each.item.id) for each in drawn.values()}:
        return _by_key(_of_this_task(store, records, drawn, task), drawn, name, ours=True)
    records = [record for record in records if fold(record.task) in ("", fold(task))] or records
    if keyed_by == "order":
        if len(records) != (rows := report.pools[0].rows):
            raise UserError(
                f"{name} has no ids and {counted(len(records), 'line')}, "
                f"but {listed(report.pools[0].files)} has {rows:,}.",
                "Give a line for each of its rows, in their order.",
            )
        return {number: records[each.origin.rows[0][0]] for number, each in drawn.items()}
    if keyed_by == "row" or any(record.content for record in records):
        joined = _by_row(records, drawn) or join_by_text(records, {n: each.item for n, each in drawn.items()})
        if joined or keyed_by == "row":
            if missing := [each.item for number, each in drawn.items() if number not in joined]:
                raise UserError(
                    f"{name} lacks {len(missing)} of the study's {counted(len(drawn), 'item')}, such as the one that "
                    f"reads '{shortened(' '.join(pieces_of(missing[0])), 30)}'.",
                    f"Run the model on {listed(report.pools[0].files)}, and give every file of the run.",
                )
            return joined
    if keyed_by == "line" and _is_in_line_order(records, drawn, report, name):
        return {number: records[each.origin.rows[0][0]] for number, each in drawn.items()}
    return _by_key(records, drawn, name, ours=False)


def _by_row(records: list[Prediction], drawn: dict[int, DrawnItem]) -> Joined:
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


def _by_key(records: list[Prediction], drawn: dict[int, DrawnItem], name: str, *, ours: bool) -> Joined:
    by_key: dict[str, Prediction] = {}
    for record in records:
        if cell_text(by_key.setdefault(record.key, record).value) != cell_text(record.value):
            raise UserError(f"{record.place}: a second, different prediction for '{record.key}'.", "Keep one.")
    joined, missing = {}, []
    for number, each in drawn.items():
        keys = [fold(each.item.id)] if ours else [str(row if own is None else own) for row, own in each.origin.rows]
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


def _of_this_task(store: Store, records: list[Prediction], drawn: dict[int, DrawnItem], task: str) -> list[Prediction]:
    own = [record for record in records if fold(record.task) in ("", fold(task))]
    wanted = {fold(each.item.id) for each in drawn.values()}
    if strangers := [record for record in own if record.key not in wanted]:
        known = set(map(fold, slots.item_ids(store)))
        for record in strangers:
            if record.key not in known:
                raise UserError(
                    f"{record.place}: the study has no item '{shortened(record.key)}'.",
                    "Use the ids that `annotate export --format items` gives.",
                )
    return own


def _is_in_line_order(records: list[Prediction], drawn: dict[int, DrawnItem], report: DrawReport, name: str) -> bool:
    """Ids recur from split to split, so the file must be as long as the split, or be our sample."""
    rows = report.pools[0].rows
    ours = {str(row if own is None else own) for each in drawn.values() for row, own in each.origin.rows}
    if len(records) == rows:
        firsts = (each.origin.rows[0] for each in drawn.values())
        if all(records[row].key == str(row if own is None else own) for row, own in firsts):
            return True
    elif not {record.key for record in records} <= ours:
        lacking = sorted(ours - {record.key for record in records}, key=lambda key: (len(key), key))
        raise UserError(
            f"{name} has {counted(len(records), 'prediction')}, but the study drew from "
            f"{listed(report.pools[0].files)}, which has {rows:,} rows"
            + (f"; it lacks id {listed(lacking, 5)}." if lacking else "."),
            "Run the model on that file.",
        )
    own_ids = Counter(str(each.origin.source_id) for each in drawn.values() if each.origin.source_id is not None)
    repeats = [key for key, count in (own_ids | Counter(r.key for r in records)).items() if count > 1 and key in ours]
    if repeats or (not own_ids and len(records) == rows and {r.key for r in records} != set(map(str, range(rows)))):
        raise UserError(
            f"{name} is not in the order of the source file, whose ids do not tell its rows apart.", "Keep its order."
        )
    return False
