"""What a protocol's TOML files may say. docs/protocols.md describes each key."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from annotator.core.languages import Language, Wording, worded

Variety = Literal["mandarin", "cantonese"]
Aid = Literal["words", "readings"]
Trait = Literal["code-switched", "particles"]
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
# One file, or several that are read together.
FileSet = str | list[str]


def file_names(choice: FileSet) -> list[str]:
    return [choice] if isinstance(choice, str) else choice


class Spec(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Mark(Spec, frozen=True):
    """A stretch of a field to highlight, given by the columns that hold its offset and its text."""

    start: str
    text: str
    title: Wording = ""


class Field(Spec, frozen=True):
    name: str
    title: Wording = ""
    blank: str = ""
    current_blank: str = ""
    marks: list[Mark] = []
    optional: bool = False
    output: bool = False  # a system's, in a study


class Label(Spec, frozen=True):
    value: str
    name: Wording = ""
    hint: Wording = ""
    aliases: list[str] = []
    keys: list[str] = []

    def shown(self, language: Language = "en") -> str:
        return worded(self.name, language) or self.value


class Scale(Spec, frozen=True):
    """With a step of 0, any number between the ends is on it."""

    low: float
    high: float
    step: float = 1


class Data(Spec, frozen=True):
    layout: str = "table"
    settings: dict[str, str] = {}
    header: list[str] = []
    sheet: str = ""
    folders: list[str] = []
    splits: dict[str, list[FileSet]] = {}
    unlabelled: list[str] = []
    training: list[FileSet] = []
    training_for: dict[str, list[FileSet]] = {}
    reserve: list[FileSet] = []
    id: list[str] = []
    gold: str = ""
    gold_form: Literal["index", "position", "text"] = "index"
    gold_after: str = ""
    gold_columns: list[str] = []
    empty_gold: Literal["skip", "none"] = "skip"
    no_gold: list[str] = []
    gold_optional: bool = False
    options: list[str] = []
    passage: str = ""
    tags: list[str] = []
    stratify: str = ""
    subjects: dict[str, dict[str, str]] = {}
    outputs: list[str] = []
    empty_output: Literal["", "skip", "none"] = ""
    budget: Positive | None = None
    checks: list[FileSet] = []


class Filters(Spec, frozen=True):
    field: str = ""
    min_length: Count | None = None
    max_length: Positive | None = None
    variety: Variety | None = None
    code_switched: bool | None = None


class Submission(Spec, frozen=True):
    stems: dict[str, str]
    shape: Literal["lines", "object"] = "lines"
    key: str = "label"
    type: Literal["string", "integer"] = "string"
    split: str = "test"
    older: dict[str, str] = {}


class Task(Spec, frozen=True):
    name: str
    fields: Annotated[list[Field], Meta(min_length=1)]
    kind: str = "choice"
    metric: str = ""
    title: Wording = ""
    question: Wording = ""
    guidelines: Wording = ""
    notice: Wording = ""
    credit: str = ""
    variety: Variety = "mandarin"
    labels: list[Label] = []
    scale: Scale | None = None
    criteria: list[Label] = []
    side_by_side: bool = False
    data: Data = Data()
    filters: Filters = Filters()
    traits: list[Trait] = []
    aids: list[Aid] = []
    tests_reading: bool = False
    together: bool = False
    optional: bool = False
    submission: Submission | None = None

    @property
    def outputs(self) -> list[str]:
        """The fields that show systems' outputs, if it is a task of judging."""
        return [field.name for field in self.fields if field.output]

    @property
    def criterion_values(self) -> list[str]:
        """A task with no criteria has one, which has no name."""
        return [each.value for each in self.criteria] or [""]

    @property
    def language(self) -> Language:
        """The Chinese that its annotators most likely read."""
        return "zh-Hant" if self.variety == "cantonese" else "zh-Hans"


def columns_of(task: Task) -> list[str]:
    data = task.data
    names = [*data.id, *(data.gold_columns or [data.gold]), *data.options, *data.outputs, data.passage, *data.tags]
    for field in task.fields:
        names += [
            field.name,
            field.current_blank,
            *(n for mark in field.marks for n in (mark.start, mark.text)),
        ]
    return [name for name in dict.fromkeys(names) if name]


class Published(Spec, frozen=True):
    name: str
    scores: dict[str, float]
    human: bool = False


class Protocol(Spec, frozen=True):
    name: str
    title: str = ""
    tasks: list[str] = []
    extra_tasks: list[str] = []
    discover: Literal["", "cleva"] = ""
    training: Count = 30
    validation: Positive | Literal["all"] = 100
    or_fewer: bool = False
    quorum: Positive = 3
    minimum_panel: Positive = 3
    pass_mark: Annotated[float, Meta(ge=0, le=100)] | None = None
    pass_mark_binds: bool = False
    consent: Wording = ""
    published_source: str = ""
    published: list[Published] = []
