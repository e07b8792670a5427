"""Pages that are only read, such as the list of keys."""

from annotator.tui.toolkit.keys import Key, by_label, caption, spelled
from annotator.tui.toolkit.page import HELP_KEYS, Page
from annotator.tui.toolkit.scrolling import Window
from annotator.tui.toolkit.typeset import Line, Piece, padded, prose, wrapped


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
            lines += wrapped([Piece(self.say(name))], width, padded([Piece(keys, "key")], min(22, width // 2)))
        return [*lines, [], *prose(self.say("autosave"), width, "faint")]

    def own_keys(self) -> list[Key]:
        return [*super().own_keys(), Key(HELP_KEYS, "", self.close)]
