"""Cells out of delimited text."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, islice

from annotator.core.errors import UserError
from annotator.readers.batches import BATCH_SIZE, Batch, Batches
from annotator.readers.sources import Source

NO_SEPARATOR = "\x1f"
_LINE_END = re.compile(r"\r\n?|\n")
_MAX_CELL = 1_000_000


def splits(source: Source) -> dict[str, Batches]:
    """The file as each usual separator would split it."""
    plain_quotes, spaced = cache(partial(_has_plain_quotes, source)), cache(partial(_is_spaced, source))

    def split(separator: str) -> Iterator[Batch]:
        return _split(source, separator, plain_quotes(separator), spaced(separator))

    return {separator: partial(split, separator) for separator in f",\t;|，{NO_SEPARATOR}"}


def _split(source: Source, separator: str, plain_quotes: bool, spaced: bool) -> Iterator[Batch]:
    csv.field_size_limit(_MAX_CELL)
    if plain_quotes:
        reader = csv.reader(source.lines(), delimiter=separator, quoting=csv.QUOTE_NONE)
    else:
        reader = csv.reader(source.lines(), delimiter=separator, strict=True, skipinitialspace=spaced)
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
        yield starts[:-1], rows
        if fault:
            raise UserError(
                f"{source.name}, line {starts[-1]}: this row cannot be read ({fault}).",
                'Look for a quote (") that is not closed, or not doubled inside quoted text.',
            )
        if len(rows) < BATCH_SIZE:
            return


def _is_spaced(source: Source, separator: str) -> bool:
    """Whether someone typed a space after each separator. Otherwise a space is text, and offsets count it."""
    start = list(islice(source.lines(), 30))
    is_before_quote = f'{separator} "'.encode() in source.raw
    return separator != "\t" and (
        is_before_quote or all(f"{separator} " in line for line in start if separator in line)
    )


def _has_plain_quotes(source: Source, separator: str) -> bool:
    """Excel quotes a cell that has a line break. Files that are typed, and research data sets, use quotes as text."""
    by_hand = separator in ("\t", NO_SEPARATOR)
    if b'"' not in source.raw or (
        separator != NO_SEPARATOR and not any(separator in each for each in islice(source.lines(), 30))
    ):
        return False
    if not (by_hand or any(line.count('"') % 2 for line in source.lines())):
        return False
    csv.field_size_limit(_MAX_CELL)
    reader, joined, end = csv.reader(source.lines(), delimiter=separator, strict=True), [], 0
    try:
        for _ in reader:
            if reader.line_num > end + 1:
                joined.append(range(end, reader.line_num))
            end = reader.line_num
    except csv.Error:
        return by_hand
    if not joined:
        return False
    rows = [line.rstrip("\r\n").split(separator) for line in source.lines()]
    if len({len(row) for row in rows if "".join(row).strip()}) > 1:
        return False
    # Every line is a whole row. Those that a quote would swallow are rows if they have the other rows' labels.
    inside = {number for lines in joined for number in lines[:-1]}
    known = {
        (column, cell) for number, row in enumerate(rows) if number not in inside for column, cell in enumerate(row)
    }
    like_the_rest = all(known & set(enumerate(rows[number])) for number in inside if len(rows[number]) > 1)
    is_plain = separator == "\t" or (like_the_rest and separator != NO_SEPARATOR)
    lines = f"lines {joined[0].start + 1} to {joined[0].stop}"
    source.note(f"the quotes on {lines} are text" if is_plain else f"quotes join {lines} into one row")
    return is_plain
