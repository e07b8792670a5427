"""What the rest of the product asks of an answer kind."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from annotator.errors import UserError
from annotator.records import Gold
from annotator.spec import Label, Language, Task
from annotator.text import cell_text

MAX_ANSWER = 20_000


class Kind(ABC):
    """The defaults suit answers that are free text."""

    metrics: tuple[str, ...]  # the first is the headline
    input: str  # the module of tui/inputs/ that takes such answers
    hub_task = "text-generation"  # what Hugging Face calls such a task
    categorical = False  # answers come from a short list
    all_or_nothing = True  # the headline metric is 0 or 1
    votes = True  # people can be expected to give the very same answer
    selects_text = False
    tests_reading = False

    def __init__(self, task: Task) -> None:
        self.task = task

    @property
    def metric(self) -> str:
        return self.task.metric or self.metrics[0]

    def read_gold(self, raw: object, options: Sequence[str]) -> Gold:
        """A source cell as a gold, which is empty if the cell has none."""
        references = raw if isinstance(raw, list) else [raw]
        if any(isinstance(each, list | dict) for each in references):
            raise UserError("the gold is not text or a list of texts.", "Check the gold column's name.")
        texts = (str(each).strip() for each in references if each is not None)
        return tuple(dict.fromkeys(text for text in texts if text and text not in self.task.data.no_gold))

    def merge_golds(self, first: Gold, second: Gold) -> Gold:
        """The gold of an item that two rows show; empty if they cannot both be right."""
        return tuple(sorted({*first, *second}))

    def check(self, typed: object, options: Sequence[str]) -> str:
        """An answer as it is stored, or an error that says what is wrong with it."""
        answer = typed.strip() if isinstance(typed, str) else cell_text(typed)
        if not answer or len(answer) > MAX_ANSWER:
            raise UserError(f"an answer has 1 to {MAX_ANSWER:,} characters.", "Mend this one.")
        return answer

    @abstractmethod
    def normalise(self, answer: str) -> str:
        """The form in which answers are voted on. Answers with one form have the same scores."""

    @abstractmethod
    def scores(self, answer: str, gold: Gold) -> dict[str, float]:
        """Each of `metrics`, from 0 to 1."""

    def score(self, answer: str | None, gold: Gold) -> float:
        return 0.0 if answer is None else self.scores(answer, gold)[self.metric]

    def closeness(self, answer: str, other: str) -> float:
        return self.score(answer, (other,))

    def corpus_scores(self, answers: Sequence[str], golds: Sequence[Gold]) -> dict[str, float]:
        """Metrics of one answerer that are not a mean over items."""
        return {}

    def confusions(self, answer: str, gold: Gold) -> Iterator[tuple[str, str, str]]:
        """What a wrong answer mixed up: the aspect, the gold's value and the answer's."""
        return iter(())

    def choices(self, options: Sequence[str]) -> list[Label]:
        return []

    def shown(self, answer: str, options: Sequence[str], language: Language = "en") -> str:
        return answer

    def exported_gold(self, gold: Gold) -> str | list[str] | None:
        return list(gold) or None
