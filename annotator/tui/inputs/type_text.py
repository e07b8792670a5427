"""Typing an answer, with whatever input method the annotator uses. A short one shows how it is being read."""

from textual.widget import Widget

from annotator.kinds.inputs import Reading, TypeText, text_of
from annotator.labelling.views import Feedback
from annotator.labelling.wording import TONES
from annotator.tui.inputs.base import AnswerInput, Question, Submit
from annotator.tui.toolkit.editor import Editor
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.typeset import Line, Piece, clipped, flowed

_SHORT_BOX, _LONG_BOX = 3, 6


class TypeTextInput(AnswerInput):
    def __init__(self, page: Page, submit: Submit) -> None:
        super().__init__(page, submit)
        self._editor = Editor()
        self._height = _LONG_BOX
        self._wants_chart = True

    def widgets(self) -> list[Widget]:
        return [self._editor]

    def show(self, question: Question) -> None:
        super().show(question)
        assert isinstance(question.input, TypeText)
        self._settings, self._tried = question.input, ""
        self._editor.start(text_of(question.entry))
        self._editor.visible, self.page.editor = True, self._editor
        self.page.set_focus(self._editor)

    def reveal(self, feedback: Feedback) -> None:
        super().reveal(feedback)
        self.page.set_focus(None)
        self._editor.visible, self.page.editor = False, None

    def current(self) -> str | None:
        return self._editor.text if self._editor.text.strip() else None

    def send(self) -> None:
        self._tried = self._editor.text
        super().send()

    def _switch_chart(self) -> None:
        self._wants_chart = not self._wants_chart

    def keys(self) -> list[Key]:
        submit = Key("enter", "submit", self.send)
        return [submit, Key("tab", "tones", self._switch_chart)] if self._settings.tone_chart else [submit]

    def lines(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        if not self.feedback:
            under = [clipped(self._as_read(), width)] if self._settings.short else []
            self._height = max(min(_SHORT_BOX if self._settings.short else _LONG_BOX, height - len(under)), 1)
            lines = [*[[]] * self._height, *under]
        chart = self._chart(width) if self._settings.tone_chart and self._wants_chart else []
        chart += self._points(width) if self._settings.points else []
        return lines + chart if len(lines) + len(chart) <= height else lines

    def placed(self, row: int, width: int) -> None:
        self.page.place_editor(row, width, self._height)

    def _as_read(self) -> Line:
        say, text = self.page.say, self._editor.text
        readings = self.question.assist.readings(text, finished=text == self._tried)
        line = list(map(_piece, readings))
        faults = [say(each.fault, typed=each.text) for each in readings if each.fault]
        if faults:
            line.append(Piece(f"   {faults[0]}", "wrong"))
        if self._settings.examples and (faults or not readings):
            line.append(
                Piece(f"{'   ' if faults else ' '}{say('examples', examples=self._settings.examples)}", "faint")
            )
        return line

    def _points(self, width: int) -> list[Line]:
        return flowed([[Piece(self.page.say.label(each), "faint")] for each in self._settings.points], width)

    def _chart(self, width: int) -> list[Line]:
        cells = [
            [
                Piece(f"si{tone} ", "key"),
                Piece(f"{example} "),
                Piece(pitch, "accent"),
                Piece(f" {self.page.say(f'tone_{tone}')}", "faint"),
            ]
            for tone, (example, pitch) in enumerate(TONES, 1)
        ]
        return flowed(cells, width, width // 3)


def _piece(reading: Reading) -> Piece:
    if reading.unfinished:
        return Piece(f" {reading.text}…", "faint")
    return Piece(f" {reading.text}✗", "wrong") if reading.fault else Piece(f" {reading.text}", "accent")


make = TypeTextInput
