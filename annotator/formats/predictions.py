"""Models' predictions, in the four forms in which people have them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from annotator.errors import UserError
from annotator.formats import jsontext
from annotator.formats.sources import Source
from annotator.formats.table import Table, open_table
from annotator.text import cell_text, fold, listed

_PREDICTION = ("prediction", "pred", "label", "answer", "预测", "預測")


@dataclass(frozen=True)
class Prediction:
    """`content` is all the text that the record has about its item. `gold` is in the file's own spelling."""

    place: str
    key: str
    value: Any
    content: str = ""
    gold: str | None = None
    task: str = ""


@dataclass(frozen=True)
class Predictions:
    """`keyed_by` says what each key is: our item's id, the source's id on each line or as a key, or a row number."""

    form: str
    keyed_by: Literal["item", "line", "id", "row"]
    records: list[Prediction]


def read_predictions(source: Source) -> Predictions:
    if source.file_name.lower().endswith(".json") and source.raw.strip() and not jsontext.is_lines(source):
        document = jsontext.read_document(source)
        if isinstance(document, dict) and document and not {"item", "id", "doc_id"} & document.keys():
            if all(isinstance(record, dict) and "prediction" in record for record in document.values()):
                return Predictions("OpenCompass", "row", list(_opencompass(document, source.name)))
            if not any(isinstance(value, dict | list) for value in document.values()):
                records = [Prediction(f"{source.name}, key {key}", key, value) for key, value in document.items()]
                return Predictions("the benchmark's own", "id", records)
    table = open_table(source, ("item", "id", *_PREDICTION))
    if {"doc_id", "filtered_resps"} <= set(table.columns):
        return Predictions("lm-evaluation-harness", "row", list(_harness(table)))
    item, own_id, value = table.find("item"), table.find("id", "idx"), table.find(*_PREDICTION)
    if value is None or not (item or own_id):
        raise UserError(
            f"{source.name} is not a file of predictions; its columns are {listed(table.columns)}.",
            'The simplest form has {"item": ..., "prediction": ...} on each line.',
        )
    task = table.find("task") or ""
    records = []
    for line, row in table.records():
        if value not in row:
            raise UserError(f"{table.place(line)}: the field '{value}' is missing.", "Use null for no prediction.")
        key = fold(row.get(item)) if item else cell_text(row.get(own_id))
        records.append(Prediction(table.place(line), key, row[value], task=cell_text(row.get(task))))
    return (
        Predictions("item and prediction", "item", records)
        if item
        else Predictions("the benchmark's own", "line", records)
    )


def _opencompass(document: dict[str, Any], name: str) -> Iterator[Prediction]:
    has_gold = any("gold" in record for record in document.values())
    for key, record in document.items():
        prompts = {field: value for field, value in record.items() if field not in ("prediction", "gold")}
        gold = cell_text(record.get("gold", 0)) if has_gold else None  # it leaves out a gold of 0
        yield Prediction(f"{name}, key {key}", key, record["prediction"], _all_text(prompts), gold)


def _harness(table: Table) -> Iterator[Prediction]:
    for line, record in table.records():
        try:
            responses, target = record["filtered_resps"], cell_text(record.get("target"))
            value = responses[0]
            if isinstance(value, list) and len(responses) > 1:
                value, target = _likeliest(responses, record.get("arguments"), target)
            elif isinstance(value, list):
                [value] = value
            key = cell_text(record["doc_id"])
        except (LookupError, TypeError, ValueError):
            raise UserError(
                f"{table.place(line)}: this is not a sample of a multiple-choice or generation task.",
                "Give the samples file that the harness writes with --log_samples.",
            ) from None
        yield Prediction(table.place(line), key, value, _all_text(record.get("doc")), target or None)


def _likeliest(responses: list[Any], arguments: Any, target: str) -> tuple[str, str]:
    """The choice with the highest log-likelihood, as the harness's `acc` takes it, and the target spelled alike."""
    likelihoods = [float(response[0]) for response in responses]
    requests = [list(each.values()) for each in arguments.values()] if isinstance(arguments, dict) else arguments
    choices = [cell_text(request[1]) for request in requests or []]
    if len(set(choices)) != len(responses):
        choices = list(map(str, range(len(responses))))
    # A number may be an index or a choice's text; where that matters, the target is not used.
    is_index = target.isdecimal() and int(target) < len(choices)
    if is_index and target in choices and choices[int(target)] != target:
        return choices[likelihoods.index(max(likelihoods))], ""
    return choices[likelihoods.index(max(likelihoods))], choices[int(target)] if is_index else target


def _all_text(value: Any) -> str:
    pending, texts = [value], []
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += reversed(list(value.values()) if isinstance(value, dict) else value)
        elif value is not None:
            texts.append(str(value))
    return "\n".join(texts)
