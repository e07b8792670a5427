"""Models' predictions, in the four forms in which people have them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, listed
from annotator.readers import jsontext
from annotator.readers.sources import Source
from annotator.readers.table import Table, open_table

_PREDICTION = ("prediction", "pred", "predict", "predicted", "预测", "預測")
# In a benchmark's own file these are the prediction. Beside an item's text, they may be its gold.
_LABEL = ("label", "answer")
_KEYS = ("item", "id", "idx", "task", "label_des", "label_desc")
# OpenCompass's reading prompts ask for this opening, and its own scorer takes it off.
_OPENING = re.compile(r"^\s*答案是\s*[:：]?")


@dataclass(frozen=True)
class Prediction:
    """`content` is all the text that the record has about its item. `gold` is in the file's own spelling.

    Where the model ranked `choices`, the value and the gold are among them.
    """

    place: str
    key: str
    value: Any
    content: str = ""
    gold: str | None = None
    task: str = ""
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Predictions:
    """`keyed_by` says what each key is: our item's id, the source's id on each line or as a key, or a row number."""

    form: str
    keyed_by: Literal["item", "line", "id", "row"]
    records: list[Prediction]


def read_predictions(source: Source, column: str | None = None) -> Predictions:
    if source.file_name.lower().endswith(".json") and source.raw.strip() and not jsontext.is_lines(source):
        document = jsontext.read_document(source)
        if isinstance(document, dict) and document and not {"item", "id", "doc_id"} & document.keys():
            if all(isinstance(record, dict) and "prediction" in record for record in document.values()):
                return Predictions("OpenCompass's file", "row", list(_opencompass(document, source.name)))
            if not any(isinstance(value, dict | list) for value in document.values()):
                records = [Prediction(f"{source.name}, key {key}", key, value) for key, value in document.items()]
                return Predictions("the benchmark's own file", "id", records)
    table = open_table(source, (*_KEYS, *_PREDICTION, *_LABEL, column or ""))
    if {"doc_id", "filtered_resps"} <= set(table.columns):
        return Predictions("lm-evaluation-harness's samples", "row", _with_targets_as_choices(list(_harness(table))))
    item, own_id, task = table.find("item"), table.find("id", "idx"), table.find("task") or ""
    if not (item or own_id):
        raise UserError(
            f"{source.name} is not a file of predictions; its columns are {listed(table.columns)}.",
            'The simplest form has {"item": ..., "prediction": ...} on each line.',
        )
    value = table.require(column) if column else _prediction_column(table)
    records = []
    for line, row in table.records():
        if value not in row:
            raise UserError(f"{table.place(line)}: the field '{value}' is missing.", "Use null for no prediction.")
        key = fold(row.get(item)) if item else cell_text(row.get(own_id))
        records.append(Prediction(table.place(line), key, row[value], task=cell_text(row.get(task))))
    return Predictions(f"the column '{value}'", "item" if item else "line", records)


def _prediction_column(table: Table) -> str:
    others = [name for name in table.columns if name and fold(name) not in _KEYS]
    if found := table.find(*_PREDICTION, *(_LABEL if len(others) == 1 else ())):
        return found
    raise UserError(
        f"{table.name} does not say which column is the prediction; it has {listed(table.columns)}.",
        "Name it with --column.",
    )


def _opencompass(document: dict[str, Any], name: str) -> Iterator[Prediction]:
    has_gold = any("gold" in record for record in document.values())
    for key, record in document.items():
        prompts = {field: value for field, value in record.items() if field not in ("prediction", "gold")}
        gold = cell_text(record.get("gold", 0)) if has_gold else None  # it leaves out a gold of 0
        value = record["prediction"]
        value = _OPENING.sub("", value) if isinstance(value, str) else value
        yield Prediction(f"{name}, key {key}", key, value, _all_text(prompts), gold)


def _harness(table: Table) -> Iterator[Prediction]:
    filters: set[str] = set()
    for line, record in table.records():
        filters.add(cell_text(record.get("filter")))
        if len(filters - {""}) > 1:
            raise UserError(
                f"{table.name} has samples for several filters: {listed(sorted(filters - {''}))}.",
                "Keep the lines of the one that you report.",
            )
        try:
            responses, key = record["filtered_resps"], cell_text(record["doc_id"])
            value, choices = responses[0], tuple[str, ...]()
            if isinstance(value, list) and len(responses) > 1:
                choices = _choices(record.get("arguments"), len(responses))
                likelihoods = [float(response[0]) for response in responses]
                value = choices[likelihoods.index(max(likelihoods))]  # as the harness's `acc` takes it
        except (LookupError, TypeError, ValueError, AttributeError):
            raise UserError(
                f"{table.place(line)}: this is not a sample of a multiple-choice or generation task.",
                "Give the samples file that the harness writes with --log_samples.",
            ) from None
        target = cell_text(record.get("target")) or None
        yield Prediction(table.place(line), key, value, _all_text(record.get("doc")), target, choices=choices)


def _choices(arguments: Any, count: int) -> tuple[str, ...]:
    """Each request's continuation, or its number where those do not tell the requests apart."""
    requests = [list(each.values()) for each in arguments.values()] if isinstance(arguments, dict) else arguments
    choices = tuple(cell_text(request[1]) for request in requests or [])
    return choices if len(set(choices)) == len(choices) == count else tuple(map(str, range(count)))


def _with_targets_as_choices(records: list[Prediction]) -> list[Prediction]:
    """A task gives its targets as indexes or as text. Where the whole file could be either, they are not used."""
    ranked = [each for each in records if each.choices]
    as_index = [
        dict(zip(map(str, range(len(each.choices))), each.choices, strict=True)).get(each.gold or "") for each in ranked
    ]
    as_text = [each.gold if each.gold in each.choices else None for each in ranked]
    readings = {tuple(golds) for golds in (as_index, as_text) if None not in golds}
    golds = iter(readings.pop() if len(readings) == 1 else [None] * len(ranked))
    return [replace(each, gold=next(golds)) if each.choices else each for each in records]


def _all_text(value: Any) -> str:
    pending, texts = [value], []
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += reversed(list(value.values()) if isinstance(value, dict) else value)
        elif value is not None:
            texts.append(str(value))
    return "\n".join(texts)
