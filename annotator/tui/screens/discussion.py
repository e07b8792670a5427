"""Going over the training items together. Colleagues' answers and notes appear as they arrive."""

from functools import partial

from annotator.labelling.drafts import Draft
from annotator.labelling.worklist import Assignment, Topic
from annotator.tui.itemview import ItemView, answer_text, excerpt
from annotator.tui.keys import Key
from annotator.tui.screens.guidelines import Guidelines, guidelines_key, note_lines
from annotator.tui.screens.reading import Confirm, Reading
from annotator.tui.screens.taskpage import POLL_SECONDS, TaskPage
from annotator.tui.screens.unsent import after_asking, write_note
from annotator.tui.scrolling import Menu
from annotator.tui.typeset import Line, Piece, cut_short, flowed, padded, prose, width_of, wrapped

_STEP_ROW, _TASK_ROW, _FIRST_TOPIC_ROW = 0, 1, 2
_MOST_NOTE_LINES = 4


class Board:
    """What the list and the page for one item both show. Items keep their places until the list is opened again."""

    def __init__(self, work: Assignment) -> None:
        self.work = work
        self.topics: list[Topic] = []
        self.read()

    def read(self) -> None:
        places = {topic.item.id: place for place, topic in enumerate(self.topics)}
        self.topics = sorted(self.work.topics(), key=lambda topic: places.get(topic.item.id, 0))
        self.notes = self.work.notes()
        self.stage = self.work.stage()
        self.waiting = self.work.waiting_for()
        self.unsent = {each.item for each in self.work.unsent() if each.sort == "note"}

    @property
    def frozen(self) -> bool:
        return self.stage not in ("discussion", "waiting")


class Discussion(TaskPage):
    """With `aside`, it was opened from validation to look at the notes."""

    def __init__(self, work: Assignment, *, aside: bool = False) -> None:
        super().__init__(work)
        self._board, self._aside = Board(work), aside
        self._was_frozen = self._board.frozen
        first = _FIRST_TOPIC_ROW if self._board.stage == "discussion" else _STEP_ROW
        self._menu = Menu(_FIRST_TOPIC_ROW + len(self._board.topics), self._choose, first)

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, partial(self.poll, self.resumed))

    def resumed(self) -> None:
        self._board.read()
        self.desk.keep(f"seen:{self.work.name}", self.work.colleagues_notes_mark())
        if self._board.stage == "waiting" and self.desk.worklist.setup.owner is not None:
            self.message = (
                Piece(self.say("send_back", file=self.desk.worklist.path.name), "warning")
                if self.desk.is_time_to_send_back()
                else self.message
            )
        if self._board.frozen and not self._was_frozen:
            self._menu.current, self._was_frozen = _STEP_ROW, True

    def heading(self) -> tuple[Line, Line]:
        return self.titled("discussion"), []

    def own_keys(self) -> list[Key]:
        return [
            *self._menu.keys(),
            *[Key("ctrl+y", "continue" if self._board.frozen else "ready", self._step)]
            * (self._board.stage != "waiting"),
            guidelines_key(self),
            Key("escape,ctrl+d", "close", self.close) if self._aside else Key("escape", "home", self.desk.go_home),
        ]

    def wheeled(self, lines: int) -> None:
        self._menu.move(lines // 2)

    def _choose(self, row: int) -> None:
        if row == _STEP_ROW:
            self._step()
        elif row == _TASK_ROW and self._board.frozen and "" not in self._board.unsent:
            self.shell.open(Guidelines(self.work))  # which has the notes in full
        elif row == _TASK_ROW:
            write_note(self, "", self._board.read)
        else:
            self.shell.open(TopicPage(self._board, self._menu))

    def _step(self) -> None:
        if self._aside:
            self.close()
        elif self._board.frozen:
            self.desk.carry_on(self.work)
        elif self._board.stage == "waiting":
            self.desk.go_home()
        else:
            after_asking(self, self._ask_if_ready)

    def _ask_if_ready(self, discarding: list[Draft]) -> None:
        self.shell.open(Confirm("ready", "ready_about", partial(self._say_ready, discarding)))

    def _say_ready(self, discarding: list[Draft]) -> None:
        self.work.say_ready(discarding)
        self.desk.carry_on(self.work)

    def body(self, width: int, height: int) -> list[Line]:
        about = self.say("discussion_frozen" if self._board.frozen else "discussion_how")
        lines = cut_short(prose(about, width, "accent"), max(height // 3, 1), width)
        return [*lines, *self._menu.show(self._row, width, height - len(lines))]

    def _unsent_mark(self, item: str) -> list[Line]:
        return [[Piece(f"  ✎ {self.say('note_unsent')}", "warning")]] if item in self._board.unsent else []

    def _row(self, row: int, width: int) -> list[Line]:
        board, say = self._board, self.say
        if row == _STEP_ROW:
            step = say("continue" if self._aside else "start_validation" if board.frozen else "say_ready")
            if board.stage == "waiting":
                step = say("you_are_ready", waiting=self.waiting_text(board.waiting))
            return [[Piece(step, "right")], []]
        if row == _TASK_ROW:
            notes = note_lines(board.notes.get("", []), width, "  ")
            return [
                [Piece(say("task_notes"), "strong")],
                *self._unsent_mark(""),
                *_first(notes, 2 * _MOST_NOTE_LINES, "Ctrl+G"),
                [],
            ]
        topic = board.topics[row - _FIRST_TOPIC_ROW]
        missed = sum(each.score < 1 for each in topic.answers.values())
        tally = Piece(say("missed", missed=missed, count=len(topic.answers)), "wrong" if missed else "faint")
        if not self.work.kind.all_or_nothing:
            tally = Piece(say("partly", score=round(100 - 100 * topic.missed / len(topic.answers))), "warning")
        notes = note_lines(board.notes.get(topic.item.id, []), width, "  ")
        line = [*padded([tally], max(width_of([tally]) + 2, 12)), Piece(excerpt(topic.item))]
        return [line, *self._unsent_mark(topic.item.id), *_first(notes, _MOST_NOTE_LINES, "Enter")]


def _first(lines: list[Line], most: int, key_for_all: str) -> list[Line]:
    return lines if len(lines) <= most else [*lines[: most - 1], [Piece(f"  … {key_for_all}", "faint")]]


class TopicPage(TaskPage, Reading):
    """One training item with its gold, everyone's answers and the notes on it."""

    def __init__(self, board: Board, menu: Menu) -> None:
        super().__init__(board.work)
        self._board, self._menu = board, menu

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, partial(self.poll, self.resumed))

    def resumed(self) -> None:
        self._board.read()

    @property
    def _topic(self) -> Topic:
        return self._board.topics[self._menu.current - _FIRST_TOPIC_ROW]

    def _turn(self, step: int) -> None:
        self._menu.current = min(max(self._menu.current + step, _FIRST_TOPIC_ROW), self._menu.count - 1)
        self.window.top, self.message = 0, Piece("")

    def heading(self) -> tuple[Line, Line]:
        place = f"{self._menu.current - _FIRST_TOPIC_ROW + 1}/{len(self._board.topics)}"
        return self.titled("discussion"), [Piece(place, "strong")]

    def own_keys(self) -> list[Key]:
        item = self._topic.item.id
        may_write = not self._board.frozen or item in self._board.unsent
        return [
            Key("enter", "write_note" if may_write else "", partial(write_note, self, item, self._board.read)),
            Key("left", "back", partial(self._turn, -1)),
            Key("right", "forward", partial(self._turn, 1)),
            guidelines_key(self),
            Key("escape", "close", self.close),
            *self.window.keys(),
        ]

    def text(self, width: int) -> list[Line]:
        topic, say = self._topic, self.say
        shown = partial(answer_text, self.work.kind.choices(topic.item.options), say=say)
        options = [[Piece(f"{number} ", "key"), Piece(text)] for number, text in enumerate(topic.item.options, 1)]
        lines = [
            *ItemView(self.work.spec, topic.item).lines(width, 10**6, say),
            *(flowed(options, width) if options else []),
        ]
        lines.append([Piece("─" * width, "faint")])
        lines += wrapped([Piece(" / ".join(map(shown, topic.gold)), "right")], width, [Piece(self.gold_lead)])
        for name, given in topic.answers.items():
            sign = Piece("✓ ", "right") if given.score == 1 else Piece("✗ ", "wrong")
            if not self.work.kind.all_or_nothing:
                sign = Piece(f"{100 * given.score:3.0f} ", "warning")
            lines += wrapped([Piece(shown(given.answer))], width, [sign, Piece(f"{name}: ", "faint")])
        if topic.item.id in self._board.unsent:
            lines.append([Piece(f"✎ {say('note_unsent')}", "warning")])
        return [*lines, [], *note_lines(self._board.notes.get(topic.item.id, []), width)]
