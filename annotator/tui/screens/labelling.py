"""Answering items, in training and in validation."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from textual.app import ComposeResult

from annotator.labelling.worklist import Assignment, Card, Feedback, Refused, same_answer
from annotator.records import Phase, Response
from annotator.spec import Aid, worded
from annotator.tui.inputs import input_for
from annotator.tui.itemview import ItemView, answer_text
from annotator.tui.keys import Key
from annotator.tui.screens.guidelines import guidelines_key
from annotator.tui.screens.reading import Pause
from annotator.tui.screens.taskpage import TaskPage
from annotator.tui.screens.unsent import write_flag
from annotator.tui.scrolling import Window
from annotator.tui.typeset import Line, Piece, bar, clipped, cut_short, prose, width_of, wrapped

_LEAST_ITEM_HEIGHT = 4
# Under this many lines of body, the item gets two lines for sure and there is no rule under it.
_CRAMPED = 12
_WIDE_TITLE = 60
_MOST_PROMPT_LINES = 5


class Labelling(TaskPage):
    AUTO_FOCUS = ""
    card: Card
    view: ItemView
    _was_flagging = False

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
        self._feedback_window = Window()
        self._draft: Response | None = None
        self._first = work.card(phase, position)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield from self._input.widgets()

    def on_mount(self) -> None:
        self._present(self._first)
        if not self._done:
            self.message = Piece(self.say(f"about_{self._phase}", count=self._total), "accent")

    def resumed(self) -> None:
        """A flag may have been raised meanwhile."""
        if hasattr(self, "card") and self._was_flagging:
            self._was_flagging = False
            now = self.work.card(self._phase, self.card.position)
            self.card = structs.replace(self.card, flag=now.flag, flag_unsent=now.flag_unsent)

    def keep_draft(self) -> None:
        if self._feedback or not hasattr(self, "card") or self.card.final:
            return
        current = self._input.current()
        draft = current if current and not same_answer(current, self.card.response) else None
        if draft or self._draft:
            self.work.drafts.keep("answer", self.card.item.id, draft)
            self._draft = draft

    def _leaving(self, action: Callable[[], object]) -> Callable[[], None]:
        """If the draft cannot be kept, the item stays on screen."""

        def leave() -> None:
            self.keep_draft()
            action()

        return leave

    def _present(self, card: Card) -> None:
        if card.position >= self._total:  # a drop-out's share has been added
            self._done, self._total = self.work.count(self._phase)
        same_passage = hasattr(self, "card") and self.card.passage == card.passage
        view = ItemView(self.work.spec, card.item, card.filled)
        view.window.top = self.view.window.top if same_passage and self.work.spec.together else 0
        view.aids = tuple(self._aids)
        self.card, self.view, self._feedback = card, view, None
        self._aids_used = set(self._aids)
        self._draft, self._feedback_window.top = card.draft, 0
        self._input.show(view, card.response, card.draft)
        self.desk.start_item()

    def go_to(self, position: int) -> None:
        if not 0 <= position < self._total:
            self.not_taken("no_item_there")
            return
        self.keep_draft()
        left_unsent = Piece(self.say("left_unsent", number=self.card.position + 1), "warning")
        card = self.work.card(self._phase, position)
        self.desk.quietly(partial(self.work.go_to, position))
        self.message = left_unsent if self._draft else Piece("")
        self._present(card)

    # Answering

    def _submit(self, response: Response) -> None:
        if self._feedback:
            self.not_taken(self.unused_key())
            return
        if not self.is_meant():
            return
        card = self.card
        response = structs.replace(response, seconds=self.shell.clock.active, aids=tuple(sorted(self._aids_used)))
        try:
            self.work.answer(self._phase, card.position, response, card)
        except Refused as refusal:
            if refusal.reason == "answered_elsewhere":
                self.keep_draft()
                self._present(self.work.card(self._phase, card.position))
            raise
        self.shell.clock.reset()
        self.shell.link.hide()
        self.card, self._draft = structs.replace(card, response=response), None
        self._done += card.response is None
        self.message = Piece("")
        if self._phase == "training":
            self._feedback = self.work.feedback(card.position)
            self._points += self._feedback.score
            self._input.reveal(structs.replace(response, value=self._feedback.answer), self._feedback.gold)
            return
        self._go_on()
        self.message = Piece(
            self.say("saved", number=card.position + 1, answer=self._shown(card, response.value))[:60], "faint"
        )

    def _abstain(self) -> None:
        """In other text boxes Ctrl+K deletes to the end of the line."""
        if self.editor and self.editor.text.strip():
            self.not_taken("clear_to_abstain")
        else:
            self._submit(Response(None))

    def _go_on(self) -> None:
        position = self.work.position(self._phase)
        if position is None:
            self.desk.carry_on(self.work)
        else:
            self._present(self.work.card(self._phase, position))

    def typed(self, text: str) -> bool:
        """Always taken, seen or not: a search that lost its first letters would find another label."""
        self.keep_draft_soon()
        return not self._feedback and self._input.typed(text)

    def unused_key(self) -> str:
        return "enter_to_go_on" if self._feedback else super().unused_key()

    def pointed(self, offset: int, *, dragging: bool) -> None:
        if not self._feedback:
            self._input.pointed(offset, dragging=dragging)
            self.keep_draft_soon()

    def wheeled(self, lines: int) -> None:
        self.view.window.scroll(lines)

    def _switch_aids(self) -> None:
        """Off, then each allowed aid added in turn."""
        allowed = self.work.spec.aids
        self._aids = allowed[: (len(self._aids) + 1) % (len(allowed) + 1)]
        self._aids_used.update(self._aids)
        self.view.aids = tuple(self._aids)

    def _flag(self) -> None:
        self._was_flagging = True
        write_flag(self, self.card.item.id)

    def _continue(self) -> None:
        if self.is_meant(must_read=False):
            self.message = Piece("")
            self._go_on()

    def own_keys(self) -> list[Key]:
        desk, position, leaving = self.desk, self.card.position, self._leaving
        if self._feedback:
            keys = [Key("enter,space", "continue", self._continue)]
            if self._feedback_window.overflows:
                keys += self._feedback_window.keys()
        else:
            keys = [*self._input.keys(), Key("ctrl+k,f4", "abstain", self._abstain)]
        guidelines = guidelines_key(self)
        keys.append(guidelines._replace(action=leaving(guidelines.action)))
        if self.work.spec.aids:
            keys.append(Key("ctrl+r,f5", "aids", self._switch_aids))
        if self._phase == "validation":
            back, forward = ("ctrl+b,f7", "ctrl+n,f8") if self.editor else ("left,ctrl+b,f7", "right,ctrl+n,f8")
            keys += [
                Key(back, "back", partial(self.go_to, position - 1)),
                Key(forward, "forward", partial(self.go_to, position + 1), in_footer=bool(self.card.response)),
                Key("ctrl+o,f6", "overview", leaving(partial(desk.show_overview, self.work, position))),
            ]
        keys.append(Key("ctrl+f,f3,ctrl+right_square_bracket", "flag", leaving(self._flag)))
        if self._phase == "validation":
            keys.append(Key("ctrl+d", "notes", leaving(partial(desk.show_notes, self.work))))
        return [
            *keys,
            Key("escape", "home", leaving(desk.go_home)),
            Key("ctrl+p,ctrl+s", "pause", leaving(lambda: self.shell.open(Pause()))),
            *self.view.window.keys(arrows=not self.editor),
        ]

    # Drawing

    def heading(self) -> tuple[Line, Line]:
        status = []
        if self.card.flag_unsent:
            status.append(Piece(f"⚑ {self.say('unsent_mark')}  ", "warning"))
        elif self.card.flag:
            status.append(Piece(f"{self.say('flagged')}  ", "warning"))
        if self.size.width >= _WIDE_TITLE:
            if self._phase == "training" and self._done:
                status.append(Piece(f"{self._running_score()}  "))
            status += bar(self._done, self._total, 10)
        return self.titled(self._phase), [*status, Piece(f" {self.card.position + 1}/{self._total}", "strong")]

    def _running_score(self) -> str:
        if self.work.kind.all_or_nothing:
            return self.say("running_score", points=round(self._points), done=self._done)
        return self.say("running_mean", score=round(100 * self._points / self._done))

    def body(self, width: int, height: int) -> list[Line]:
        cramped = height < _CRAMPED
        rule = [] if cramped else [[Piece("─" * width, "faint")]]
        least_item = 2 if cramped else _LEAST_ITEM_HEIGHT
        if self._feedback:
            prompt = self._feedback_window.show(self._verdict(self._feedback, width), width, height // 2, self.say)
        else:
            prompt = self._prompt(width, max(min(height - least_item - 5, _MOST_PROMPT_LINES), 1))
        most, self._input.spare_lines = height - len(rule) - len(prompt) - least_item, 0
        answering = self._input.lines(width, most)
        room = max(height - len(rule) - len(prompt) - len(answering), 1)
        item = self.view.lines(width, room, self.say)[:room]
        # The options stay where they are from item to item, yet close to the text in a tall window.
        self._item_height = max(self._item_height, len(item))
        item += [[]] * (min(self._item_height, room) - len(item))
        if room > len(item):
            self._input.spare_lines = room - len(item)
            answering = self._input.lines(width, most)
        above = [*item, *rule, *prompt]
        self._input.placed(len(above), width)
        return above + answering

    def _shown(self, card: Card, answer: str | None) -> str:
        return answer_text(self.work.kind.choices(card.item.options), answer, self.say)

    def _prompt(self, width: int, height: int) -> list[Line]:
        """The question, cut short if need be, as the guidelines have it too. Under it, what they answered before."""
        say, spec, earlier = self.say, self.work.spec, self.card.response
        question = worded(spec.question, say.language) or (say("choose_label") if spec.labels else "")
        current = self._input.current()
        state = []
        if self.card.final:
            state.append(Piece(f"{say('done')}  ", "right"))
        elif current and (earlier or self.card.draft) and not same_answer(current, earlier):
            state.append(Piece(f"✎ {say('unsent_mark')}  ", "warning"))
        if earlier:
            state += [Piece(say("you_said"), "faint"), Piece(self._shown(self.card, earlier.value), "warning")]
        lines = [clipped(state, width)] if state else []
        if question and height > len(lines):
            lines[:0] = cut_short(prose(question, width, "strong"), height - len(lines), width)
        return lines

    def _verdict(self, feedback: Feedback, width: int) -> list[Line]:
        say = self.say
        if feedback.answer is None:
            verdict = Piece(say("skipped"), "warning")
        elif not self.work.kind.all_or_nothing:
            verdict = Piece(say("partly", score=round(100 * feedback.score)), "warning")
        else:
            verdict = Piece(say("right"), "right") if feedback.score else Piece(say("wrong"), "wrong")
        gold = Piece(" / ".join(self._shown(self.card, each) for each in feedback.gold), "right")
        lead = [verdict, Piece(f"   {self.gold_lead}")]
        lines = wrapped([gold], width, lead) if width_of(lead) <= width // 2 else wrapped([*lead, gold], width)
        if feedback.score < 1 and feedback.answer is not None:
            lines += wrapped([Piece(self._shown(self.card, feedback.answer))], width, [Piece(say("you_said"), "faint")])
        return lines
