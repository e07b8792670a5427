"""Screens that are only read: help, a question to confirm, and the pause."""

from collections.abc import Callable

from annotator.tui.keys import Key, by_label, caption, spelled
from annotator.tui.page import Page
from annotator.tui.scrolling import Window
from annotator.tui.typeset import Line, Piece, padded, prose, wrapped


class Reading(Page):
    """A page of text that scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.window = Window()

    def text(self, width: int) -> list[Line]:
        return []

    def body(self, width: int, height: int) -> list[Line]:
        return self.window.show(self.text(width), width, height, self.say)

    def wheeled(self, lines: int) -> None:
        self.window.scroll(lines)

    def own_keys(self) -> list[Key]:
        return [Key("escape,enter", "close", self.close), *self.window.keys()]


class Help(Reading):
    def __init__(self, bindings: list[Key]) -> None:
        super().__init__()
        self._described = by_label(bindings)

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say("help"), "strong")], []

    def text(self, width: int) -> list[Line]:
        lines = []
        for name, group in self._described.items():
            keys = caption(group) if len(group) > 1 else "  ".join(map(spelled, group[0].keys.split(",")))
            lines += wrapped([Piece(self.label(name))], width, padded([Piece(keys, "key")], min(22, width // 2)))
        return [*lines, [], *prose(self.say("autosave"), width, "faint")]

    def own_keys(self) -> list[Key]:
        return [*super().own_keys(), Key("f1,question_mark,ctrl+underscore", "", self.close)]


class Confirm(Reading):
    least_footer_lines = 2

    def __init__(self, title: str, question: str, action: Callable[[], object]) -> None:
        super().__init__()
        self._title, self._question, self._action = title, question, action

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say(self._title), "strong")], []

    def text(self, width: int) -> list[Line]:
        return prose(self.say(self._question), width, "strong")

    def own_keys(self) -> list[Key]:
        return [
            Key("enter", "confirm", self.deliberately(self._action)),
            Key("escape", "cancel", self.close),
            *self.window.keys(),
        ]


class Pause(Reading):
    """Hides the item, so that no thinking goes uncounted."""

    def on_mount(self) -> None:
        self.shell.clock.pause(True)

    def close(self) -> None:
        self.shell.clock.pause(False)
        super().close()

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say("pause"), "strong")], []

    def text(self, width: int) -> list[Line]:
        return prose(self.say("paused"), width, "strong")

    def own_keys(self) -> list[Key]:
        return [Key("enter,escape,space,ctrl+p,ctrl+s", "continue", self.close)]
