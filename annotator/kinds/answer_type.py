"""An answer type: a typed value, its settings, its parsing, and which input takes it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, Self, TypeVar

from annotator.core.errors import UserError
from annotator.core.languages import Language
from annotator.core.lazy import lazy_module
from annotator.core.records import Item
from annotator.core.spec import Aid, Label, Task
from annotator.core.text import cell_text, fold, json_list
from annotator.kinds.inputs import Difference, Entry, Input, Reading, text_of

reply_texts = lazy_module("annotator.replies.texts")
MAX_ANSWER = 20_000
Value = TypeVar("Value")


def trimmed(cell: object) -> str:
    text = cell.strip() if isinstance(cell, str) else cell_text(cell)
    if not text or len(text) > MAX_ANSWER:
        raise UserError(f"an answer has 1 to {MAX_ANSWER:,} characters.", "Fix this one.")
    return text


class AnswerType(ABC, Generic[Value]):
    """`shape` is the values' type, as msgspec takes it. `options` are the item's own, if it has any."""

    shape: Any
    # Reading aids that would give the answer away.
    spoiled_by: tuple[Aid, ...] = ()
    # The text in the catalogues that tells a model, or someone with a workbook, how to write an answer.
    prompt = "prompt_text"
    prompt_values: Mapping[str, str] = {}
    # Whether a harness may have its own letters or numbers for the answers.
    has_codes = False
    # Where an answer is a list, and so may hold nothing: the cell of that answer.
    empty_answer: str | None = None

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def input(self, options: Sequence[str]) -> Input: ...

    @abstractmethod
    def parse(self, cell: object, options: Sequence[str]) -> Value:
        """From a table's cell or typed text. Raises UserError, saying what is wrong with it."""

    @abstractmethod
    def cell(self, value: Value) -> str:
        """Text that `parse` reads as the same answer."""

    def key(self, value: Value) -> str:
        """Answers with one key are one answer in a vote, so they must have the same scores."""
        return self.cell(value)

    def label(self, value: Value, options: Sequence[str]) -> Label:
        """As people are shown it."""
        return Label(self.cell(value))

    def written(self, value: Value, item: Item, language: Language) -> str:
        """As a person would write it, for `parse_for`."""
        return self.label(value, item.options).shown(language)

    def means_none(self, cell: object) -> bool:
        """Whether it is a way to write the empty answer."""
        return False

    def labels_in(self, value: Value) -> list[str]:
        return [self.cell(value)]

    def differences(self, answer: Value, gold: tuple[Value, ...]) -> list[Difference]:
        """For answers that have parts."""
        return []

    def turned(self, value: Value, turn: int) -> Value:
        """The same answer with the outputs in another order, or back in the first."""
        return value

    def between(self, first: Value, second: Value) -> Value:
        """One answer for two that were given to the same item."""
        return first

    # Settings

    def check_settings(self) -> None:
        if self.task.labels or self.task.data.options or self.task.scale:
            raise UserError(f"the {self.task.kind} kind takes no labels, options or scale.", 'Set kind = "choice".')

    def implied_task(self, cells: Mapping[str, int]) -> Task:
        """The task with the settings that these answers and golds imply. Each comes with its count."""
        return self.task

    def account(self, cells: Mapping[str, int]) -> list[str]:
        """What to tell the user of how these cells are read."""
        return []

    def choices(self, options: Sequence[str]) -> list[Label]:
        """Every possible answer, where there is a list of them."""
        return []

    def chance(self, gold: tuple[Value, ...], options: Sequence[str]) -> float:
        """That of a right answer by guessing evenly."""
        return 0.0

    def searched_fields(self) -> list[str]:
        """Those in which its input moves by word and searches by sound."""
        return []

    def verbatim_fields(self) -> list[str]:
        """Those that golds point into by offset, and that must not be trimmed."""
        return []

    # Inputs

    def from_entry(self, entry: Entry, item: Item) -> Value:
        return self.parse(text_of(entry), item.options)

    def to_entry(self, value: Value) -> Entry:
        return self.cell(value)

    def readings(self, typed: str, *, finished: bool) -> list[Reading]:
        """What a short text box shows under the text. Until it is `finished`, more may be typed."""
        try:
            return [Reading(f"= {self.cell(self.parse(typed, ()))}")]
        except UserError:
            return [Reading(typed, fault="unreadable")] if finished else [Reading(typed, unfinished=True)]

    # Files

    def as_shown(self) -> Self:
        """For reading what an annotator wrote: it takes no code that they never see."""
        return self

    def parse_for(self, cell: object, item: Item) -> Value:
        """`parse`, where the item is known. So are the next two."""
        return self.parse(cell, item.options)

    def gold_for(self, raw: object, item: Item) -> tuple[Value, ...]:
        return self.read_gold(raw, item.options)

    def prediction_for(self, text: str, item: Item) -> Value | None:
        return self.read_prediction(text, item.options)

    def read_gold(self, raw: object, options: Sequence[str]) -> tuple[Value, ...]:
        """A list in a cell gives several right answers. The gold is empty if the cell has none."""
        listed = json_list(raw)
        if not isinstance(raw, list) and not (isinstance(listed, list) and all(isinstance(x, str) for x in listed)):
            listed = [raw]
        references: list[Any] = listed
        if any(isinstance(each, list | dict) for each in references):
            raise UserError("the gold is not text or a list of texts.", "Check the gold column's name.")
        texts = (str(each).strip() for each in references if each is not None)
        kept = (text for text in texts if text and fold(text) not in map(fold, self.task.data.no_gold))
        return tuple(dict.fromkeys(self.parse(text, options) for text in kept))

    def merge_golds(self, first: tuple[Value, ...], second: tuple[Value, ...]) -> tuple[Value, ...]:
        """The gold of an item that two rows show; empty if they cannot both be right."""
        return first if first == second else ()

    def exported(self, value: Value) -> object:
        """For a JSON file."""
        return self.cell(value)

    def exported_gold(self, gold: tuple[Value, ...]) -> object:
        cells = list(map(self.exported, gold))
        return cells[0] if len(cells) == 1 else cells or None

    def read_prediction(self, text: str, options: Sequence[str]) -> Value | None:
        """What cannot be read is no answer."""
        with suppress(UserError):
            return self.parse(text, options)
        return None

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[Value | None]:
        """Each answer that a model's free text can be read as giving. None is plainly no answer."""
        return {
            value for text in reply_texts.short_answers(reply) if (value := self.read_prediction(text, ())) is not None
        }

    def confusions(self, answer: Value, gold: tuple[Value, ...]) -> Iterator[tuple[str, str, str]]:
        """What a wrong answer mixed up: the aspect, the gold's value and the answer's."""
        return iter(())


class FreeText(AnswerType[Value]):
    """Answers that can be put in several ways, so that every reference that the data has is right."""

    def merge_golds(self, first: tuple[Value, ...], second: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(sorted({*first, *second}, key=self.cell))

    def exported_gold(self, gold: tuple[Value, ...]) -> object:
        return list(map(self.cell, gold)) or None
