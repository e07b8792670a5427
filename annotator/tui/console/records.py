"""What the readers send to the pages. Nothing here needs NumPy, so the screen never waits for it to load."""

from typing import Literal, NamedTuple

from annotator.core.languages import Wording
from annotator.study.status import Status

# The state of the study file when a page was loaded. Readers keep what they worked out for one edition.
Edition = tuple[int, int]
PAGE_SIZE = 50
Show = Literal["all", "review", "tied", "flagged", "disputed", "missed", "people", "model", "ruled"]


class Overview(NamedTuple):
    """It holds no gold and no score."""

    title: str
    status: Status
    invited: set[str]
    guidelines: dict[str, Wording]
    details: dict[str, str]
    ruled: set[str]
    calibrating: set[str]  # the tasks whose training is a calibration round
    knows_protocol: bool  # whether a task can be added without naming one


class Bar(NamedTuple):
    """A score and its interval, each as a share of the axis."""

    at: float
    low: float
    high: float
    is_human: bool


class Block(NamedTuple):
    """A header that starts with > is that of a column of numbers. One with a tab labels the two ends of an axis."""

    title: str
    headers: list[str]
    rows: list[list[str | Bar]]
    notes: tuple[str, ...] = ()


class Results(NamedTuple):
    """`views` has the blocks of each view, by task. The task "" is the whole study."""

    views: dict[str, dict[str, list[Block]]]
    scored: list[str]


class Query(NamedTuple):
    search: str = ""
    show: Show = "all"
    task: str = ""
    tag: str = ""
    model: str = ""
    page: int = 0


class Said(NamedTuple):
    """One line under an item. `mark` says how to colour it."""

    who: str
    text: str
    mark: Literal["", "right", "wrong", "gold", "warning"] = ""


class Asking(NamedTuple):
    """How to ask for an answer. Each choice is as it is shown and as it is typed. For text they are suggestions."""

    sort: Literal["choice", "many", "long"]
    choices: list[tuple[str, str]]
    start: str = ""
    is_lettered: bool = False


class Reply(NamedTuple):
    """A model's unclear reply, with the item as that model saw it. It holds no gold, and nobody's answer."""

    model: str
    item: str
    text: str
    reply: str
    means: str
    asking: Asking


class Replies(NamedTuple):
    """`first` are the first of them all, which starts with those that have no ruling."""

    first: list[Reply]
    ruled: int
    total: int


class Shown(NamedTuple):
    id: str
    about: str
    excerpt: str
    text: str
    gold: str
    panel: str
    state: str
    said: list[Said]
    asking: Asking
    is_ruled: bool
    is_disputed: bool


class ItemPage(NamedTuple):
    """`shows`, `tags` and `models` are the filters that the study has a use for."""

    items: list[Shown]
    page: int
    found: int
    ruled: int
    to_review: int
    shows: list[Show]
    tasks: list[str]
    tags: list[str]
    models: list[str]
    scored: list[str]
