"""Styled text laid out in terminal cells. Nothing here is ever parsed as markup."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cached_cell_len

from annotator.chinese.breaks import graphemes, line_breaks
from annotator.core.text import printable


class Piece(NamedTuple):
    """`style` names classes of the stylesheet. A click calls `target`, or reports it if it is an offset."""

    text: str
    style: str = ""
    target: object = None
    above: str = ""


Line = list[Piece]
# Where typing goes. The terminal's cursor is put there, as an input method opens its window beside it.
CARET = Piece(" ", "caret")


def width_of(line: Iterable[Piece]) -> int:
    return sum(cached_cell_len(piece.text) for piece in line)


def glyphs(pieces: Iterable[Piece]) -> list[Piece]:
    return [Piece(each, piece.style, piece.target) for piece in pieces for each in graphemes(printable(piece.text))]


def break_lines(pieces: Sequence[Piece], width: int) -> list[Line]:
    """Break between pieces, where Unicode's rules allow it and otherwise where the line is full."""
    allowed = line_breaks("".join([piece.text for piece in pieces]))
    lines: list[Line] = []
    start = used = offset = last_break = 0
    for index, piece in enumerate(pieces):
        if offset in allowed:
            last_break = index
        offset += len(piece.text)
        if piece.text == "\n":
            lines.append(list(pieces[start:index]))
            start, used = index + 1, 0
            continue
        used += cached_cell_len(piece.text)
        while used > width and index > start and piece.text != " ":  # a space may hang over the edge
            cut = last_break if last_break > start else index
            lines.append(list(pieces[start:cut]))
            start, used = cut, width_of(pieces[cut : index + 1])
    return [*lines, list(pieces[start:])]


def wrapped(pieces: Iterable[Piece], width: int, lead: Sequence[Piece] = ()) -> list[Line]:
    """Later lines are indented by the width of `lead`."""
    lead = clipped(lead, width // 2)
    indent = width_of(lead)
    text = [piece for piece in pieces if piece.text]
    if all(_is_plain(piece, width) for piece in text) and indent + width_of(text) <= width:
        return [[*lead, *text]]
    lines = break_lines(glyphs(text), max(width - indent, 2))
    return [[*(lead if number == 0 else [Piece(" " * indent)]), *line] for number, line in enumerate(lines)]


def prose(text: str, width: int, style: str = "") -> list[Line]:
    """Paragraphs, with a hanging indent for each that starts with a dash."""
    return [
        line
        for paragraph in text.strip().split("\n")
        for line in wrapped(
            [Piece(paragraph.removeprefix("- "), style)],
            width,
            [Piece("• ", "faint")] if paragraph.startswith("- ") else [],
        )
    ]


def _is_plain(piece: Piece, width: int) -> bool:
    """Most pieces are short and need no cleaning, which is quick to see."""
    return len(piece.text) <= width and piece.text.isprintable()


def _on_one_line(piece: Piece, width: int) -> Piece:
    return piece._replace(text=printable(piece.text[: 4 * width + 4]).replace("\n", " "))


def clipped(pieces: Iterable[Piece], width: int) -> Line:
    """One line, ending in an ellipsis if it had to be cut."""
    line = [piece if _is_plain(piece, width) else _on_one_line(piece, width) for piece in pieces]
    if width_of(line) <= width:
        return line
    kept: Line = []
    used = 1
    for glyph in glyphs(line):
        used += cached_cell_len(glyph.text)
        if used > width:
            return [*kept, glyph._replace(text="…")] if width > 0 else []
        kept.append(glyph)
    return kept


def cut_short(lines: list[Line], most: int, width: int) -> list[Line]:
    """With an ellipsis at the end, if lines had to go."""
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], clipped([*lines[most - 1], *lines[most], Piece(" " * width)], width)]


def padded(pieces: Iterable[Piece], width: int) -> Line:
    line = clipped(pieces, width)
    return [*line, Piece(" " * (width - width_of(line)))]


def spread(left: Line, right: Line, width: int) -> Line:
    right = clipped(right, width * 2 // 3)
    return [*padded(left, width - width_of(right) - 1), Piece(" "), *right]


def restyled(line: Line, style: str = "", target: object = None) -> Line:
    return [Piece(piece.text, f"{piece.style} {style}".strip(), target or piece.target) for piece in line]


def packed(cells: Sequence[Line], width: int, column: int = 1, gap: int = 2) -> list[list[tuple[int, Line]]]:
    """Cells in rows, each with its index, padded to a whole number of columns."""
    rows: list[list[tuple[int, Line]]] = [[]]
    used = 0
    for index, cell in enumerate(cells):
        own = width_of(cell)
        if used and used + own > width:
            rows.append([])
            used = 0
        size = min(-(-(own + gap) // column) * column, width - used)
        rows[-1].append((index, padded(cell, size)))
        used += size
    return rows


def flowed(cells: Sequence[Line], width: int, column: int = 1) -> list[Line]:
    return [[piece for _, cell in row for piece in cell] for row in packed(cells, width, column)]


def rule(width: int) -> Line:
    return [Piece("─" * width, "faint")]


def bar(done: int, total: int, width: int) -> Line:
    filled = width * done // total if total else 0
    return [Piece("━" * filled, "accent"), Piece("─" * (width - filled), "faint")]
