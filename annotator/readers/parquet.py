"""Rows out of a Parquet file."""

import io
from collections.abc import Iterator
from typing import Any

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.readers import jsontext
from annotator.readers.sources import Source

arro3_io = lazy_module("arro3.io")


def records(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Rows, with Hugging Face's class numbers turned into the names that the file carries for them."""
    try:
        yield from enumerate(_rows(source), 1)
    except (UserError, GeneratorExit, KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # arro3 raises a bare Exception for bad pages, and Rust's panic for a bad footer
        raise _not_whole(source) from None


def _not_whole(source: Source) -> UserError:
    return UserError(f"{source.name} is not a whole Parquet file.", "Download it again.")


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    if not source.raw[4:].endswith(b"PAR1"):  # cut short; arro3 would print its panic
        raise _not_whole(source)
    reader = arro3_io.read_parquet(io.BytesIO(source.raw))
    classes, unpacked = _class_names(reader.schema.metadata.get(b"huggingface", b"{}"), source.name), 0
    for batch in reader:
        unpacked += batch.nbytes
        files.check_size(f"{source.name}, unpacked,", unpacked)
        columns = {name: column.to_pylist() for name, column in zip(batch.column_names, batch.columns, strict=True)}
        for name in classes.keys() & columns.keys():  # -1 marks a hidden label
            columns[name] = [classes[name].get(cell) if isinstance(cell, int) else cell for cell in columns[name]]
        yield from (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _class_names(metadata: bytes, name: str) -> dict[str, dict[int, str]]:
    features = jsontext.parse(metadata.decode(), name).get("info", {}).get("features", {})
    return {
        column: dict(enumerate(feature["names"]))
        for column, feature in features.items()
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }
