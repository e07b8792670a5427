"""Tables out of JSON, in the shapes that programs write."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from annotator.core.errors import UserError
from annotator.core.text import fold
from annotator.readers import jsontext
from annotator.readers.batches import Batch, batched
from annotator.readers.sources import Source
from annotator.readers.table import Needed, Records, Table, names_in, no_rows

_FIRST_RECORDS, _DEEPEST = 2000, 4


def of_json(source: Source, needed: Needed, *, scan: bool) -> Table:
    if jsontext.is_lines(source):
        return table_of(source.name, "line", lambda: jsontext.read_lines(source), needed, scan=scan)
    document = jsontext.read_document(source) if source.raw.strip() else []
    if isinstance(document, dict):
        document = _records_in(document, {fold(name) for names in names_in(needed) for name in names})
    if not isinstance(document, list):
        raise UserError(f"{source.name} is not a table.", "Give a list of JSON objects, or one on each line.")
    return table_of(source.name, "record", lambda: enumerate(document, 1), needed, scan=scan)


def _records_in(document: dict[str, Any], wanted: set[str]) -> list[Any]:
    """A wrapped list of records, pandas' layouts by column, by row and split, or one record."""
    values = list(document.values())
    wrapped = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(wrapped) == 1 or {"schema", "data"} == document.keys():
        return wrapped[0] if wrapped else []
    columns, rows = document.get("columns"), document.get("data")
    if isinstance(columns, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, columns), row, strict=False)) for row in rows]
    if values and all(isinstance(value, dict) for value in values):
        if "annotator" in wanted and _is_by_annotator(document, wanted):
            answers = ((name, *each) for name, own in document.items() for each in own.items())
            return [{"annotator": name, "item": item, "answer": answer} for name, item, answer in answers]
        if not wanted & set(map(fold, document)):
            return [{"id": key} | record for key, record in document.items()]
        keys = dict.fromkeys(key for column in values for key in column)
        return [{name: column.get(key) for name, column in document.items()} for key in keys]
    if len(values) > 1 and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _is_by_annotator(document: dict[str, Any], wanted: set[str]) -> bool:
    """For each person an object from item to answer, as the alternative annotator test's files have."""
    items = {item for own in document.values() for item in own}
    return len(items) > len(document) and wanted.isdisjoint(map(fold, [*document, *items]))


def table_of(name: str, unit: str, read: Records, needed: Needed, *, scan: bool) -> Table:
    """A needed name with dots reaches into nested objects."""
    dotted = {fold(each) for names in names_in(needed) for each in names if "." in each}

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for line, record in read():
            if not isinstance(record, dict):
                raise UserError(f"{name}, {unit} {line}: this is not a JSON object.", "Fix or delete it.")
            if dotted:
                record = {path: value for path, value in nested(record) if fold(path) in dotted} | record
            yield line, record

    first = islice(records(), None if scan else _FIRST_RECORDS)
    columns = list(dict.fromkeys(key for _, record in first for key in record))
    if not columns:
        raise no_rows(name)

    def batches() -> Iterator[Batch]:
        return batched((line, list(map(record.get, columns))) for line, record in records())

    return Table(name, columns, unit, batches, records)


def nested(record: dict[str, Any], above: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """The values inside a record's objects, each under its dotted path."""
    for key, value in record.items():
        if above:
            yield above + key, value
        if isinstance(value, dict) and depth < _DEEPEST:
            yield from nested(value, f"{above}{key}.", depth + 1)
