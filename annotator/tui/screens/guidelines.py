"""A task's guidelines, with any content notice first, and the group's notes on the task."""

from collections.abc import Callable

from annotator.labelling.worklist import Assignment, Note
from annotator.spec import worded
from annotator.tui.itemview import label_text
from annotator.tui.keys import Key
from annotator.tui.screens.reading import Reading
from annotator.tui.screens.taskpage import TaskPage
from annotator.tui.typeset import Line, Piece, flowed, prose, wrapped


def note_lines(notes: list[Note], width: int, indent: str = "") -> list[Line]:
    return [
        line
        for note in notes
        for line in wrapped([Piece(note.text)], width, [Piece(f"{indent}{note.author}: ", "accent")])
    ]


def guidelines_key(page: TaskPage) -> Key:
    return Key("ctrl+g,f2", "guidelines", lambda: page.shell.open(Guidelines(page.work)))


class Guidelines(TaskPage, Reading):
    """With `start`, this is the way into the task; without, it was opened from inside it."""

    def __init__(self, work: Assignment, start: Callable[[], object] | None = None) -> None:
        super().__init__(work)
        self._start = start
        self._progress = work.progress()
        self._notes = work.notes().get("", [])

    def heading(self) -> tuple[Line, Line]:
        return self.titled("guidelines"), []

    def own_keys(self) -> list[Key]:
        if self._start:
            return [
                Key("enter", "continue", self._start),
                Key("escape", "home", self.desk.go_home),
                *self.window.keys(),
            ]
        return [*super().own_keys(), Key("ctrl+g,f2", "", self.close)]

    def text(self, width: int) -> list[Line]:
        spec, say = self.work.spec, self.say
        earlier = self.desk.worklist.setup.earlier_notes.get(spec.name, [])
        sections = [
            ("notice", spec.notice and prose(worded(spec.notice, say.language), width, "warning")),
            ("", self._start and prose(self._what_comes(), width, "accent")),
            ("", prose(worded(spec.question, say.language), width, "strong")),
            ("", prose(worded(spec.guidelines, say.language), width)),
            ("earlier_notes", [line for note in earlier for line in prose(f"- {note}", width)]),
            ("group_notes", note_lines(self._notes, width)),
            ("labels", self._labels(width)),
            ("", spec.credit and prose(say("credit", credit=spec.credit), width, "faint")),
        ]
        lines: list[Line] = []
        for title, section in sections:
            if isinstance(section, list) and any(piece.text for line in section for piece in line):
                lines += [*[[Piece(say(title) if title else "", "strong")]] * bool(title), *section, []]
        return lines[:-1]

    def _labels(self, width: int) -> list[Line]:
        language, labels = self.say.language, self.work.spec.labels
        cells = [
            [Piece(f"{label.keys[0]} " if label.keys else "", "faint"), Piece(label_text(label, language))]
            for label in labels
        ]
        if not any(label.hint for label in labels):
            return flowed(cells, width, width // (2 if language == "en" else 5))
        hints = (Piece(f"  {worded(label.hint, language)}", "faint") for label in labels)
        return [line for cell, hint in zip(cells, hints, strict=True) for line in wrapped([*cell, hint], width)]

    def _what_comes(self) -> str:
        stage = self._progress.stage
        if stage == "training":
            return self.say("about_training", count=self._progress.training.total)
        if stage in ("discussion", "waiting"):
            return self.say("about_discussion")
        return self.say("about_validation", count=self._progress.validation.total)
