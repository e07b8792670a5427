"""An item in its natural form: fields one above the other, with blanks, marks and reading aids in place."""

from collections.abc import Mapping, Sequence

from rich.cells import cached_cell_len

from annotator.chinese.breaks import graphemes
from annotator.core.item_text import BLANK, BRACKETS, OTHER_BLANK
from annotator.core.records import Analysis, Item, field_text
from annotator.core.spec import Aid, Field, Task
from annotator.core.text import printable
from annotator.i18n.texts import Texts
from annotator.tui.toolkit.scrolling import Window
from annotator.tui.toolkit.typeset import Line, Piece, break_lines, clipped, glyphs, spread

_ROOM_FOR_TITLES = 5
# A stretch of the first field, and its style.
Overlay = tuple[int, int, str]


def _bracketed(entities: Sequence[tuple[int, int, str]]) -> list[tuple[int, int, str, str]]:
    """Outer ones first. One that runs out of another has other brackets, or the two would read as nested."""
    bracketed = []
    for start, end, name in sorted(entities, key=lambda each: (each[0], -each[1])):
        opening, closing = "〖〗" if any(first < start < last < end for first, last, _ in entities) else "〔〕"
        bracketed.append((start, end, opening, f"·{name}{closing}"))
    return bracketed


class ItemLayout:
    """If the item is too long, its longest field scrolls and the others stay in sight."""

    def __init__(self, task: Task, item: Item, filled: Mapping[int, str] | None = None) -> None:
        self.task, self.item = task, item
        self.window = Window()
        self.aids: Sequence[Aid] = ()
        self.overlays: Sequence[Overlay] = ()
        self.entities: Sequence[tuple[int, int, str]] = ()  # stretches of the first field, each with its label's name
        # An offset to bring into view at the next drawing.
        self.reveal: int | None = next((each.start for each in item.blanks if each.current), None)
        self._filled = filled or {}
        self._laid_out: tuple[object, list[list[Line]]] = (None, [])

    def passage_lines(self) -> list[Line]:
        """The first field as last laid out. Each piece's target is its offset."""
        return self._laid_out[1][0] if self._laid_out[1] else []

    def lines(self, width: int, height: int, say: Texts) -> list[Line]:
        if self._laid_out[0] != (state := (width, self.aids, self.entities)):
            self._laid_out = state, [self._field_lines(field, width) for field in self.task.fields]
        texts = [self._overlaid(self._laid_out[1][0]), *self._laid_out[1][1:]]
        shown = [
            (self._title(field, say, width, first=not index), text)
            for index, (field, text) in enumerate(zip(self.task.fields, texts, strict=True))
            if any(text)
        ]
        if height < _ROOM_FOR_TITLES:
            shown = [([], text) for _, text in shown]
        longest = max(range(len(shown)), key=lambda index: len(shown[index][1]), default=0)
        blocks = [
            [*([[]] if index and height >= _ROOM_FOR_TITLES else []), *title, *text]
            for index, (title, text) in enumerate(shown)
        ]
        whole = [line for block in blocks for line in block]
        reveal, self.reveal = self._line_of(self.reveal), None
        fixed = len(whole) - len(shown[longest][1]) if shown else 0
        if not shown or fixed > min(height * 0.6, height - 2) or (reveal is not None and longest):
            return self.window.show(whole, width, height, say, None if reveal is None else reveal + len(shown[0][0]))
        start = sum(map(len, blocks[: longest + 1])) - len(shown[longest][1])
        scrolled = self.window.show(shown[longest][1], width, height - fixed, say, reveal)
        rest = whole[start + len(shown[longest][1]) :]
        return [*whole[:start], *scrolled, *rest]

    def _title(self, field: Field, say: Texts, width: int, *, first: bool) -> list[Line]:
        title = [Piece(say.wording(field.title) + "  ", "accent")] if field.title else []
        if first and self.item.subject:
            title.insert(0, Piece(f"〔{self.item.subject}〕", "accent"))
        for number, mark in enumerate(field.marks):
            if mark.title:
                title.append(Piece(say.wording(mark.title).join(BRACKETS[number % 2]), "faint"))
        if first and self.aids:
            return [spread(title, [Piece(say("automatic"), "faint")], width)]
        return [clipped(title, width)] if title else []

    def _line_of(self, offset: int | None) -> int | None:
        if offset is None:
            return None
        reached = (
            number
            for number, line in enumerate(self.passage_lines())
            if any(isinstance(piece.target, int) and piece.target >= offset for piece in line[-2:])
        )
        return next(reached, len(self.passage_lines()) - 1)

    def _overlaid(self, lines: list[Line]) -> list[Line]:
        for start, end, style in self.overlays:
            lines = [
                [
                    piece._replace(style=f"{piece.style} {style}")
                    if isinstance(piece.target, int) and start <= piece.target < end
                    else piece
                    for piece in line
                ]
                for line in lines
            ]
        return lines

    def _field_lines(self, field: Field, width: int) -> list[Line]:
        pieces = self._pieces(field)
        if "readings" not in self.aids:
            return break_lines(pieces, width)
        sized = [
            (piece, max(cached_cell_len(piece.text), len(piece.above) + 1 if piece.above else 0)) for piece in pieces
        ]
        spaced = [piece._replace(text=piece.text + " " * (size - cached_cell_len(piece.text))) for piece, size in sized]
        return [
            row
            for line in break_lines(spaced, width)
            for row in ([Piece(piece.above.ljust(cached_cell_len(piece.text)), "faint") for piece in line], line)
        ]

    def _pieces(self, field: Field) -> list[Piece]:
        """A piece for each character on screen. Only those of the first field can be pointed at."""
        text = printable(field_text(self.item.fields[field.name]))
        blanks = {each.start: each for each in self.item.blanks if each.field == field.name}
        marks = [(each.start, each.end, each.number % 2) for each in self.item.marks if each.field == field.name]
        analysis = self.item.analyses.get(field.name, Analysis())
        word_starts = set(analysis.words[1:] if "words" in self.aids else ())
        readings = analysis.readings if "readings" in self.aids else []
        pointable = field is self.task.fields[0]
        entities = _bracketed(self.entities) if pointable else []
        pieces: list[Piece] = []
        offset = skip_to = 0
        for glyph in graphemes(text):
            start, offset = offset, offset + len(glyph)
            target = start if pointable else None
            if start < skip_to:
                continue
            if start in word_starts and glyph.isalnum() and pieces and text[start - 1].isalnum():
                pieces.append(Piece("/", "faint"))
            if start in blanks:
                current, skip_to = blanks[start].current, blanks[start].end
                chosen = f"（{self._filled[start]}）" if start in self._filled else BLANK if current else OTHER_BLANK
                pieces += glyphs([Piece(chosen, "blank" if current else "filled", target)])
                continue
            above = readings[start] if readings else ""
            if not (marks or entities):
                pieces.append(Piece(glyph, "", target, above))
                continue
            inside = [mark for mark in marks if mark[0] < offset and start < mark[1]]
            pieces += [Piece(BRACKETS[kind][0], f"mark-{kind}") for first, _, kind in inside if first >= start]
            style = f"mark-{inside[-1][2]}" if inside else ""
            around = [each for each in entities if each[0] < offset and start < each[1]]
            pieces += [Piece(opening, "accent") for first, _, opening, _ in around if first >= start]
            pieces.append(Piece(glyph, "filled" if around else style, target, above))
            pieces += [Piece(closing, "accent") for _, last, _, closing in around[::-1] if last <= offset]
            pieces += [Piece(BRACKETS[kind][1], f"mark-{kind}") for _, last, kind in inside[::-1] if last <= offset]
        return pieces
