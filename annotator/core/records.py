"""The records that pass between layers."""

from typing import Any, Literal

from msgspec import Struct

from annotator.core.spec import Aid, Data, Protocol
from annotator.core.text import label_form

# A retry is the second try at training, for those who miss a pass mark that binds.
Phase = Literal["training", "retry", "validation"]
TRAINING_PHASES: tuple[Phase, ...] = ("training", "retry")
PHASES: tuple[Phase, ...] = (*TRAINING_PHASES, "validation")
# In a table of answers, the phase of an attention check.
CHECK = "check"
# What had happened when a study was changed. A study of format 1 did not record looks at its results.
Timing = Literal["", "no_answers", "results_unseen", "results_seen", "not_recorded"]
# A value of a task's answer type. It can be hashed, and is stored as JSON.
Answer = Any
# Any one of these is right. It is empty where the item has no gold.
Gold = tuple[Answer, ...]
# Why rows were left out of the draw.
Dropped = Literal[
    "no_text", "empty_option", "no_blank", "misplaced_marks", "no_gold", "too_short", "too_long", "other_variety",
    "code_switched", "not_code_switched", "earlier_round", "repeated", "disputed", "labelled", "shared_passage",
    "no_stratum",
]  # fmt: skip


def is_simulated(annotator: str) -> bool:
    """The mark is part of the name, so that it travels with the answers into every file."""
    return annotator.lower().startswith("simulated")


def field_text(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "  ·  ".join(value)


class Row(Struct, gc=False):
    """One record of a source file. `line` is its line, or its ordinal where `unit` says so."""

    file: str
    line: int
    values: dict[str, Any]
    unit: str = "line"

    @property
    def place(self) -> str:
        return f"{self.file}, {self.unit} {self.line}"


class Highlight(Struct, frozen=True, array_like=True):
    """A stretch of a field, in code points."""

    field: str
    start: int
    end: int


class Blank(Highlight, frozen=True, tag="blank"):
    """One that is not `current` belongs to another item on the same passage."""

    current: bool


class MarkedWords(Highlight, frozen=True, tag="mark"):
    """`number` says which of the field's marks it is."""

    number: int


class Analysis(Struct, frozen=True, omit_defaults=True):
    """Automatic analysis of one field: where each word starts, and a reading for each code point."""

    words: list[int] = []
    readings: list[str] = []


class Item(Struct, frozen=True, omit_defaults=True):
    """All that an annotator may be shown of an item."""

    id: str
    fields: dict[str, str | list[str]]
    options: list[str] = []
    highlights: list[Blank | MarkedWords] = []
    option_keys: list[list[str]] = []
    analyses: dict[str, Analysis] = {}
    subject: str = ""  # an exam's, as models are told it too
    criterion: str = ""
    rated: int = 0  # which of the outputs that are side by side, from 1

    @property
    def text(self) -> str:
        """Its fields, one under another."""
        return "\n".join(map(field_text, self.fields.values()))

    @property
    def blanks(self) -> list[Blank]:
        return [each for each in self.highlights if isinstance(each, Blank)]

    @property
    def marks(self) -> list[MarkedWords]:
        return [each for each in self.highlights if isinstance(each, MarkedWords)]

    @property
    def asked(self) -> list[Highlight]:
        """What the question is about: the marked words and its own blanks."""
        return [each for each in self.highlights if not isinstance(each, Blank) or each.current]

    def text_of(self, stretch: Highlight) -> str:
        return field_text(self.fields[stretch.field])[stretch.start : stretch.end]


class Origin(Struct, frozen=True, omit_defaults=True):
    """Where an item came from: each source row that shows it, as its zero-based number and its own id.

    An answer to it counts for each entry of `systems`, which names the authors of the outputs that it is about.
    There are several where systems wrote the same. An attention `check` counts for none.
    """

    rows: list[tuple[int, str | int | None]]
    tags: dict[str, str] = {}
    passage: str = ""  # where the task's passage column is not one that is shown
    systems: list[tuple[str, ...]] = []
    check: bool = False
    added_after: int = 0  # in judging: how many prompts the study had when this one was added

    @property
    def source_id(self) -> str | int | None:
        return self.rows[0][1]

    @property
    def source_id_text(self) -> str | None:
        return None if self.source_id is None else str(self.source_id)

    def stratum(self, data: Data) -> str:
        return label_form(self.tags.get(data.stratify))


class DrawnItem(Struct, frozen=True):
    """An item as the coordinator knows it. Items that share a passage share its number."""

    item: Item
    phase: Phase
    passage: int
    gold: Gold
    origin: Origin


class Pool(Struct, frozen=True):
    """What one set of source files offered to the draw."""

    files: dict[str, str]
    rows: int
    usable: int
    dropped: dict[Dropped, int]
    training: int = 0
    validation: int = 0
    strata: int = 0


class Identical(Struct, frozen=True):
    """A pair that is a tie, and is shown to nobody."""

    prompt: str
    systems: tuple[str, ...]
    stratum: str
    added_after: int = 0


class OutputsDrawn(Struct, frozen=True, kw_only=True):
    """Of the `possible` outputs or pairs, so many were `taken`, and the panel judges so many as `different`."""

    systems: list[str]
    possible: int
    taken: int
    different: int
    identical: list[Identical]
    checks: int
    hidden_names: list[str]  # as outputs had them
    calibrating: bool


class DrawReport(Struct, frozen=True):
    """The first pool is the one that validation came from."""

    split: str
    labelled: bool
    pools: list[Pool]
    outputs: OutputsDrawn | None = None


def stratum_count(data: Data, report: DrawReport) -> int:
    """In the whole benchmark if its subjects are known, and otherwise in the files."""
    known = {tags.get(data.stratify, subject) for subject, tags in data.subjects.items()}
    return len(known) or report.pools[0].strata


class RoundScore(Struct, frozen=True):
    task: str
    human: float | None
    models: dict[str, float]
    individual: float | None = None


class Round(Struct, frozen=True):
    """An earlier study, as it stood when this one was made."""

    id: str
    path: str
    created: str
    simulated: bool
    complete: bool
    scores: list[RoundScore]


class Setup(Struct, frozen=True):
    """What everyone in a study may know. A packet has an `owner`, and a `token` that proves it."""

    id: str
    created: str
    protocol: Protocol
    per_item: int | None = None
    ask_consent: bool = False
    earlier_notes: dict[str, list[str]] = {}
    owner: str | None = None
    token: str = ""


class Provenance(Struct, frozen=True):
    """What only the coordinator's copy holds about how the study was made."""

    seed: int
    secret: str
    protocol_text: dict[str, str]
    draws: dict[str, DrawReport]
    rounds: list[Round] = []
    shown_earlier: list[str] = []
    earlier_panels: list[str] = []  # their names may be in guidelines that were carried forward


class Response(Struct, frozen=True):
    """What an annotator gave for an item. A value of None is an abstention."""

    value: Answer | None
    seconds: float | None = None
    aids: tuple[Aid, ...] = ()


class Decision(Struct, frozen=True):
    """The coordinator's ruling in review: settle the panel's answer, correct the gold, or drop the item."""

    action: Literal["settle", "correct", "drop"]
    reason: str
    value: Answer | None = None


class ModelAnswer(Struct, frozen=True, kw_only=True):
    """A value of None is no answer, or a reply that is `unclear`. `own_score` is the harness's, from 0 to 1."""

    value: Answer | None
    unclear: bool = False
    ruled: bool = False
    reply: str = ""
    own_score: float | None = None
    swayed: bool | None = None  # whether a judge that was asked in both orders changed its answer


class Logged(Struct, frozen=True, omit_defaults=True):
    """An entry of the coordinator's log. `person`, `file` and `reason` are never published."""

    action: Literal[
        "joined", "returned", "withdrew", "excluded", "advanced", "imported", "merged", "compared", "removed",
        "ruled_on_reply", "merged_workbook", "amended_guidelines", "added_items", "added_task", "added_outside_task",
        "renamed", "reopened", "erased", "other_guidelines", "restored", "recovered", "other",
    ]  # fmt: skip
    person: str = ""
    task: str = ""
    count: int = 0
    model: str = ""
    item: str = ""
    answer: str = ""
    file: str = ""
    sha256: str = ""
    reason: str = ""
    home: str = ""  # a hash of the folder, where a model's name was taken from its files
    timing: Timing = ""
