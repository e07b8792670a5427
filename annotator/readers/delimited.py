"""Cells out of delimited text."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, islice

from annotator.core.csv_text import unguarded
from annotator.core.errors import UserError
from annotator.readers.batches import BATCH_SIZE, Batch, Batches
from annotator.readers.sources import Source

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
        yield starts[:-1], [list(map(unguarded, row)) for row in rows] if guarded else rows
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
