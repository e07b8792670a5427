"""What the form shows of files and of the draw. It is slow, so it is called from threads."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from annotator.core.errors import UserError
from annotator.core.text import cell_text, json_text, shortened
from annotator.readers import delimited, workbooks
from annotator.readers.batches import Batches, flattened
from annotator.readers.paths import sources_at
from annotator.readers.sources import Source, told_together
from annotator.readers.tables import open_table
from annotator.study.create import DrawnStudy, draw_all
from annotator.study.planning import Outlook, ReadingTime, outlook, reading_time
from annotator.study.request import Request, plan_of
from annotator.tui.console import forms

_ROWS, _CELL, _ENTRIES = 40, 200, 300
_EVEN_ENOUGH = 0.7  # below this share of rows with one width, a file is taken to have one column


class FirstRows(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    told: str
    files: int
    sheets: list[str]
    sheet: str
    header_ignored: bool


class Trial(NamedTuple):
    """A draw that is not stored."""

    made: DrawnStudy
    remarks: list[str]
    outlook: Outlook | None
    time: ReadingTime


def first_rows(asked: Request) -> FirstRows:
    options = asked.file_options
    first, *others = sources_at(asked.data, options)
    given = list(options.headers[0]) if options.headers else []
    # The reader finds a header by the columns that are wanted. None is chosen yet, so it is given likely ones.
    table = open_table(first, given or _names_in_text(first), scan=False)
    sheets = workbooks.sheets(first) if table.sheet else {}
    names = _likely_names(_top_of(sheets[table.sheet].rows)) if sheets and not given else []
    if not set(names) <= set(table.columns):
        first = Source(first.path, first.member, replace(options, sheets=[table.sheet]))
        table = open_table(first, names)
    rows = [list(map(_cell, row)) for _, row in islice(table.cells(), _ROWS)]
    return FirstRows(
        columns=table.columns,
        rows=rows,
        told=told_together([first]),
        files=1 + len(others),
        sheets=list(sheets),
        sheet=table.sheet,
        header_ignored=bool(given) and table.columns != given,
    )


def _names_in_text(source: Source) -> list[str]:
    """The commas of Chinese prose can pass for separators. The right one gives rows of one width."""
    if source.path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        return []
    best, names = 0.0, list[str]()
    for separator, grid in delimited.splits(source).items():
        rows, is_whole = _top_of(grid), separator == delimited.NO_SEPARATOR
        for width, count in Counter(map(len, rows)).most_common(1):
            evenness = _EVEN_ENOUGH if is_whole else count / len(rows)
            if evenness > best and (width > 1 or is_whole):
                best, names = evenness, _likely_names(rows)
    return names


def _top_of(grid: Batches) -> list[list[str]]:
    with suppress(UserError):  # the reader will say what is wrong
        return list(filter(any, (list(map(cell_text, row)) for _, row in islice(flattened(grid), _ROWS))))
    return []


def _likely_names(rows: list[list[str]]) -> list[str]:
    """Those of the first full row. pandas leaves its first column without a name."""
    usual = Counter(sum(map(bool, row)) for row in rows).most_common(1)
    full = (row for row in rows if sum(map(bool, row)) + (not row[0] and usual[0][0] > 2) >= usual[0][0])
    return list(filter(None, next(full, [])))


def _cell(value: object) -> str:
    return shortened(json_text(value) if isinstance(value, list | dict) else cell_text(value), _CELL)


def trial(asked: Request) -> Trial:
    plan, remarks = plan_of(asked)
    made = draw_all(plan)
    return Trial(made, remarks, outlook(made), reading_time(made))


def path_of(typed: str) -> Path:
    return Path(forms.path_of(typed.strip()))


class Place(NamedTuple):
    """What a path that is being typed stands for. `entries` could complete it, and say whether they are folders."""

    is_file: bool
    is_folder: bool
    entries: list[tuple[Path, bool]]


def place_of(typed: str) -> Place:
    path = path_of(typed)
    try:
        if path.is_file():
            return Place(True, False, [])
        folder, start = (path, "") if path.is_dir() else (path.parent, path.name.casefold())
        fitting = (each for each in folder.iterdir() if each.name.casefold().startswith(start))
        shown = sorted(each for each in fitting if not each.name.startswith((".", "~$")))[:_ENTRIES]
        return Place(False, not start, [(each, each.is_dir()) for each in shown])
    except (OSError, ValueError):
        return Place(False, False, [])
