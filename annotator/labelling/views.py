"""What a front end is given to draw: plain records that can be written as JSON, and hold no validation gold."""

from typing import Literal

from msgspec import Struct

from annotator.core.blocks import Blocks
from annotator.core.languages import Wording
from annotator.core.records import Item, Phase, Response
from annotator.core.spec import Aid, Field, Label, Task
from annotator.kinds.inputs import Difference, Entry, Input
from annotator.labelling.drafts import Sort
from annotator.labelling.progress import Count, Progress
from annotator.protocol.phases import Stage


class Part(Struct, frozen=True, kw_only=True):
    pass


class Rated(Part, frozen=True, kw_only=True):
    """An answer of theirs about the outputs on show. `output` counts from 1, and is 0 unless they are side by side."""

    output: int
    criterion: Label | None
    said: Label | None


class Output(Part, frozen=True, kw_only=True):
    """A system's text. It `is_rated` where the question is about this one of several."""

    field: Field
    blocks: Blocks
    is_short: bool
    is_rated: bool
    ratings: list[Rated]


class Card(Part, frozen=True, kw_only=True):
    """An item on someone's list. `said` shows their response, unless that is an abstention.

    `entry` is what the input starts with, and `filled` holds their choices for the passage's other blanks.
    """

    position: int
    item: Item
    passage: int
    response: Response | None
    said: Label | None
    entry: Entry | None
    final: bool
    unsent: bool
    flag: str
    flag_unsent: bool
    filled: dict[int, str]
    ratings: list[Rated]


class Feedback(Part, frozen=True, kw_only=True):
    """A training answer beside its gold. Where it is `graded`, the gold is a reference and the score has degrees.

    In calibration there is no gold, and the score is how near the answer is to the colleagues'.
    """

    gold: list[Label]
    said: Label | None
    score: float
    graded: bool
    differences: list[Difference] = []


class RunningScore(Part, frozen=True, kw_only=True):
    points: float
    graded: bool


class Saved(Part, frozen=True, kw_only=True):
    position: int
    said: Label | None


class Note(Part, frozen=True, kw_only=True):
    author: str
    text: str


class Topic(Part, frozen=True, kw_only=True):
    """A training item in the discussion, with the answers of those who have finished training."""

    item: Item
    gold: list[Label]
    graded: bool
    answers: dict[str, Feedback]

    @property
    def missed(self) -> int:
        return sum(each.score < 1 for each in self.answers.values())

    @property
    def mean_score(self) -> float:
        return sum(each.score for each in self.answers.values()) / max(len(self.answers), 1)


class Waiting(Part, frozen=True, kw_only=True):
    """Whom the group waits for. With no names and not `for_you`, that is the coordinator."""

    names: list[str]
    for_you: bool


class TaskRow(Part, frozen=True, kw_only=True):
    """`reopened` says that the coordinator has reopened their hand-in, and that they have yet to hand in again."""

    name: str
    title: Wording
    progress: Progress
    waiting: Waiting
    calibrates: bool
    reopened: bool


class Composing(Part, frozen=True, kw_only=True):
    """A note or a flag as it was sent, and as it was left. A note on the whole task has no item."""

    task: Task
    sort: Sort
    item: Item | None
    sent: str
    text: str


class View(Struct, frozen=True, kw_only=True, tag=True):
    pass


class ConsentView(View, frozen=True, kw_only=True):
    """Once they have `agreed`, the questions are asked. With no text of the protocol's own, ours is shown."""

    text: Wording
    questions: list[str]
    agreed: bool


class HomeView(View, frozen=True, kw_only=True):
    """`send_back` names a packet in which nothing more can be done for now, and `handed_in` the task just done."""

    title: str
    tasks: list[TaskRow]
    suggested: int
    all_done: bool
    send_back: str
    handed_in: str = ""


class TaskView(View, frozen=True, kw_only=True):
    task: Task


class GuidelinesView(TaskView, frozen=True, kw_only=True):
    """`before` has the guidelines as they last read them, if those were amended since. A `pass_mark` binds."""

    progress: Progress
    calibrates: bool
    earlier_notes: list[str]
    notes: list[Note]
    before: Wording | None = None
    pass_mark: float | None = None


class ItemView(TaskView, frozen=True, kw_only=True):
    """`opening` is set on the item that a phase opens with, and `saved` on the one after a validation answer.

    `same_texts` says that the item before had these outputs too, so that only the question is new.
    """

    phase: Phase
    calibrating: bool
    count: Count
    card: Card
    input: Input
    aids: tuple[Aid, ...]
    opening: bool
    saved: Saved | None
    feedback: Feedback | None
    running_score: RunningScore | None
    outputs: list[Output]
    marks_differences: bool
    same_texts: bool


class DiscussionView(TaskView, frozen=True, kw_only=True):
    """`notes` and `unsent` go by item id, which is empty for the whole task."""

    stage: Stage
    frozen: bool
    topics: list[Topic]
    notes: dict[str, list[Note]]
    unsent: list[str]
    waiting: Waiting
    send_back: str

    @property
    def calibrates(self) -> bool:
        return bool(self.task.outputs) and not any(topic.gold for topic in self.topics)


class OverviewView(TaskView, frozen=True, kw_only=True):
    """`position` is that of the item from which it was opened."""

    count: Count
    handed_in: bool
    unsent: int
    position: int | None


class UnsentView(TaskView, frozen=True, kw_only=True):
    drafts: list[Composing]


Step = Literal["ready", "hand_in"]


class ConfirmView(TaskView, frozen=True, kw_only=True):
    step: Step
