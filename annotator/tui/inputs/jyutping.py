"""Typing Jyutping, which is checked syllable by syllable as it is typed."""

from annotator.language.jyutping import syllables
from annotator.records import Response
from annotator.tui.inputs.text import TextInput
from annotator.tui.itemview import ItemView
from annotator.tui.keys import Key
from annotator.tui.typeset import Line, Piece, clipped, flowed

# The usual six examples, and the pitch of each tone.
_TONES = (("詩", "▇▇▇"), ("史", "▃▅▇"), ("試", "▄▄▄"), ("時", "▃▂▁"), ("市", "▁▂▄"), ("事", "▂▂▂"))


class JyutpingInput(TextInput):
    box_height = 3
    _chart = True

    def show(self, view: ItemView, earlier: Response | None, draft: Response | None = None) -> None:
        super().show(view, earlier, draft)
        self._refused = ""

    def send(self) -> None:
        sounds = syllables(self.editor.text)
        if not self.current() or (sounds and not any(each.fault for each in sounds)):
            super().send()
        else:
            self._refused = self.editor.text
            self.page.not_taken("fix_jyutping")

    def _switch_chart(self) -> None:
        self._chart = not self._chart

    def keys(self) -> list[Key]:
        return [*super().keys(), Key("tab", "tones", self._switch_chart)]

    def lines(self, width: int, height: int) -> list[Line]:
        say = self.page.say
        chart = [
            [
                Piece(f"si{tone} ", "key"),
                Piece(f"{example} "),
                Piece(pitch, "accent"),
                Piece(f" {say(f'tone_{tone}')}", "faint"),
            ]
            for tone, (example, pitch) in enumerate(_TONES, 1)
        ]
        checked = [] if self.gold is not None else [clipped(self._check(), width)]
        lines = [*super().lines(width, height - len(checked)), *checked]
        tones = flowed(chart, width, width // 3) if self._chart else []
        return lines + tones if len(lines) + len(tones) <= height else lines

    def _check(self) -> Line:
        """The syllable being typed is not faulted until Enter is pressed on it."""
        text = self.editor.text
        sounds = syllables(text)
        unfinished = sounds[-1:] if text[-1:].isascii() and text[-1:].isalpha() and text != self._refused else []
        finished = sounds[: len(sounds) - len(unfinished)]
        line = [
            Piece(f" {each.typed}{'✗' * bool(each.fault)}", "wrong" if each.fault else "accent") for each in finished
        ]
        line += [Piece(f" {each.typed}…", "faint") for each in unfinished]
        faults = (self.page.say(f"jyutping_{each.fault}", typed=each.typed) for each in finished if each.fault)
        return [*line, Piece(f"   {next(faults, '')}", "wrong")]


make = JyutpingInput
