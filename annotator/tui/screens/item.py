"""Answering items, in training and in validation."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from textual import events
from textual.app import ComposeResult

from annotator.core.errors import UserError
from annotator.core.records import Item
from annotator.i18n.texts import Texts
from annotator.kinds.inputs import Entry
from annotator.labelling import wording
from annotator.labelling.drafts import is_change
from annotator.labelling.flow import Flow
from annotator.labelling.outputs import can_compare
from annotator.labelling.views import Feedback, ItemView
from annotator.tui.inputs import input_for
from annotator.tui.inputs.base import Question
from annotator.tui.item_layout import ItemLayout
from annotator.tui.outputs_layout import OutputsLayout, question_lines, widest_page
from annotator.tui.screens.base import FlowPage, titled
from annotator.tui.screens.beside import Beside
from annotator.tui.screens.composing import compose
from annotator.tui.screens.discussion import DiscussionAside
from annotator.tui.screens.guidelines import GUIDELINES_KEYS, show_guidelines
from annotator.tui.screens.pause import Pause
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.scrolling import Window
from annotator.tui.toolkit.typeset import Line, Piece, bar, clipped, cut_short, prose, rule, width_of, wrapped

_LEAST_ITEM_HEIGHT = 4
# Under this many lines of body, the item gets two lines for sure and there is no rule under it.
_CRAMPED = 12
_WIDE_TITLE = 60
_MOST_PROMPT_LINES = 5
_LOOK_AHEAD_SECONDS = 0.05


class ItemPage(FlowPage[ItemView]):
    AUTO_FOCUS = ""

    def __init__(self, flow: Flow, view: ItemView) -> None:
        super().__init__(flow, view)
        self._input = input_for(view.input, self, self._submit)
        self._item_layout = ItemLayout(view.task, view.card.item)
        self._feedback_window = Window()
        self._width, self._item_height = self.widest, _LEAST_ITEM_HEIGHT
        self._presented = False
        self.widest = widest_page(view.task, self.widest)
        self._guidelines_key = Key(GUIDELINES_KEYS, "guidelines", self._leaving(partial(show_guidelines, self, flow)))
        self._beside: Beside | None = None
        self._examples: dict[str, list[Item]] = {}
        with suppress(UserError):  # the item can be answered without them
            self._beside = Beside(flow.guidelines(), self._guidelines_key)
        self._read_examples()

    def _read_examples(self) -> None:
        with suppress(UserError):
            self._examples = self.flow.examples() if self.flow.assist.needs_search else {}

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield from self._input.widgets()

    def on_mount(self) -> None:
        reason = self.message  # why they were led here, if they asked for something else
        self._present(self.view, keep_place=False)
        if reason.text:
            self.message = reason

    def follow(self, view: ItemView) -> None:
        before = self.view
        super().follow(view)
        if view.card.position != before.card.position:
            if before.feedback:  # that item is now an example
                self._read_examples()
            same_passage = view.task.together and view.card.passage == before.card.passage
            self._present(view, keep_place=view.same_texts if view.outputs else same_passage)
            if before.card.unsent and not view.saved:
                self.message = Piece(self.say("left_unsent", number=before.card.position + 1), "warning")
        elif view.feedback and not before.feedback:
            self.message = Piece("")
            self._input.reveal(view.feedback)
        elif self._presented:
            self._input.question = self._input.question._replace(said=view.card.said)
        self._item_layout.item, self._item_layout.aids = view.card.item, view.aids
        if isinstance(self._item_layout, OutputsLayout):
            self._item_layout.outputs = view.outputs

    def _present(self, view: ItemView, *, keep_place: bool) -> None:
        card, top = view.card, self._item_layout.window.top
        if view.outputs:
            layout = OutputsLayout(view.task, card.item, view.outputs)
            layout.finds_rated = not (keep_place and card.item.rated == self._item_layout.item.rated)
            self._item_layout = layout
            self._look_ahead_soon()
        else:
            self._item_layout = ItemLayout(view.task, card.item, card.filled)
        self._item_layout.window.top, self._item_layout.aids = top if keep_place else 0, view.aids
        self._feedback_window.top, self._presented = 0, True
        self._input.show(
            Question(self._item_layout, view.input, self.flow.assist, card.said, card.entry, self._examples)
        )
        self.message = Piece("")
        if view.opening:
            self.message = Piece(wording.about_phase(self.say, view), "accent")
        if saved := view.saved:
            text = self.say("saved", number=saved.position + 1, answer=self.say.label(saved.said))
            self.message = Piece(text[:60], "faint")

    def _look_ahead_soon(self) -> None:
        """The next item's outputs are laid out while this one is read, and the layout is kept."""

        def look_ahead() -> None:
            if self.is_active:
                with suppress(UserError), self.shell.put_off_waits():
                    layout = OutputsLayout(self.view.task, *self.flow.next_outputs())
                    layout.lines(self._width, self._item_height, self.say)

        self.set_timer(_LOOK_AHEAD_SECONDS, look_ahead)

    # Keys

    async def receive(self, event: events.Event) -> bool:
        if self._presented:
            self._input.before_input()
        return await super().receive(event)

    def _switch_differences(self) -> None:
        self.flow.switch_differences()
        self._look_ahead_soon()

    def keep_draft(self) -> None:
        if self._presented:
            self.flow.keep_draft(self.view.card.item.id, self._input.current())

    def _leaving(self, action: Callable[[], object]) -> Callable[[], None]:
        """If the draft cannot be kept, the item stays on screen."""

        def leave() -> None:
            self.keep_draft()
            self.shell.after_action()
            action()

        return leave

    def _submit(self, entry: Entry | None) -> None:
        self.flow.answer(self.view.card.item.id, entry)

    def _abstain(self) -> None:
        """In other text boxes Ctrl+K deletes to the end of the line."""
        if self.editor and self.editor.text.strip():
            self.not_taken("clear_to_abstain")
        else:
            self._submit(None)

    def _flag(self) -> None:
        compose(self, self.flow, self.flow.begin_text("flag", self.view.card.item.id))

    def _show_notes(self) -> None:
        self.shell.open(DiscussionAside(self.flow, self.flow.discussion()))

    def typed(self, text: str) -> bool:
        """Always taken, seen or not: a search that lost its first letters would find another label."""
        self.keep_draft_soon()
        return not self.view.feedback and self._input.typed(text)

    def unused_key(self) -> str:
        return "enter_to_go_on" if self.view.feedback else super().unused_key()

    def pointed(self, offset: int, *, dragging: bool) -> None:
        if not self.view.feedback:
            self._input.pointed(offset, dragging=dragging)
            self.keep_draft_soon()

    def wheeled(self, lines: int) -> None:
        self._item_layout.window.scroll(lines)

    def own_keys(self) -> list[Key]:
        flow, view, leaving = self.flow, self.view, self._leaving
        if view.feedback:
            keys = [Key("enter,space", "continue", flow.go_on)]
            if self._feedback_window.overflows:
                keys += self._feedback_window.keys()
        else:
            keys = [*self._input.keys(), Key("ctrl+k,f4", "abstain", self._abstain)]
        if can_compare(view.task, view.card.item):
            name = "hide_differences" if view.marks_differences else "show_differences"
            keys.append(Key("ctrl+e,f12", name, self._switch_differences))
        keys.append(self._guidelines_key)
        if view.task.aids:
            keys.append(Key("ctrl+r,f5", "aids", flow.switch_aids))
        if view.phase == "validation":
            back, forward = ("ctrl+b,f7", "ctrl+n,f8") if self.editor else ("left,ctrl+b,f7", "right,ctrl+n,f8")
            keys += [
                Key(back, "back", leaving(partial(flow.go_to, view.card.position - 1))),
                Key(forward, "forward", leaving(partial(flow.go_to, view.card.position + 1)), bool(view.card.response)),
                Key("ctrl+o,f6", "overview", leaving(flow.open_overview)),
            ]
        keys.append(Key("ctrl+f,f3,ctrl+right_square_bracket", "flag", leaving(self._flag)))
        if view.phase == "validation":
            keys.append(Key("ctrl+d", "notes", leaving(self._show_notes)))
        return [
            *keys,
            Key("escape", "home", leaving(flow.go_home)),
            Key("ctrl+p,ctrl+s", "pause", leaving(lambda: self.shell.open(Pause()))),
            *self._item_layout.window.keys(arrows=not self.editor),
        ]

    # Drawing

    def heading(self) -> tuple[Line, Line]:
        say, view, status = self.say, self.view, []
        if view.card.flag_unsent:
            status.append(Piece(f"⚑ {say('unsent_mark')}  ", "warning"))
        elif view.card.flag:
            status.append(Piece(f"{say('flagged')}  ", "warning"))
        if self.size.width >= _WIDE_TITLE:
            if view.running_score:
                status.append(Piece(f"{wording.score_text(say, view.running_score, view.count.done)}  "))
            status += bar(view.count.done, view.count.total, 10)
        place = Piece(f" {view.card.position + 1}/{view.count.total}", "strong")
        return titled(say, view.task, wording.phase_name(say, view)), [*status, place]

    def side_width(self, width: int) -> int:
        """Outputs that stand side by side have first claim on the width."""
        least_body = self.widest if len(self.view.task.outputs) > 1 else 0
        return self._beside.width_in(width, least_body) if self._beside else 0

    def side(self, width: int, height: int) -> list[Line]:
        return self._beside.lines(width, height, self.say) if self._beside else []

    def body(self, width: int, height: int) -> list[Line]:
        cramped, say, self._width = height < _CRAMPED, self.say, width
        divider = [] if cramped or self.view.outputs else [rule(width)]
        least_item = 2 if cramped else _LEAST_ITEM_HEIGHT
        if self.view.feedback:
            verdict = question_lines(say, self.view.task, self.view.card.item, "", width)[:1]
            verdict += _verdict(say, self.view.feedback, width)
            prompt = self._feedback_window.show(verdict, width, height // 2, say)
        else:
            prompt = self._prompt(width, max(min(height - least_item - 5, _MOST_PROMPT_LINES), 1))
        most, self._input.spare_lines = height - len(divider) - len(prompt) - least_item, 0
        answering = self._input.lines(width, most)
        room = max(height - len(divider) - len(prompt) - len(answering), 1)
        item = self._item_layout.lines(width, room, say)[:room]
        # The options stay where they are from item to item, yet close to the text in a tall window.
        self._item_height = max(self._item_height, len(item))
        item += [[]] * (min(self._item_height, room) - len(item))
        if room > len(item):
            self._input.spare_lines = room - len(item)
            answering = self._input.lines(width, most)
        above = [*item, *divider, *prompt]
        self._input.placed(len(above), width)
        return above + answering

    def _prompt(self, width: int, height: int) -> list[Line]:
        """The question, cut short if need be, as the guidelines have it too. Under it, what they answered before."""
        say, task, card = self.say, self.view.task, self.view.card
        question = wording.question(say, task, self.view.input)
        current, state = self._input.current(), []
        if card.final:
            state.append(Piece(f"{say('done')}  ", "right"))
        elif card.response and is_change(current, card.said.value if card.said else None):
            state.append(Piece(f"✎ {say('unsent_mark')}  ", "warning"))
        if card.response:
            state += [Piece(say("you_said"), "faint"), Piece(say.label(card.said), "warning")]
        lines = [clipped(state, width)] if state else []
        if self.view.outputs:
            asked = question_lines(say, task, card.item, question, width)
            if asked and self.view.same_texts:
                news = (Piece(f"  ◀ {say(name)}", "warning") for name in ("same_texts", "new_question"))
                asked[0] += [each for each in news if width_of([*asked[0], each]) <= width][:1]
            return cut_short(asked, max(height - len(lines), 1), width) + lines
        if question and height > len(lines):
            lines[:0] = cut_short(prose(question, width, "strong"), height - len(lines), width)
        return lines


def _verdict(say: Texts, feedback: Feedback, width: int) -> list[Line]:
    verdict = Piece(*wording.verdict(say, feedback))
    gold = Piece(" / ".join(map(say.label, feedback.gold)), "right")
    lead = [verdict, Piece(f"   {say('reference_is' if feedback.graded else 'gold_is')}")]
    lines = wrapped([gold], width, lead) if width_of(lead) <= width // 2 else wrapped([*lead, gold], width)
    for heading, parts in wording.differences(say, feedback.differences):
        lines += wrapped([Piece(parts)], width, [Piece(heading, "warning")])
    if feedback.score < 1 and feedback.said is not None and not feedback.differences:
        lines += wrapped([Piece(say.label(feedback.said))], width, [Piece(say("you_said"), "faint")])
    return lines
