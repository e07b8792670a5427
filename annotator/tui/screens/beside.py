"""The guidelines and the group's notes, beside the item in a wide window."""

from annotator.i18n.texts import Texts
from annotator.labelling.views import GuidelinesView
from annotator.labelling.wording import stands_beside
from annotator.tui.screens.guidelines import criteria_lines, notes_sections, stacked
from annotator.tui.toolkit.keys import Key, by_label, caption
from annotator.tui.toolkit.side_column import inert
from annotator.tui.toolkit.typeset import Line, Piece, clipped, prose

_LEAST_WINDOW, _MOST_WIDTH = 130, 60


class Beside:
    """It is laid out once for each width and language. `opening` is the key that shows all of it."""

    def __init__(self, view: GuidelinesView, opening: Key) -> None:
        self._view, self._opening = view, opening
        self._laid_out: tuple[object, list[Line], list[Line]] = None, [], []

    def width_in(self, window: int, least_body: int) -> int:
        width = min(window // 3, _MOST_WIDTH)
        return width if stands_beside(self._view) and window >= max(_LEAST_WINDOW, least_body + width + 2) else 0

    def lines(self, width: int, height: int, say: Texts) -> list[Line]:
        """However long the guidelines, the notes get up to half of the room."""
        if self._laid_out[0] != (state := (width, say.language)):
            task = self._view.task
            own = [
                ("guidelines", prose(say.wording(task.guidelines), width)),
                ("criteria", criteria_lines(say, task, width)),
            ]
            rules, notes = (
                [inert(line, width) for line in stacked(say, sections)]
                for sections in (own, notes_sections(self._view, width)[::-1])
            )
            self._laid_out = state, rules, notes
        _, rules, notes = self._laid_out
        gap: list[Line] = [[]] if rules and notes else []
        rules = self._within(rules, height - min(len(gap + notes), height // 2), width, say) + gap
        return rules + self._within(notes, height - len(rules), width, say)

    def _within(self, lines: list[Line], height: int, width: int, say: Texts) -> list[Line]:
        if len(lines) <= height:
            return lines
        more = say("more_beside", key=caption(by_label([self._opening])[self._opening.label]))
        return [*lines[: max(height - 1, 0)], clipped([Piece(more, "warning", self._opening.action)], width)]
