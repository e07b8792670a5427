"""A column of text beside a page's body."""

from annotator.tui.toolkit.typeset import Line, Piece, padded, width_of

DIVIDER = "  │ "


def inert(line: Line, width: int) -> Line:
    """As one piece for each style, and as a button that does nothing, so that a click marks nothing in the passage."""
    runs: Line = []
    for piece in _exactly(line, width):
        if runs and runs[-1].style == piece.style:
            runs[-1] = runs[-1]._replace(text=runs[-1].text + piece.text)
        else:
            runs.append(Piece(piece.text, piece.style, _nothing))
    return runs


def joined(body: list[Line], width: int, side: list[Line]) -> list[Line]:
    divider = Piece(DIVIDER, "faint", _nothing)
    return [[*_exactly(line, width), divider, *(side[row] if row < len(side) else [])] for row, line in enumerate(body)]


def _exactly(line: Line, width: int) -> Line:
    """Less the spaces that hang over the edge."""
    while (spare := width - width_of(line)) < 0 and line[-1].text == " ":
        line = line[:-1]
    return [*line, Piece(" " * spare)] if spare >= 0 else padded(line, width)


def _nothing() -> None:
    pass
