"""Answering items, in training and in validation."""

from functools import partial

from msgspec import structs
from textual import events
from textual.app import ComposeResult

from annotator.records import Phase, Response
from annotator.spec import Aid, worded
from annotator.tui.inputs import input_for
from annotator.tui.itemview import ItemView, answer_text
from annotator.tui.keys import Key
from annotator.tui.screens.guidelines import guidelines_key
from annotator.tui.screens.reading import Pause
from annotator.tui.screens.taskpage import TaskPage
from annotator.tui.typeset import Line, Piece, bar, prose, wrapped
from annotator.worklist import Assignment, Card, Feedback

_LEAST_ITEM_HEIGHT = 4
# A held key repeats once after a delay of up to this long, and only then quickly.
_REPEAT_DELAY_SECONDS = 0.7


class Labelling(TaskPage):
    AUTO_FOCUS = ""
    card: Card
    view: ItemView

    def __init__(self, work: Assignment, phase: Phase, position: int) -> None:
        super().__init__(work)
        self._phase = phase
        self._input = input_for(work.kind, self, self._submit)
        self._done, self._total = work.count(phase)
        self._points = work.training_points() if phase == "training" else 0.0
        self._feedback: Feedback | None = None
        self._aids: list[Aid] = []
        self._aids_used: set[Aid] = set()
        self._item_height = _LEAST_ITEM_HEIGHT
        self._last_answer: tuple[Response | None, float] = (None, 0.0)
        self._suspect: int | None = None
        self._first = work.card(phase, position)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield from self._input.widgets()

    def on_mount(self) -> None:
        self._present(self._first)

    def _present(self, card: Card) -> None:
        if card.position >= self._total:  # a drop-out's share has been added
            self._done, self._total = self.work.count(self._phase)
        same_passage = hasattr(self, "card") and self.card.passage == card.passage
        view = ItemView(self.work.spec, card.item, card.filled)
        view.window.top = self.view.window.top if same_passage and self.work.spec.together else 0
        view.aids = tuple(self._aids)
        self.card, self.view, self._feedback = card, view, None
        self._aids_used = set(self._aids)
        self._input.show(view, card.response)
        self.desk.start_item()

    def go_to(self, position: int) -> None:
        if 0 <= position < self._total:
            card = self.work.card(self._phase, position)
            self.desk.quietly(partial(self.work.go_to, position))
            self.message = Piece("")
            self._present(card)

    # Answering

    def _submit(self, response: Response) -> None:
        guard = self.shell.guard
        if self._feedback or not guard.allows:
            return
        card, plain = self.card, response
        response = structs.replace(response, seconds=self.shell.clock.active, aids=tuple(sorted(self._aids_used)))
        self.work.answer(self._phase, card.position, response)
        self.shell.clock.reset()
        self._done += card.response is None
        self.message = Piece("")
        if self._phase == "training":
            self._feedback = self.work.feedback(card.position)
            self._points += self._feedback.score
            self._input.reveal(structs.replace(response, value=self._feedback.answer), self._feedback.gold)
            return
        earlier, at = self._last_answer
        self._suspect = card.position if earlier == plain and guard.pressed_at - at < _REPEAT_DELAY_SECONDS else None
        self._last_answer = plain, guard.pressed_at
        self._go_on()
        self.message = Piece(
            self.say("saved", number=card.position + 1, answer=self._shown(card, plain.value))[:60], "faint"
        )

    def _go_on(self) -> None:
        position = self.work.position(self._phase)
        if position is None:
            self.desk.carry_on(self.work)
        else:
            self._present(self.work.card(self._phase, position))

    def press(self, event: events.Key) -> bool:
        """The first repeat of a held key looks like a press. The quick ones after it give it away."""
        previous = self.shell.guard.pressed_at
        taken = super().press(event)
        guard, suspect = self.shell.guard, self._suspect
        if not guard.repeats and guard.pressed_at != self._last_answer[1]:
            self._suspect = None
        elif suspect is not None and guard.repeats >= 3 and guard.pressed_at - previous > 0.01 and self.is_active:
            self._suspect = None
            self.attempt(partial(self.go_to, suspect))
            self.message = Piece(self.say("key_held"), "warning")
        return taken

    def typed(self, text: str) -> None:
        if self.shell.guard.painted and not self._feedback:
            self._input.typed(text)

    def pointed(self, offset: int, *, dragging: bool) -> None:
        if not self._feedback:
            self._input.pointed(offset, dragging=dragging)

    def wheeled(self, lines: int) -> None:
        self.view.window.scroll(lines)

    def _switch_aids(self) -> None:
        """Off, then each allowed aid added in turn."""
        allowed = self.work.spec.aids
        self._aids = allowed[: (len(self._aids) + 1) % (len(allowed) + 1)]
        self._aids_used.update(self._aids)
        self.view.aids = tuple(self._aids)

    def _flag(self) -> None:
        from annotator.tui.itemview import excerpt
        from annotator.tui.screens.writing import Prompt, Writing

        def save(comment: str) -> None:
            if not (comment.strip() or self.card.flag):
                comment = self.say("no_comment")
            self.work.flag(self.card.item.id, comment)
            self.card = structs.replace(self.card, flag=comment.strip())

        say, item = self.say, self.card.item
        prompt = Prompt(say("flag_title"), say("flag_about"), save, self.card.flag, excerpt(item), f"flag:{item.id}")
        self.app.push_screen(Writing(prompt))

    def _continue(self) -> None:
        if not self.shell.guard.repeats:
            self._go_on()

    def own_keys(self) -> list[Key]:
        desk, position, validating = self.desk, self.card.position, self._phase == "validation"
        answering = [*self._input.keys(), Key("ctrl+k,f4", "abstain", partial(self._submit, Response(None)))]
        arrows = not self.focused
        moving = [
            Key(f"{'left,' * arrows}ctrl+b,f7", "back", partial(self.go_to, position - 1)),
            Key(
                f"{'right,' * arrows}ctrl+n,f8", "forward", partial(self.go_to, position + 1), bool(self.card.response)
            ),
            Key("ctrl+o,f6", "overview", partial(desk.show_overview, self.work, position)),
        ]
        return [
            *([Key("enter,space", "continue", self._continue)] if self._feedback else answering),
            guidelines_key(self),
            *[Key("ctrl+r,f5", "aids", self._switch_aids)] * bool(self.work.spec.aids),
            *moving * validating,
            Key("ctrl+f,f3", "flag", self._flag),
            *[Key("ctrl+d", "notes", partial(desk.show_notes, self.work))] * validating,
            Key("escape", "home", desk.go_home),
            Key("ctrl+p", "pause", lambda: self.app.push_screen(Pause())),
            *self.view.window.keys(arrows=arrows),
        ]

    # Drawing

    def heading(self) -> tuple[Line, Line]:
        status = [Piece(f"{self.say('flagged')}  ", "warning")] * bool(self.card.flag)
        if self._phase == "training" and self._done:
            status.append(Piece(f"{self._running_score()}  "))
        place = Piece(f" {self.card.position + 1}/{self._total}", "strong")
        return self.titled(self._phase), [*status, *bar(self._done, self._total, 10), place]

    def _running_score(self) -> str:
        if self.work.kind.all_or_nothing:
            return self.say("running_score", points=round(self._points), done=self._done)
        return self.say("running_mean", score=round(100 * self._points / self._done))

    def body(self, width: int, height: int) -> list[Line]:
        prompt = self._prompt(width)[: height // 2]
        most, self._input.spare_lines = height - len(prompt) - _LEAST_ITEM_HEIGHT, 0
        answering = self._input.lines(width, most)
        room = max(height - len(prompt) - len(answering) - 1, 2)
        item = self.view.lines(width, room, self.say)
        # The options stay where they are from item to item, yet close to the text in a tall window.
        self._item_height = max(self._item_height, len(item))
        item += [[]] * (min(self._item_height, room) - len(item))
        if room > len(item):
            self._input.spare_lines = room - len(item)
            answering = self._input.lines(width, most)
        above = [*item, [Piece("─" * width, "faint")], *prompt]
        self._input.placed(len(above), width)
        return above + answering

    def _shown(self, card: Card, answer: str | None) -> str:
        return answer_text(self.work.kind.choices(card.item.options), answer, self.say)

    def _prompt(self, width: int) -> list[Line]:
        say, feedback, earlier = self.say, self._feedback, self.card.response
        if feedback is None:
            question = worded(self.work.spec.question, say.language) or say("choose_label") * bool(
                self.work.spec.labels
            )
            lines = prose(question, width, "strong")[:4] if question else []
            if earlier:
                lead = [Piece(say("you_said"), "faint")]
                lines += wrapped([Piece(self._shown(self.card, earlier.value), "warning")], width, lead)[:1]
            return lines
        if feedback.answer is None:
            verdict = Piece(say("skipped"), "warning")
        elif not self.work.kind.all_or_nothing:
            verdict = Piece(say("partly", score=round(100 * feedback.score)), "warning")
        else:
            verdict = Piece(say("right"), "right") if feedback.score else Piece(say("wrong"), "wrong")
        gold = Piece(" / ".join(self._shown(self.card, each) for each in feedback.gold), "right")
        lines = wrapped([gold], width, [verdict, Piece(f"   {self.gold_lead}")])
        if feedback.score < 1 and feedback.answer is not None:
            lines += wrapped([Piece(self._shown(self.card, feedback.answer))], width, [Piece(say("you_said"), "faint")])
        return lines
