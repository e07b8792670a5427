"""Joining a model's predictions to the study's items, and making sure that they are the same items."""

import re
from collections import Counter
from dataclasses import dataclass

from annotator.chinese.script import skeleton
from annotator.comparison.predictions import Prediction, Predictions, read_predictions
from annotator.comparison.replies import answers_of
from annotator.core.errors import UserError
from annotator.core.records import DrawnItem, DrawReport, Item, Logged, field_text
from annotator.core.text import cell_text, counted, fold, listed, printable, shortened
from annotator.readers.sources import Source
from annotator.store import events, golds, slots
from annotator.store.study_file import Store
from annotator.study import sources


@dataclass(frozen=True)
class Stored:
    form: str
    items: int
    unreadable: list[str]


def add_model(store: Store, source: Source, task_name: str, model: str, column: str | None = None) -> Stored:
    """Store a prediction for every validation item, in place of any earlier ones under this name."""
    if not model.strip() or printable(model) != model or "\n" in model or len(model) > 80:
        raise UserError("A model's name is one line of up to 80 characters.", "Change --name.")
    if re.match(r"(human|人类|人類)\b", fold(model)):
        raise UserError(f"'{model}' would read as the human row.", "Change --name.")
    task = store.task(task_name)
    report = golds.provenance(store).draws[task.name]
    if not report.labelled:
        raise UserError(f"The items of {task.name} have no gold to score a model on.", "Use a labelled split.")
    drawn = golds.drawn_items(store, task.name, "validation")
    predictions = read_predictions(source, column)
    joined = _join(store, predictions, drawn, task.name, report, source.name)
    pairs = [(record, drawn[number]) for number, record in joined.items()]
    values = dict(
        zip(joined, answers_of(store.kinds[task.name], pairs, from_harness=predictions.keyed_by == "row"), strict=True)
    )
    with store.writing():
        golds.set_predictions(store, model.strip(), values.items())
        events.log(store, Logged("compared", task=task.name, model=model, file=source.file_name, sha256=source.sha256))
        sources.record(store, [source.path])
    unreadable = [cell_text(joined[number].value) for number, value in values.items() if value is None]
    return Stored(predictions.form, len(values), unreadable)


def remove_model(store: Store, task_name: str, model: str) -> None:
    task = golds.require_study(store).task(task_name).name
    with store.writing():
        if model not in golds.predictions(store, task):
            raise UserError(f"No model '{model}' was compared on {task}.", "See `annotate aggregate`.")
        golds.forget_predictions(store, model, task)
        events.log(store, Logged("removed", task=task, model=model))


def _join(
    store: Store, predictions: Predictions, drawn: dict[int, DrawnItem], task: str, report: DrawReport, name: str
) -> dict[int, Prediction]:
    records, keyed_by = predictions.records, predictions.keyed_by
    if keyed_by == "item":
        records = _of_this_task(store, records, drawn, task)
    if keyed_by == "line" and _is_in_line_order(records, drawn, report, name):
        return {number: records[each.origin.rows[0][0]] for number, each in drawn.items()}
    by_key: dict[str, Prediction] = {}
    for record in records:
        if cell_text(by_key.setdefault(record.key, record).value) != cell_text(record.value):
            raise UserError(f"{record.place}: a second, different prediction for '{record.key}'.", "Keep one.")
    joined, missing = {}, []
    for number, each in drawn.items():
        keys = [str(row if keyed_by == "row" or own is None else own) for row, own in each.origin.rows]
        keys = [fold(each.item.id)] if keyed_by == "item" else keys
        if found := next((by_key[key] for key in keys if key in by_key), None):
            joined[number] = found
        else:
            missing.append(each.item.id if keyed_by == "item" else f"{'row' if keyed_by == 'row' else 'id'} {keys[0]}")
    if missing:
        raise UserError(
            f"{name} lacks {len(missing)} of the study's {counted(len(drawn), 'item')}: {listed(missing, 5)}.",
            "A model is compared on all or none. `annotate export --format items` (or `rows`) lists them.",
        )
    if keyed_by == "row":
        for number, record in joined.items():
            _check_content(record, drawn[number].item, report)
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


def _check_content(record: Prediction, item: Item, report: DrawReport) -> None:
    """Prompts may mark or fill a highlight, so the text on each side of one is looked for separately."""
    content = skeleton(record.content)
    for name, value in item.fields.items():
        text = field_text(value)
        edges = [
            0,
            *(
                edge
                for h in sorted(item.highlights, key=lambda h: h.start)
                if h.field == name
                for edge in (h.start, h.end)
            ),
            len(text),
        ]
        pieces = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        for piece in pieces if isinstance(value, str) else value:
            if not all(skeleton(line) in content for line in piece.split("\n")):
                raise UserError(
                    f"{record.place}: this is not the study's item, which reads '{shortened(piece, 20)}'.",
                    f"Run the model on {listed(report.pools[0].files)}, in that file's order.",
                )
