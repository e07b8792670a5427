"""An item of judging: its prompt, and under that each output in a frame, side by side where there is room."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.core.outputs import what_is_judged
from annotator.core.records import Item
from annotator.core.spec import Task
from annotator.i18n.texts import Texts
from annotator.labelling import wording
from annotator.labelling.outputs import outputs_of
from annotator.labelling.views import Output
from annotator.tui.item_layout import ItemLayout
from annotator.tui.toolkit.formatted import filled, formatted
from annotator.tui.toolkit.typeset import Line, Piece, clipped, prose, width_of, wrapped

_WIDEST = 170
_LEAST_COLUMN, _LEAST_SHORT_COLUMN = 36, 24
_EDGES = 4
_LIGHT, _HEAVY = "╭─╮│╰╯", "╔═╗║╚╝"


class _Frame(NamedTuple):
    top: Line
    ratings: list[Line]  # where the top has no room for them
    body: list[Line]
    bottom: Line
    side: Piece
    is_rated: bool


def layout_for(task: Task, item: Item) -> ItemLayout:
    return OutputsLayout(task, item, outputs_of(task, item)) if task.outputs else ItemLayout(task, item)


def widest_page(task: Task, usual: int) -> int:
    return _WIDEST if len(task.outputs) > 1 else usual


def question_lines(say: Texts, task: Task, item: Item, question: str, width: int) -> list[Line]:
    """After the output and the criterion that it is about, and over the criterion's hint."""
    judged, hint = what_is_judged(task, item, say.language), wording.criterion_hint(say, task, item)
    subject = [Piece(f" {judged} ", "blank"), Piece(" ")] if judged else []
    lines = wrapped([*subject, Piece(question, "strong")], width) if judged or question else []
    return lines + (prose(hint, width, "accent") if hint else [])


class OutputsLayout(ItemLayout):
    """All scrolls together, but a short prompt, the frames' titles and the end of a shorter output stay in sight."""

    def __init__(self, task: Task, item: Item, outputs: Sequence[Output]) -> None:
        super().__init__(task, item)
        self.outputs = outputs
        self.finds_rated = True  # at the next drawing
        self._prompt: tuple[object, list[Line]] = (None, [])

    def lines(self, width: int, height: int, say: Texts) -> list[Line]:
        prompt, rows = self._prompt_lines(width, say), self._rows(width, say)
        fixed, loose = (prompt, []) if len(prompt) <= height // 3 else ([], prompt)
        starts = [len(loose)]
        for row in rows:
            starts.append(starts[-1] + max(len(frame.body) for frame in row) + 2)
        height -= len(fixed)
        room = max(height - 1, 1) if starts[-1] > height else starts[-1]
        self._find_rated(rows, starts, room)
        more = self.window.show([[]] * starts[-1], width, height, say)[room:]
        top = self.window.top
        lines = loose[top : top + room]
        for row, start, end in zip(rows, starts, starts[1:], strict=False):
            lines += _drawn(row, max(top - start, 0), min(top + room, end) - start, end - start)
        return [*fixed, *lines, *more]

    def _find_rated(self, rows: list[list[_Frame]], starts: list[int], room: int) -> None:
        """Its start is brought into view, unless they are already reading it. A first look starts at the prompt."""
        wanted, self.finds_rated, top = self.finds_rated, False, self.window.top
        for row, start, end in zip(rows, starts, starts[1:], strict=False):
            is_in_view = start <= top <= end - room or (top <= start and end <= top + room)
            if wanted and any(frame.is_rated for frame in row) and not is_in_view:
                is_first_look = not top and row is rows[0] and start + 3 <= room
                self.window.top = top if is_first_look else start

    def _prompt_lines(self, width: int, say: Texts) -> list[Line]:
        if self._prompt[0] != (state := (width, self.aids, say.language)):
            lines = [[Piece(say("automatic"), "faint")]] if self.aids else []
            for field in self.task.fields:
                if not field.output and self.item.fields[field.name]:
                    lead = clipped([Piece(f"{wording.field_title(say, self.task, field)}  ", "accent")], width // 3)
                    indent = [Piece(" " * width_of(lead))]
                    text = self._field_lines(field, width - width_of(lead))
                    lines += [[*(indent if number else lead), *line] for number, line in enumerate(text)]
            self._prompt = state, lines
        return self._prompt[1]

    def _rows(self, width: int, say: Texts) -> list[list[_Frame]]:
        """Every row is full and every frame as wide, so that no output stands out."""
        count = len(self.outputs)
        least = _LEAST_SHORT_COLUMN if all(each.is_short for each in self.outputs) else _LEAST_COLUMN
        across = max((n for n in range(1, count + 1) if not count % n and n * (least + 1) <= width + 1), default=1)
        frames = [self._frame(each, (width + 1) // across - 1, say) for each in self.outputs]
        if extra := max(len(frame.ratings) for frame in frames):  # the texts still start level
            frames = [each._replace(body=[*each.ratings, *[[]] * extra][:extra] + each.body) for each in frames]
        return [frames[start : start + across] for start in range(0, count, across)]

    def _frame(self, output: Output, width: int, say: Texts) -> _Frame:
        first, flat, last, side, low_first, low_last = tuple(_HEAVY if output.is_rated else _LIGHT)
        style, inner, name = "warning" if output.is_rated else "faint", width - _EDGES, say.wording(output.field.title)
        title = [Piece(f" {name} ", "accent strong")]
        if output.is_rated:
            title = clipped([Piece(f" ▶ {name} ", "blank")], inner)
        if self.aids:
            body = [_trimmed(line, inner) for line in self._field_lines(output.field, inner)]
        else:
            body = formatted(output.blocks, inner)
        given = wording.ratings_text(say, output.ratings)
        beside = [Piece(f" {given} ", "right")] if given else []
        under: list[Line] = []
        if given and width_of(title + beside) > inner:
            under, beside = [_trimmed(line, inner) for line in wrapped([Piece(given, "right")], inner)], []
        between = Piece(flat * (inner - width_of(title + beside)), style)
        return _Frame(
            top=[Piece(first + flat, style), *title, between, *beside, Piece(flat + last, style)],
            ratings=under,
            body=body,
            bottom=[Piece(low_first + flat * (width - 2) + low_last, style)],
            side=Piece(side, style),
            is_rated=output.is_rated,
        )


def _trimmed(line: Line, width: int) -> Line:
    """Without the spaces that hang over the edge."""
    return line[: len(line) - max(width_of(line) - width, 0)]


def _drawn(row: list[_Frame], start: int, stop: int, height: int) -> list[Line]:
    """Those lines of a row of frames. The first is always the titles."""
    lines, gap, inner = [], Piece(" "), width_of(row[0].bottom) - _EDGES
    for number in range(start, stop):
        line: Line = []
        for frame in row:
            if number == height - 1:
                line += [gap, *frame.bottom]
            elif number == start:
                line += [gap, *frame.top]
            else:
                held = min(start, max(len(frame.body) - (min(stop, height - 1) - start - 1), 0))
                at = held + number - start - 1
                text = frame.body[at] if at < len(frame.body) else []
                line += [gap, frame.side, gap, *filled(text, inner), gap, frame.side]
        lines.append(line[1:])
    return lines
