"""A task's guidelines, with any content notice first, and the group's notes on the task."""

from functools import partial

from annotator.core.languages import is_chinese
from annotator.core.spec import Task
from annotator.i18n.texts import Texts
from annotator.labelling import wording
from annotator.labelling.flow import Flow
from annotator.labelling.views import GuidelinesView
from annotator.tui.screens.base import FlowPage, note_lines, titled
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.reading import Reading
from annotator.tui.toolkit.typeset import Line, Piece, flowed, prose, wrapped

GUIDELINES_KEYS = "ctrl+g,f2"
# The name of a title, and the lines under it.
Section = tuple[str, list[Line]]


def show_guidelines(page: Page, flow: Flow, task: str = "") -> None:
    page.shell.open(GuidelinesAside(flow, flow.guidelines(task)))


def guidelines_key(page: Page, flow: Flow, task: str = "") -> Key:
    return Key(GUIDELINES_KEYS, "guidelines", partial(show_guidelines, page, flow, task))


def stacked(say: Texts, sections: list[Section]) -> list[Line]:
    """Those that have any text."""
    lines: list[Line] = []
    for title, section in sections:
        if any(piece.text for line in section for piece in line):
            lines += [[Piece(say(title), "strong")], *section, []] if title else [*section, []]
    return lines[:-1]


def criteria_lines(say: Texts, task: Task, width: int) -> list[Line]:
    return [
        line
        for each in task.criteria
        for line in wrapped(
            [Piece(each.shown(say.language), "accent"), Piece(f"  {say.wording(each.hint)}")],
            width,
            [Piece("• ", "faint")],
        )
    ]


def notes_sections(view: GuidelinesView, width: int) -> list[Section]:
    return [
        ("earlier_notes", [line for note in view.earlier_notes for line in prose(f"- {note}", width)]),
        ("group_notes", note_lines(view.notes, width)),
    ]


class Guidelines(FlowPage[GuidelinesView], Reading):
    """The way into a task."""

    def heading(self) -> tuple[Line, Line]:
        return titled(self.say, self.view.task, self.say("guidelines")), []

    def own_keys(self) -> list[Key]:
        return [
            Key("enter", "continue", self.flow.start),
            Key("escape", "home", self.flow.go_home),
            *self.window.keys(),
        ]

    def text(self, width: int) -> list[Line]:
        view, say = self.view, self.say
        task, is_amended = view.task, view.before is not None
        sections = [
            ("", self._changes(width) if is_amended else []),
            ("notice", prose(say.wording(task.notice), width, "warning")),
            ("", prose(self._what_comes(), width, "accent")),
            ("", prose(wording.about_pass_mark(say, view), width, "warning")),
            ("", prose(say.wording(task.question), width, "strong")),
            ("guidelines_now" if is_amended else "", prose(say.wording(task.guidelines), width)),
            ("criteria", criteria_lines(say, task, width)),
            *notes_sections(view, width),
            ("labels", self._labels(width)),
            ("", prose(task.credit and say("credit", credit=task.credit), width, "faint")),
        ]
        return stacked(say, sections)

    def _changes(self, width: int) -> list[Line]:
        say = self.say
        lines = prose(say("guidelines_changed"), width, "warning")
        found = wording.changes(say, self.view)
        for sort, text in found:
            style = "right" if sort == "added" else "wrong"
            lines += wrapped([Piece(text)], width, [Piece(say(f"change_{sort}"), style)])
        return lines if found else lines + prose(say("change_of_layout"), width)

    def _labels(self, width: int) -> list[Line]:
        say, labels = self.say, self.view.task.labels
        cells = [
            [Piece(f"{label.keys[0]} " if label.keys else "", "faint"), Piece(say.label(label))] for label in labels
        ]
        if not any(label.hint for label in labels):
            return flowed(cells, width, width // (5 if is_chinese(say.language) else 2))
        hints = (Piece(f"  {say.wording(label.hint)}", "faint") for label in labels)
        return [line for cell, hint in zip(cells, hints, strict=True) for line in wrapped([*cell, hint], width)]

    def _what_comes(self) -> str:
        return wording.what_comes(self.say, self.view)


class GuidelinesAside(Guidelines):
    """Opened from another screen, to which it returns."""

    def own_keys(self) -> list[Key]:
        return [Key("escape,enter", "close", self.close), Key(GUIDELINES_KEYS, "", self.close), *self.window.keys()]

    def _what_comes(self) -> str:
        return ""
