"""Choosing who you are."""

from collections.abc import Callable

from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.scrolling import Menu
from annotator.tui.toolkit.typeset import Line, Piece


class Who(Page):
    also_in_footer = ("language", "quit")

    def __init__(self, names: list[str], choose: Callable[[str], object]) -> None:
        super().__init__()
        self._names = names
        self._menu = Menu(len(names), lambda index: choose(names[index]))

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say("who"), "strong")], []

    def body(self, width: int, height: int) -> list[Line]:
        return self._menu.show(lambda index, _: [[Piece(self._names[index])]], width, height)

    def own_keys(self) -> list[Key]:
        return self._menu.keys()
