"""Formatted text in terminal cells. It is broken by runs, not characters, as an output can be very long."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest

from rich.cells import cached_cell_len, cell_len

from annotator.chinese.breaks import graphemes, unbreakable
from annotator.core.blocks import Block, Blocks, Run
from annotator.tui.toolkit.typeset import Line, Piece, rule, width_of

_NARROWEST = 8
_BAR, _COLUMN_GAP = Piece("│ ", "faint"), Piece(" │ ", "faint")


@lru_cache(maxsize=32)
def formatted(blocks: Blocks, width: int) -> list[Line]:
    """The lines are shared, and must not be changed."""
    return _stacked(blocks, width, spaced=True)


def filled(line: Line, width: int) -> Line:
    return [*line, Piece(" " * (width - width_of(line)))]


def _stacked(blocks: Blocks, width: int, *, spaced: bool) -> list[Line]:
    lines: list[Line] = []
    for index, block in enumerate(blocks):
        if spaced and index and blocks[index - 1].sort != "heading":
            lines.append([])
        lines += _lines(block, width)
    return lines


def _lines(block: Block, width: int) -> list[Line]:
    match block.sort:
        case "heading":
            return _broken(block.runs, width, "accent strong")
        case "rule":
            return [[Piece("╌" * width, "faint")]]
        case "code":
            language = _broken([Run(block.marker)], width - 2, "faint") if block.marker else []
            return [[Piece("┆ ", "faint"), *line] for line in language + _broken(block.runs, width - 2, "code")]
        case "quote":
            return _indented(block, _BAR, _BAR, width)
        case "item":
            return _indented(block, Piece(f"{block.marker} ", "accent"), Piece(" " * (len(block.marker) + 1)), width)
        case "list":
            return _stacked(block.children, width, spaced=False)
        case "table":
            return _table([row.children for row in block.children], width)
    return _broken(block.runs, width)


def _indented(block: Block, first: Piece, later: Piece, width: int) -> list[Line]:
    spaced, room = block.sort == "quote", width - len(first.text)
    if room < _NARROWEST:
        return _broken([Run(first.text)], width, first.style) + _stacked(block.children, width, spaced=spaced)
    lines = _stacked(block.children, room, spaced=spaced) or [[]]
    return [[later if number else first, *line] for number, line in enumerate(lines)]


def _table(rows: Sequence[Blocks], width: int) -> list[Line]:
    wanted = [max(2, *(cell_len(cell.text) for cell in column)) for column in zip(*rows, strict=True)]
    room = width - len(_COLUMN_GAP.text) * (len(wanted) - 1)
    if sum(min(each, _NARROWEST) for each in wanted) > room:
        return _records(rows, width)
    most = next(most for most in range(room, 0, -1) if sum(min(each, most) for each in wanted) <= room)
    sizes = [min(each, most) for each in wanted]
    lines: list[Line] = []
    for number, row in enumerate(rows):
        if number == 1 or (number and most < max(wanted)):
            lines.append([Piece("─┼─".join("─" * size for size in sizes), "faint")])
        cells = [_broken(cell.runs, size, "" if number else "strong") for cell, size in zip(row, sizes, strict=True)]
        for parts in zip_longest(*cells):
            joined = ([_COLUMN_GAP, *filled(part or [], size)] for part, size in zip(parts, sizes, strict=True))
            lines.append([piece for part in joined for piece in part][1:])
    return lines


def _records(rows: Sequence[Blocks], width: int) -> list[Line]:
    """A table with too many columns: each cell on a line, after its heading."""
    lines: list[Line] = []
    for row in rows[1:] or [tuple(Block("cell") for _ in rows[0])]:
        lines.append(rule(width))
        for heading, cell in zip(rows[0], row, strict=True):
            title = [Run(run.text, (*run.styles, "strong")) for run in heading.runs]
            lines += _broken([*title, Run(": "), *cell.runs], width)
    return lines


def _broken(runs: Sequence[Run], width: int, style: str = "") -> list[Line]:
    starts = [0, *accumulate([len(run.text) for run in runs])]
    text, lines = "".join([run.text for run in runs]), []
    for start, end in _line_spans(text, width):
        line, index = [], bisect_right(starts, start) - 1
        while starts[index] < end:
            part = text[max(start, starts[index]) : min(end, starts[index + 1])]
            line.append(Piece(part, " ".join((style, *runs[index].styles)).strip()))
            index += 1
        lines.append(line)
    return lines


def _line_spans(text: str, width: int) -> list[tuple[int, int]]:
    spans, base = [], 0
    for paragraph in text.split("\n"):
        if 2 * len(paragraph) <= width:
            spans.append((base, base + len(paragraph)))
        else:
            spans += [(base + start, base + end) for start, end in _wrap(paragraph, width)]
        base += len(paragraph) + 1
    return spans


def _wrap(paragraph: str, width: int) -> list[tuple[int, int]]:
    parts = unbreakable(paragraph)
    if max(map(cached_cell_len, parts)) > width:
        parts = [each for part in parts for each in (graphemes(part) if cached_cell_len(part) > width else [part])]
    cells, offsets = [0, *accumulate(map(cached_cell_len, parts))], [0, *accumulate(map(len, parts))]
    spans, first = [], 0
    while first < len(parts):
        last = max(bisect_right(cells, cells[first] + width) - 1, first + 1)
        spans.append((offsets[first], offsets[last]))
        first = last
    return spans
