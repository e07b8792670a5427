"""The frame of every screen: a title, a body, a line for messages, and a footer of keys."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import cast

from textual import events
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen

from annotator.errors import UserError
from annotator.tui.canvas import Canvas
from annotator.tui.keys import Key, by_label, caption, narrowed
from annotator.tui.shell import Shell
from annotator.tui.strings import STRINGS, Voice
from annotator.tui.typeset import Line, Piece, flowed, padded, prose, restyled, spread
from annotator.worklist import Refused

_WIDEST = 110
_SMALLEST = (30, 10)


class Page(Screen[None], inherit_bindings=False):
    """Every key goes through one handler, in order, so fast typing cannot overtake itself."""

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas(self._draw)
        self.message = Piece("")
        self.margin = 1

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def say(self) -> Voice:
        return self.shell.say

    def compose(self) -> ComposeResult:
        yield self.canvas

    # What a screen provides

    def heading(self) -> tuple[Line, Line]:
        return [], []

    def body(self, width: int, height: int) -> list[Line]:
        return []

    def own_keys(self) -> list[Key]:
        return []

    def typed(self, text: str) -> None:
        """Text that no binding took."""

    def pointed(self, offset: int, *, dragging: bool) -> None:
        """The mouse is on this offset of a passage."""

    def wheeled(self, lines: int) -> None:
        """The mouse wheel turned."""

    def resumed(self) -> None:
        """The screen has come to the front."""

    # Keys and the mouse

    def keys(self) -> list[Key]:
        return [
            *self.own_keys(),
            Key("f1" if self.focused else "f1,question_mark", "help", self._show_help),
            Key("ctrl+t,f9", "theme", self.shell.switch_theme, in_footer=False),
            Key("ctrl+l,f10", "language", self.shell.switch_language, in_footer=False),
            Key("ctrl+q", "quit", self.app.exit, in_footer=False),
        ]

    def _show_help(self) -> None:
        from annotator.tui.screens.reading import Help

        self.app.push_screen(Help(self.keys()))

    def press(self, event: events.Key) -> bool:
        """Whether the key was ours."""
        character = narrowed(event.character) if event.is_printable else ""
        key = character if character.isdecimal() else "question_mark" if character == "?" else event.key
        self.shell.guard.note(key, event.time)
        binding = next((each for each in self.keys() if key in each.keys.split(",")), None)
        if binding:
            self.attempt(binding.action)
        elif character:
            self.attempt(partial(self.typed, event.character or ""))
        return bool(binding or character)

    def on_key(self, event: events.Key) -> None:
        if self.is_active and not self.focused and self.press(event):  # an editor offers its keys itself
            event.stop()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if self.is_active and not self.focused:
            self.shell.guard.note("paste", event.time)
            self.attempt(partial(self.typed, " ".join(event.text.split())))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        target = self.canvas.target_at(event.screen_x, event.screen_y)
        if not self.is_active or event.button != 1 or target is None:
            return
        self.shell.guard.note("click", event.time)
        if isinstance(target, int):
            self.attempt(partial(self.pointed, target, dragging=False))
        elif callable(target):
            self.attempt(target)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        offset = self.canvas.target_at(event.screen_x, event.screen_y, nearest=True) if event.button == 1 else None
        if isinstance(offset, int):
            self.attempt(partial(self.pointed, offset, dragging=True))

    def on_mouse_scroll_down(self) -> None:
        self.attempt(partial(self.wheeled, 2))

    def on_mouse_scroll_up(self) -> None:
        self.attempt(partial(self.wheeled, -2))

    def on_screen_resume(self) -> None:
        if self.is_active:  # a screen that is being closed is resumed too, after its successor may have been drawn
            self.shell.guard.painted_at = None
            self.attempt(self.resumed)

    def attempt(self, action: Callable[[], object]) -> None:
        """Do something, show why if it failed, and redraw."""
        try:
            action()
        except Refused as refusal:
            self.message = Piece(self.say(refusal.reason), "alarm")
        except UserError as error:
            self.message = Piece(self.shell.explain(error), "alarm")
        self.canvas.redraw()

    def poll(self, read: Callable[[], object]) -> None:
        """Look for what others have done. If the study is busy or away, the next look will do."""
        if self.is_active:
            with suppress(UserError):
                read()
                self.canvas.redraw()

    def deliberately(self, action: Callable[[], object]) -> Callable[[], None]:
        """An action that a held key or a burst of keys cannot set off."""

        def guarded() -> None:
            if self.shell.guard.allows:
                action()

        return guarded

    def close(self) -> None:
        self.app.pop_screen()

    def label(self, name: str) -> str:
        return self.say(name) if name in STRINGS else name

    # Drawing

    def _draw(self, width: int, height: int) -> list[Line]:
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            self.shell.guard.painted_at = None
            return prose(self.say("too_small"), max(width, 2))
        inner = min(width - 2, _WIDEST)
        self.margin = (width - inner) // 2
        indent = Piece(" " * self.margin)
        left, right = self.heading()
        footer = self._footer(inner)
        message = prose(self.message.text, inner, self.message.style)[:2]
        room = height - 2 - len(message) - len(footer)
        body = self.body(inner, room)[:room]
        if self.shell.guard.painted_at is None and self.is_active:
            self.shell.guard.painted_at = Message().time  # the clock that stamps key events
        return [
            _band([indent, *spread(left, right, inner)], width, "title"),
            [],
            *([indent, *line] for line in [*body, *[[]] * (room - len(body)), *message]),
            *(_band([indent, *line], width, "keys") for line in footer),
        ]

    def _footer(self, width: int) -> list[Line]:
        cells = [
            restyled(
                [Piece(caption(group), "key"), Piece(f" {self.label(name)}")],
                target=group[0].action if len(group) == 1 else None,
            )
            for name, group in by_label(self.keys()).items()
            if group[0].in_footer
        ]
        while len(lines := flowed(cells, width)) > 2:
            del cells[-2]  # the last is Help, which lists the rest
        return lines


def _band(line: Line, width: int, style: str) -> Line:
    return [piece._replace(style=f"{style} {piece.style}") for piece in padded(line, width)]
