"""Consent, and the questions on background that follow it."""

from functools import partial

from annotator.labelling.views import ConsentView
from annotator.tui.asking import ask
from annotator.tui.screens.base import FlowPage
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.prompt import Prompt
from annotator.tui.toolkit.reading import Reading
from annotator.tui.toolkit.typeset import Line, Piece, prose


class Consent(FlowPage[ConsentView], Reading):
    also_in_footer = ("language", "quit")

    def heading(self) -> tuple[Line, Line]:
        return [Piece(self.say("consent_title"), "strong")], []

    def on_mount(self) -> None:
        self._background: dict[str, str] = {}

    def text(self, width: int) -> list[Line]:
        return prose(self.say.wording(self.view.text) or self.say("consent"), width)

    def own_keys(self) -> list[Key]:
        return [
            Key("enter", "agree", self._agree),
            *self.window.keys(),
        ]

    def _agree(self) -> None:
        self.flow.agree()
        self._ask(self.view.questions)

    def _ask(self, questions: list[str]) -> None:
        if not questions:
            self.flow.give_background(self._background)
            return
        prompt = Prompt(
            title=self.say("consent_title"),
            about=self.say("may_skip"),
            save=partial(self._background.__setitem__, questions[0]),
            text=self._background.get(questions[0], ""),
            subject=self.say(f"ask_{questions[0]}"),
            then=partial(self._ask, questions[1:]),
        )
        ask(self, prompt)
