"""One row of a form: a label, and the widget for its sort of field."""

import os
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widgets import Checkbox, Input, Label, Select, SelectionList, TextArea

from annotator.core.text import json_list, json_text, printable
from annotator.i18n.texts import Texts
from annotator.tui.console.drawing import plain
from annotator.tui.console.forms import Field, path_of

Control = Input | Select[str] | SelectionList[str] | Checkbox | TextArea


class _Files(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        folder, start = os.path.split(path_of(value))
        try:
            names = sorted(each.name for each in Path(folder).iterdir() if start and each.name.startswith(start))
        except (OSError, ValueError):
            return None
        return value + printable(names[0][len(start) :]) if names else None


def _control(field: Field, say: Texts) -> Control:
    choices = [(plain(shown), typed) for shown, typed in field.choices]
    match field.sort:
        case "choice":
            is_known = any(field.start == typed for _, typed in choices)
            return Select(
                choices,
                prompt=field.hint or say("choose" if field.required else "as_usual"),
                allow_blank=not (is_known and field.required),
                value=field.start if is_known else Select.NULL,
                compact=True,
            )
        case "many":
            chosen = json_list(field.start) or []
            return SelectionList(*((shown, typed, typed in chosen) for shown, typed in choices), compact=True)
        case "switch":
            return Checkbox(say(f"field_{field.name}"), compact=True)
        case "long":
            return TextArea(printable(field.start), compact=True, highlight_cursor_line=False)
    suggester = None if field.sort == "text" else _Files(use_cache=False, case_sensitive=True)
    return Input(printable(field.start), field.hint, suggester=suggester, compact=True)


class FieldRow(Horizontal):
    def __init__(self, field: Field, say: Texts) -> None:
        super().__init__(classes=field.sort, id=f"field-{field.name}")
        self.field, self.label = field, say(f"field_{field.name}")
        self.control = _control(field, say)
        self._followed = printable(field.start)

    def compose(self) -> ComposeResult:
        yield Label("" if self.field.sort == "switch" else self.label, markup=False)
        yield self.control

    def on_descendant_focus(self) -> None:
        self.add_class("current")

    def on_descendant_blur(self) -> None:
        self.remove_class("current")

    @property
    def value(self) -> str:
        match control := self.control:
            case Select():
                return control.selection or ""
            case SelectionList():
                return json_text(control.selected)
            case Checkbox():
                return "yes" if control.value else ""
            case TextArea():
                return control.text
        return control.value

    @property
    def is_edited(self) -> bool:
        return self.value != self._followed

    def follow(self, text: str) -> None:
        """Unless something else was typed."""
        text = printable(text)
        if self.value == self._followed != text:
            self._followed = text
            if isinstance(self.control, TextArea):
                self.control.text = text
            elif isinstance(self.control, Input):
                self.control.value = text
