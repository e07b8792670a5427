"""Going over the training items together. Colleagues' answers and notes appear as they arrive."""

from functools import partial

from annotator.core.item_text import excerpt, option_line
from annotator.labelling import wording
from annotator.labelling.flow import Flow
from annotator.labelling.views import DiscussionView, Topic
from annotator.tui.outputs_layout import layout_for, question_lines, widest_page
from annotator.tui.screens.base import POLL_SECONDS, FlowPage, note_lines, titled
from annotator.tui.screens.composing import compose
from annotator.tui.screens.guidelines import guidelines_key, show_guidelines
from annotator.tui.toolkit.keys import Key
from annotator.tui.toolkit.reading import Reading
from annotator.tui.toolkit.scrolling import Menu
from annotator.tui.toolkit.typeset import Line, Piece, cut_short, padded, prose, rule, width_of, wrapped

_STEP_ROW, _TASK_ROW, _FIRST_TOPIC_ROW = 0, 1, 2
_MOST_NOTE_LINES = 4


class Discussion(FlowPage[DiscussionView]):
    def __init__(self, flow: Flow, view: DiscussionView) -> None:
        super().__init__(flow, view)
        self._was_frozen = view.frozen
        first = _FIRST_TOPIC_ROW if view.stage == "discussion" else _STEP_ROW
        self.menu = Menu(_FIRST_TOPIC_ROW + len(view.topics), self._choose, first)

    def on_mount(self) -> None:
        self.follow(self.view)
        self.set_interval(POLL_SECONDS, partial(self.poll, self.reread))

    def reread(self) -> None:
        self.flow.refresh()

    def follow(self, view: DiscussionView) -> None:
        if view.frozen and not self._was_frozen and self.is_active:
            self.menu.current, self._was_frozen = _STEP_ROW, True
        if view.send_back and not self.message.text:
            self.message = Piece(self.say("send_back", file=view.send_back), "warning")
        super().follow(view)

    def heading(self) -> tuple[Line, Line]:
        return titled(self.say, self.view.task, self.say("discussion")), []

    def own_keys(self) -> list[Key]:
        keys = self.menu.keys()
        if self.view.stage != "waiting":
            keys.append(Key("ctrl+y", "continue" if self.view.frozen else "ready", self._step))
        return [*keys, guidelines_key(self, self.flow), self._leaving_key()]

    def _leaving_key(self) -> Key:
        return Key("escape", "home", self.flow.go_home)

    def _step(self) -> None:
        self.flow.leave_discussion()

    def _step_text(self) -> str:
        if self.view.stage == "waiting":
            return self.say("you_are_ready", waiting=wording.waiting_text(self.say, self.view.waiting))
        return self.say("start_validation" if self.view.frozen else "say_ready")

    def wheeled(self, lines: int) -> None:
        self.menu.move(lines // 2)

    def _choose(self, row: int) -> None:
        if row == _STEP_ROW:
            self._step()
        elif row != _TASK_ROW:
            self.shell.open(TopicPage(self))
        elif self.view.frozen and "" not in self.view.unsent:
            show_guidelines(self, self.flow)  # which has the notes in full
        else:
            compose(self, self.flow, self.flow.begin_text("note", ""))

    def body(self, width: int, height: int) -> list[Line]:
        about = wording.about_topics(self.say, self.view)
        lines = cut_short(prose(about, width, "accent"), max(height // 3, 1), width)
        return [*lines, *self.menu.show(self._row, width, height - len(lines))]

    def _notes(self, item: str, width: int, most: int, key_for_all: str) -> list[Line]:
        lines = note_lines(self.view.notes.get(item, []), width, "  ")
        if len(lines) > most:
            lines = [*lines[: most - 1], [Piece(f"  … {key_for_all}", "faint")]]
        return [[Piece(f"  ✎ {self.say('note_unsent')}", "warning")], *lines] if item in self.view.unsent else lines

    def _row(self, row: int, width: int) -> list[Line]:
        say = self.say
        if row == _STEP_ROW:
            return [[Piece(self._step_text(), "right")], []]
        if row == _TASK_ROW:
            return [[Piece(say("task_notes"), "strong")], *self._notes("", width, 2 * _MOST_NOTE_LINES, "Ctrl+G"), []]
        topic = self.view.topics[row - _FIRST_TOPIC_ROW]
        tally = Piece(*wording.tally(say, topic))
        line = [
            *padded([tally], max(width_of([tally]) + 2, 12)),
            Piece(excerpt(topic.item, self.view.task, say.language)),
        ]
        said = [] if topic.gold else wording.who_said_what(say, topic)
        answers = [piece for answer, names in said for piece in (Piece(f"{names}: ", "faint"), Piece(f"{answer}   "))]
        return [
            line,
            *([[Piece(" " * 12), *answers]] if said else []),
            *self._notes(topic.item.id, width, _MOST_NOTE_LINES, "Enter"),
        ]


class DiscussionAside(Discussion):
    """Opened from validation, to look at the notes."""

    def reread(self) -> None:
        self.follow(self.flow.discussion(self.view))

    def _leaving_key(self) -> Key:
        return Key("escape,ctrl+d", "close", self.close)

    def _step(self) -> None:
        self.close()

    def _step_text(self) -> str:
        return self.say("continue")


class TopicPage(Reading):
    """One training item with its gold, everyone's answers and the notes on it."""

    def __init__(self, discussion: Discussion) -> None:
        super().__init__()
        self._discussion, self._flow, self._menu = discussion, discussion.flow, discussion.menu
        self.widest = widest_page(discussion.view.task, self.widest)

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, partial(self.poll, self._discussion.reread))

    @property
    def _topic(self) -> Topic:
        return self._discussion.view.topics[self._menu.current - _FIRST_TOPIC_ROW]

    def _turn(self, step: int) -> None:
        self._menu.current = min(max(self._menu.current + step, _FIRST_TOPIC_ROW), self._menu.count - 1)
        self.window.top, self.message = 0, Piece("")

    def heading(self) -> tuple[Line, Line]:
        view = self._discussion.view
        place = f"{self._menu.current - _FIRST_TOPIC_ROW + 1}/{len(view.topics)}"
        return titled(self.say, view.task, self.say("discussion")), [Piece(place, "strong")]

    def _write(self) -> None:
        compose(self, self._flow, self._flow.begin_text("note", self._topic.item.id))

    def own_keys(self) -> list[Key]:
        view = self._discussion.view
        may_write = not view.frozen or self._topic.item.id in view.unsent
        return [
            Key("enter", "write_note" if may_write else "", self._write),
            Key("left", "back", partial(self._turn, -1)),
            Key("right", "forward", partial(self._turn, 1)),
            guidelines_key(self, self._flow),
            Key("escape", "close", self.close),
            *self.window.keys(),
        ]

    def text(self, width: int) -> list[Line]:
        view, topic, say = self._discussion.view, self._topic, self.say
        options = [[Piece(option_line(index, text))] for index, text in enumerate(topic.item.options)]
        item = [
            *layout_for(view.task, topic.item).lines(width, 10**6, say),
            *(line for option in options for line in wrapped(option, width)),
        ]
        answers = self._against_gold(width) if topic.gold else self._among_colleagues(width)
        if topic.item.id in view.unsent:
            answers.append([Piece(f"✎ {say('note_unsent')}", "warning")])
        notes = note_lines(view.notes.get(topic.item.id, []), width)
        if view.task.outputs:  # which can be long, so they come last
            return [*question_lines(say, view.task, topic.item, "", width), *answers, *notes, [], *item]
        return [*item, rule(width), *answers, [], *notes]

    def _among_colleagues(self, width: int) -> list[Line]:
        said = wording.who_said_what(self.say, self._topic)
        rows = ([Piece(f"{names}: ", "faint"), Piece(answer, "strong")] for answer, names in said)
        lines = [line for row in rows for line in wrapped(row, width)]
        return [[Piece(*wording.tally(self.say, self._topic))], *lines]

    def _against_gold(self, width: int) -> list[Line]:
        topic, say = self._topic, self.say
        lead = Piece(say("reference_is" if topic.graded else "gold_is"))
        lines = wrapped([Piece(" / ".join(map(say.label, topic.gold)), "right")], width, [lead])
        for name, given in topic.answers.items():
            sign = Piece("✓ ", "right") if given.score == 1 else Piece("✗ ", "wrong")
            if given.graded:
                sign = Piece(f"{100 * given.score:3.0f} ", "warning")
            lines += wrapped([Piece(say.label(given.said))], width, [sign, Piece(f"{name}: ", "faint")])
            for heading, parts in wording.differences(say, given.differences):
                lines += wrapped([Piece(parts)], width, [Piece(f"    {heading}", "warning")])
        return lines
