"""A key binding. Dispatch, the footer and the help screen all come from the same list of these."""

import os
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

_NAMES = {
    "left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn",
    "question_mark": "?", "underscore": "/", "right_square_bracket": "]", "minus": "-", "equals_sign": "=",
}  # fmt: skip
# VS Code keeps these from its terminal, so there the footer names another key for the same thing.
_KEPT_BY_VS_CODE = {"ctrl+e", "ctrl+f", "ctrl+g", "ctrl+k", "ctrl+p", "ctrl+q", "f1", "f3", "f5", "f6", "f10"}


class Key(NamedTuple):
    """Bindings with the same label, such as left and right, are shown as one. An empty label hides a binding."""

    keys: str
    label: str
    action: Callable[[], object]
    in_footer: bool = True


def spelled(key: str) -> str:
    return "+".join(_NAMES.get(part, part.capitalize()) for part in key.split("+"))


def narrowed(character: str | None) -> str:
    """An input method sends １ for 1."""
    return unicodedata.normalize("NFKC", character) if character and "！" <= character <= "～" else character or ""


def caption(bindings: list[Key]) -> str:
    """The first key of each binding, with what they have in common said once: Shift+←→, or 1-7."""
    names = [spelled(binding.keys.split(",")[0]) for binding in bindings]
    if len(names) > 1 and all(len(name) == 1 and name.isalnum() for name in names):
        return f"{names[0]}-{names[-1]}"
    if len(names) > 1 and all(name[-1] in "←→↑↓" for name in names):
        return names[0] + "".join(name[-1] for name in names[1:])
    return " ".join(names)


def by_label(bindings: list[Key]) -> dict[str, list[Key]]:
    """What can be reached: a key that an earlier binding has taken is left out of later ones."""
    groups: dict[str, list[Key]] = {}
    taken: set[str] = set()
    for binding in bindings:
        free = [key for key in binding.keys.split(",") if key not in taken]
        taken.update(free)
        if os.environ.get("TERM_PROGRAM") == "vscode":
            free.sort(key=_KEPT_BY_VS_CODE.__contains__)
        if binding.label and free:
            groups.setdefault(binding.label, []).append(binding._replace(keys=",".join(free)))
    return groups
