"""Cells out of delimited text, spreadsheets and Parquet, and CSV that Excel opens safely."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import Any

from annotator import files
from annotator.errors import UserError
from annotator.formats import jsontext
from annotator.formats.sources import Source

# Rows come in batches, each with its rows' line numbers, so that the work on them is done in C.
Batch = tuple[Sequence[int], Sequence[Sequence[Any]]]
Batches = Callable[[], Iterator[Batch]]
BATCH_SIZE = 500

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_LINE_END = re.compile(r"\r\n?|\n")
_MAX_CELL = 1_000_000


def delimited(source: Source) -> dict[str, Batches]:
    """The file as each usual separator would split it."""
    return {separator: partial(_split, source, separator) for separator in ",\t;|，"}


def _split(source: Source, separator: str) -> Iterator[Batch]:
    csv.field_size_limit(_MAX_CELL)
    lines = source.lines()
    if separator == "\t" and not _quotes_balance(source):
        reader = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
    else:
        reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    guarded = b"'" in source.raw
    while True:
        first, fault = reader.line_num + 1, None
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, BATCH_SIZE))
        except csv.Error as error:
            fault = error
        starts: Sequence[int] = range(first, first + len(rows) + 1)
        if reader.line_num >= starts[-1]:  # some row has a line break inside quotes
            starts = list(accumulate((1 + len(_LINE_END.findall(",".join(row))) for row in rows), initial=first))
        yield starts[:-1], [list(map(_unguarded, row)) for row in rows] if guarded else rows
        if fault:
            raise UserError(
                f"{source.name}, line {starts[-1]}: this row cannot be read ({fault}).",
                'Look for a quote (") that is not closed, or not doubled inside quoted text.',
            )
        if len(rows) < BATCH_SIZE:
            return


def _quotes_balance(source: Source) -> bool:
    """Excel quotes the cells of a TSV file; research data sets use quotes as plain text.

    If every line is a whole row, a quote that would join lines is a stray one.
    """
    if b'"' not in source.raw:
        return True
    reader = csv.reader(source.lines(), delimiter="\t", strict=True)
    try:
        joins_lines = sum(1 for _ in reader) < reader.line_num
    except csv.Error:
        return False
    tabs = {line.count("\t") for line in source.lines() if line.strip()}
    return not (joins_lines and len(tabs) == 1 and tabs != {0})


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A cell that a spreadsheet would run gets a leading apostrophe, which our reader takes off again."""

    def guarded(cell: object) -> object:
        runs = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if runs else cell

    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(guarded, header))
    writer.writerows(map(guarded, row) for row in rows)
    return out.getvalue()


def sheets(source: Source) -> dict[str, Batches]:
    from python_calamine import CalamineError, CalamineWorkbook

    def cells(rows: list[list[Any]]) -> Iterator[Batch]:
        for start in range(0, len(rows), BATCH_SIZE):
            batch = rows[start : start + BATCH_SIZE]
            whole = [[int(c) if isinstance(c, float) and c.is_integer() else c for c in row] for row in batch]
            yield range(start + 1, start + 1 + len(batch)), whole

    try:
        if source.raw.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(source.raw)) as archive:
                files.check_size(f"{source.name}, unpacked,", sum(each.file_size for each in archive.infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.raw))
        return {
            name: partial(cells, book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False))
            for name in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise UserError(
            f"{source.name} is not a spreadsheet that can be read ({error}).",
            "Save it again as .xlsx or .csv.",
        ) from None


def parquet_records(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Rows, with Hugging Face's class numbers turned into the names that the file carries for them."""
    import pyarrow
    import pyarrow.parquet

    try:
        parquet = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(source.raw))
        groups = (parquet.metadata.row_group(index) for index in range(parquet.num_row_groups))
        files.check_size(f"{source.name}, unpacked,", sum(group.total_byte_size for group in groups))
        classes = _class_names((parquet.schema_arrow.metadata or {}).get(b"huggingface", b"{}"), source.name)
        rows = (row for batch in parquet.iter_batches(batch_size=4096) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            for column, names in classes.items():
                if isinstance(row.get(column), int):
                    row[column] = names.get(row[column])  # -1 marks a hidden label
            yield number, row
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError):
        raise UserError(f"{source.name} is not a whole Parquet file.", "Download it again.") from None


def _class_names(metadata: bytes, name: str) -> dict[str, dict[int, str]]:
    features = jsontext.parse(metadata.decode(), name).get("info", {}).get("features", {})
    return {
        column: dict(enumerate(feature["names"]))
        for column, feature in features.items()
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }
