"""Files of predictions. There is one module for each program that writes them."""

from collections.abc import Sequence
from typing import Any

from annotator.comparison.files import batches, harness, inspect_logs, opencompass, tables
from annotator.comparison.predictions import Prediction, Predictions
from annotator.readers import jsontext
from annotator.readers.sources import Source
from annotator.readers.tables import open_table


def read_predictions(sources: Sequence[Source], columns: tables.Asked) -> list[tuple[Source, Predictions]]:
    with_samples = {each.path.parent for each in sources if each.file_name.startswith("samples_")}
    # Beside its samples, lm-evaluation-harness writes its scores.
    wanted = (each for each in sources if not (each.path.parent in with_samples and each.path.match("results_*.json")))
    return [(source, _read(source, columns)) for source in wanted]


def _read(source: Source, columns: tables.Asked) -> Predictions:
    name = source.file_name.lower()
    if name.endswith(".eval"):
        return inspect_logs.of_archive(source)
    if name.endswith(".json") and source.raw.strip() and not jsontext.is_lines(source):
        document = jsontext.read_document(source)
        if isinstance(document, dict) and document and not {"item", "id", "doc_id"} & document.keys():
            if found := inspect_logs.of_document(document, source) or opencompass.of_document(document, source.name):
                return found
            if not any(isinstance(value, dict | list) for value in document.values()):
                return _of_answers_by_id(document, source.name)
    table = open_table(source, tables.needed(columns))
    if {"doc_id", "filtered_resps"} <= set(table.columns):
        return harness.of_table(table)
    if "custom_id" in table.columns and {"response", "result", "error"} & set(table.columns) and not table.has_header:
        return batches.of_table(table, source)
    return tables.of_table(table, columns)


def _of_answers_by_id(document: dict[str, Any], name: str) -> Predictions:
    records = [Prediction(place=f"{name}, key {key}", key=key, value=value) for key, value in document.items()]
    return Predictions(
        form="the benchmark's own form", keyed_by="id", records=records, is_benchmarks_own=True, is_filed_by_model=True
    )
