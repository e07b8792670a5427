"""The keys at the foot of a screen: as many as fit, and the most needed first."""

from collections.abc import Callable
from functools import partial

from annotator.i18n.texts import Texts
from annotator.tui.toolkit.keys import Key, by_label, caption
from annotator.tui.toolkit.typeset import Line, Piece, flowed, restyled, width_of

# Where the footer is short of room, a screen's other keys come first, and then these in this order.
_OPTIONAL = (
    "abstain", "aids", "show_differences", "hide_differences", "guidelines", "back", "flag", "remove", "select",
    "overview", "home", "forward", "browse", "focus", "extend", "notes", "page", "by_character", "by_word", "pause",
    "theme",
)  # fmt: skip


def _need(label: str) -> tuple[bool, int]:
    """Help is first, as it lists the rest."""
    return label != "help", _OPTIONAL.index(label) if label in _OPTIONAL else -1


class Footer:
    """It is laid out again only when it would look different, so a click looks its action up afresh."""

    def __init__(self, keys: Callable[[], list[Key]]) -> None:
        self._keys = keys
        self._laid_out: tuple[object, list[Line]] = (None, [])

    def lines(self, width: int, most_lines: int, say: Texts) -> list[Line]:
        keys = self._keys()
        state = width, most_lines, say.language, [(each.keys, each.label, each.in_footer) for each in keys]
        if self._laid_out[0] != state:
            shown = {label: group for label, group in by_label(keys).items() if group[0].in_footer}
            cells = {label: self._cell(label, group, say) for label, group in shown.items()}
            self._laid_out = state, _fitted(cells, width, most_lines)
        return self._laid_out[1]

    def _cell(self, label: str, group: list[Key], say: Texts) -> Line:
        target = partial(self._press, label) if len(group) == 1 else None
        return restyled([Piece(caption(group), "key"), Piece(f" {say(label)}")], target=target)

    def _press(self, label: str) -> None:
        if group := by_label(self._keys()).get(label):
            group[0].action()


def _fitted(cells: dict[str, Line], width: int, most_lines: int) -> list[Line]:
    kept: list[str] = []
    used = 0
    for label in sorted(cells, key=_need):
        if used + width_of(cells[label]) <= width * most_lines or not kept:
            kept.append(label)
            used += width_of(cells[label]) + 2
    while len(lines := flowed([cell for label, cell in cells.items() if label in kept], width)) > most_lines:
        kept.pop()
    return lines
