"""The frame of every screen: a title, a body, a line for messages, and a footer of keys."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, cast

from textual import events
from textual.app import ComposeResult
from textual.timer import Timer

from annotator.core.errors import UserError
from annotator.i18n.texts import Texts
from annotator.labelling.refusals import Refused
from annotator.store.failures import Replaced
from annotator.tui.toolkit import side_column
from annotator.tui.toolkit.canvas import Canvas
from annotator.tui.toolkit.footer import Footer
from annotator.tui.toolkit.keys import Key, narrowed
from annotator.tui.toolkit.shell import InputScreen, Shell
from annotator.tui.toolkit.typeset import Line, Piece, clipped, cut_short, padded, prose, spread

if TYPE_CHECKING:
    from annotator.tui.toolkit.editor import Editor

HELP_KEYS = "f1,question_mark,ctrl+underscore"
_SMALLEST = (30, 10)
_LOW = 16
_ONE_LINE_FOOTER_FROM = 80
_DRAFT_DELAY_SECONDS = 0.3
_NOT_TAKEN = "warning strong"


class Page(InputScreen, inherit_bindings=False):
    """Every key goes through one handler, in order, so fast typing cannot overtake itself."""

    least_footer_lines = 1  # in a narrow window
    widest = 110
    also_in_footer: tuple[str, ...] = ()  # of the keys that every screen has

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas(self._draw)
        self.message = Piece("")
        self.editor: Editor | None = None  # the text box that takes what is typed
        self._footer = Footer(self.keys)
        self._body_origin = 0, 0
        self._dragging: bool | None = False
        self._draft_timer: Timer | None = None

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def say(self) -> Texts:
        return self.shell.say

    def compose(self) -> ComposeResult:
        yield self.canvas

    # What a screen provides

    def heading(self) -> tuple[Line, Line]:
        return [], []

    def body(self, width: int, height: int) -> list[Line]:
        return []

    def side_width(self, width: int) -> int:
        """How much of a window this wide goes to a column beside the body."""
        return 0

    def side(self, width: int, height: int) -> list[Line]:
        return []

    def own_keys(self) -> list[Key]:
        return []

    def typed(self, text: str) -> bool:
        """Text that no binding took. Returns whether it had a use."""
        return False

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
            Key("ctrl+l,f10", "language", self.shell.switch_language, "language" in self.also_in_footer),
            Key("ctrl+t,f9", "theme", self.shell.switch_theme, "theme" in self.also_in_footer),
            Key("ctrl+q,ctrl+c", "quit", self.shell.leave, "quit" in self.also_in_footer),
            Key("f1,ctrl+underscore" if self.editor else HELP_KEYS, "help", self._show_help),
        ]

    def _show_help(self) -> None:
        self.shell.open(self.shell.help_page(self.keys()))

    async def receive(self, event: events.Event) -> bool:
        if isinstance(event, events.MouseEvent):
            if self.editor and (self.app.mouse_captured or self.editor.region.contains_point(event.screen_offset)):
                return False
            self._point(event)
        elif isinstance(event, events.Key):
            await self._press(event)
        elif isinstance(event, events.Paste):
            self.shell.link.pressed("paste", event.time)
            if self.editor:
                self.editor.take_paste(event.text)
                self._edited()
            else:
                self.attempt(partial(self._type, " ".join(event.text.split())))
        return True

    async def _press(self, event: events.Key) -> None:
        character = narrowed(event.character) if event.is_printable else ""
        is_plain = character.isdecimal() or (character.isascii() and character.isalpha())
        key = character.lower() if is_plain else "question_mark" if character == "?" else event.key
        self.shell.link.pressed(key, event.time)
        bindings = [] if self.editor and character else self.keys()
        if self.message.style == _NOT_TAKEN:
            self.message = Piece("")
        if binding := next((each for each in bindings if key in each.keys.split(",")), None):
            self.attempt(binding.action)
        elif self.editor:
            await self.editor.take_key(event)
            self._edited()
        else:
            self.attempt(partial(self._type, (event.character or "") if character else ""))

    def _type(self, text: str) -> None:
        if not (text and self.typed(text)):
            self.not_taken(self.unused_key())

    def unused_key(self) -> str:
        """The name of what to say when a key has no use here."""
        return "key_unused"

    def not_taken(self, why: str) -> None:
        """A failure that is showing stays: it matters more."""
        if self.message.style != "alarm":
            self.message = Piece(self.say(why), _NOT_TAKEN)

    def _edited(self) -> None:
        self.canvas.redraw()
        self.keep_draft_soon()

    def keep_draft_soon(self) -> None:
        def keep() -> None:
            self._draft_timer = None
            if self.is_active:
                self.attempt(self.keep_draft)

        self._draft_timer = self._draft_timer or self.set_timer(_DRAFT_DELAY_SECONDS, keep)

    def on_unmount(self) -> None:
        with suppress(UserError):
            self.keep_draft()

    def unsaved_text(self) -> str:
        return self.editor.text if self.editor else ""

    def _point(self, event: events.MouseEvent) -> None:
        x, y = event.screen_x, event.screen_y
        if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self.attempt(partial(self.wheeled, 2 if isinstance(event, events.MouseScrollDown) else -2))
            return
        if event.button != 1:
            return
        if isinstance(event, events.MouseDown):
            self.shell.link.pressed(f"click {x} {y}", event.time)
            self._dragging = False
            if callable(target := self.canvas.target_at(x, y)):
                self._dragging = None  # the rest of this drag belongs to the button
                self.attempt(target)
                return
        if self._dragging is not None and isinstance(offset := self.canvas.target_at(x, y, nearest=True), int):
            self.attempt(partial(self.pointed, offset, dragging=self._dragging))
            self._dragging = True

    def on_screen_resume(self) -> None:
        if self.is_active:  # a screen that is being closed is resumed too
            self.attempt(self.resumed)

    def attempt(self, action: Callable[[], object]) -> None:
        """Do something, show why if it failed, and redraw."""
        try:
            try:
                action()
            finally:
                self.shell.after_action()
        except Replaced as error:
            self.shell.leave(error)
        except Refused as refusal:
            if refusal.is_slip:
                self._front.not_taken(refusal.reason)
            else:
                self._front.message = Piece(self.say(refusal.reason), "alarm")
        except UserError as error:
            self._front.message = Piece(self.shell.explain(error), "alarm")
        self.canvas.redraw()

    @property
    def _front(self) -> "Page":
        return self.app.screen if isinstance(self.app.screen, Page) else self

    def poll(self, read: Callable[[], object]) -> None:
        """Look for what others have done. If the study is busy or away, the next look will do."""
        if self.is_active:
            with suppress(UserError), self.shell.put_off_waits():
                read()
                self.shell.after_action()
                self.canvas.redraw()

    def close(self) -> None:
        self.shell.close_page()

    def place_editor(self, row: int, width: int, height: int) -> None:
        """Over the lines that the body left empty for it."""
        if self.editor:
            self.editor.place(self._body_origin[0], self._body_origin[1] + row, width, height)

    # Drawing

    def _draw(self, width: int, height: int) -> list[Line]:
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            if self.is_active:
                self.shell.seen.hide()
            self._body_origin = 0, 0
            self.place_editor(height, 1, 1)
            return prose(self.say("too_small"), max(width, 2))
        side, is_low = self.side_width(width), height < _LOW
        inner = min(width - 2, self.widest + side)
        main = inner - side
        indent = Piece(" " * ((width - inner) // 2))
        left, right = self.heading()
        if self.shell.whose:
            left = [*clipped([Piece(self.shell.whose, "key")], max(inner // 4, 10)), Piece(" · "), *left]
        top = [_band([indent, *spread(left, right, inner)], width, "title")]
        if not is_low:
            top.append([])
        most_footer_lines = 1 if width >= _ONE_LINE_FOOTER_FROM else max(1 if is_low else 2, self.least_footer_lines)
        footer = self._footer.lines(inner, most_footer_lines, self.say)
        most_message_lines = height // 3 if self.message.style == "alarm" else min(height // 6, 2)
        message = cut_short(prose(self.message.text, inner, self.message.style), most_message_lines, inner)
        room = height - len(top) - len(message) - len(footer)
        self._body_origin = len(indent.text), len(top)
        body = self.body(main, room)[:room]
        body += [[]] * (room - len(body))
        if side:
            body = side_column.joined(body, main, self.side(side - len(side_column.DIVIDER), room))
        if self.is_active:
            self.shell.link.drawn()
        return [
            *top,
            *([indent, *line] for line in [*body, *message]),
            *(_band([indent, *line], width, "keys") for line in footer),
        ]


def _band(line: Line, width: int, style: str) -> Line:
    return [Piece(piece.text, f"{style} {piece.style}", piece.target) for piece in padded(line, width)]
