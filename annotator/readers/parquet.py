"""Rows out of a Parquet file."""

import io
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.readers import jsontext
from annotator.readers.sources import Source

arro3_io = lazy_module("arro3.io")
np = lazy_module("numpy")

_TRIAL = f"""
import io, sys, arro3.io
unpacked = 0
for batch in arro3.io.read_parquet(io.BytesIO(sys.stdin.buffer.read())):
    if (unpacked := unpacked + batch.nbytes) > {files.MAX_FILE_BYTES}:
        break
"""
_sound: set[str] = set()  # the checksums of the files that have passed the trial


def records(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Rows, with Hugging Face's class numbers turned into the names that the file carries for them."""
    if not _passes_trial(source):
        raise _damaged(source)
    try:
        yield from enumerate(_rows(source), 1)
    except (UserError, GeneratorExit, KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # arro3 raises a bare Exception for a bad value, or Rust's panic
        raise _damaged(source) from None


def _damaged(source: Source) -> UserError:
    return UserError(f"{source.name} is not a whole Parquet file.", "Download it again.")


def _passes_trial(source: Source) -> bool:
    """A damaged page can make arro3 abort the whole process, so another process unpacks the file first."""
    if (checksum := source.sha256) not in _sound:
        settings = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        trial = subprocess.run(
            [sys.executable, "-P", "-c", _TRIAL], input=source.raw, capture_output=True, env=settings
        )
        if trial.returncode:
            return False
        _sound.add(checksum)
    return True


def _cells(column: Any) -> list[Any]:
    cells: list[Any] = column.to_pylist()
    if column.type == column.type.float32():  # or 18.3 would be 18.299999237060547
        return [cell and float(str(np.float32(cell))) for cell in cells]
    return cells


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    reader = arro3_io.read_parquet(io.BytesIO(source.raw))
    classes, unpacked = _class_names(reader.schema.metadata.get(b"huggingface", b"{}"), source.name), 0
    for batch in reader:
        unpacked += batch.nbytes
        files.check_size(f"{source.name}, unpacked,", unpacked)
        columns = {name: _cells(column) for name, column in zip(batch.column_names, batch.columns, strict=True)}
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
