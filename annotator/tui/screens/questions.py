"""Asking about drafts that were not sent, and before a step that cannot be taken back."""

from annotator.labelling.views import ConfirmView, UnsentView
from annotator.labelling.wording import subject_of
from annotator.tui.screens.base import FlowPage, titled
from annotator.tui.screens.composing import compose
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.reading import Reading
from annotator.tui.toolkit.typeset import Line, Piece, clipped, prose, wrapped


class Unsent(FlowPage[UnsentView], Reading):
    """Enter, which a hurried person presses, leads back to the first draft."""

    least_footer_lines = 3

    def heading(self) -> tuple[Line, Line]:
        return titled(self.say, self.view.task, self.say("unsent_title")), []

    def text(self, width: int) -> list[Line]:
        lines = prose(self.say("unsent_about", count=len(self.view.drafts)), width, "warning")
        for draft in self.view.drafts:
            lines += [[], clipped([Piece(subject_of(self.say, draft), "faint")], width)]
            lines += wrapped([Piece(draft.text)], width, [Piece(self.say(f"unsent_{draft.sort}"), "accent")])
        return lines

    def own_keys(self) -> list[Key]:
        return [
            Key("enter", "go_to_draft", self._open_first),
            Key("ctrl+d", "discard", self.flow.give_up_drafts),
            Key("escape", "cancel", self.flow.cancel),
            *self.window.keys(),
        ]

    def _open_first(self) -> None:
        if begun := self.flow.open_first_draft():
            compose(self, self.flow, begun)


class Confirm(FlowPage[ConfirmView], Reading):
    least_footer_lines = 2

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say(self.view.step), "strong")], []

    def text(self, width: int) -> list[Line]:
        return prose(self.say(f"{self.view.step}_about"), width, "strong")

    def own_keys(self) -> list[Key]:
        return [
            Key("enter", "confirm", self.flow.confirm),
            Key("escape", "cancel", self.flow.cancel),
            *self.window.keys(),
        ]
