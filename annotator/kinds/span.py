"""A stretch of the passage, scored as CMRC2018 and CLUE score it."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher

from annotator.chinese.script import one_script
from annotator.core.errors import UserError
from annotator.core.records import Gold, Item, field_text
from annotator.core.spec import Task
from annotator.kinds.answer_type import FreeText, reply_texts, trimmed
from annotator.kinds.inputs import Entry, MarkText, Stretch, text_of
from annotator.kinds.kind import Kind, headline_first
from annotator.scoring.distances import Nominal
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.reducers import vote_else_closest

METRICS = ("em", "f1")
_DELETED = str.maketrans("", "", "-:_*^/\\~`+=，。：？！“”；’《》·、「」（）－～『』")
_HALF_WIDTH_MARKS = str.maketrans("", "", ",?!;()\"'")
_HAN_OR_RUN = re.compile("([\u4e00-\u9fa5])|[^\u4e00-\u9fa5]+")
# The Penn Treebank splits that can still occur once the marks above are gone.
_SPLIT_OFF = re.compile(r"""(\.\.\.|[;@#$%&?!\[\](){}<>"«»‘„]|,(?!\d)|(?<=[^.])\.(?=[\])}>"']*\s*$)|(?<=\w)'s\b)""")


def make(task: Task, metric: str) -> Kind:
    f1 = MeanMetric("f1", _best_f1, right_or_wrong=False)
    return Kind(
        answer=Span(task),
        metrics=headline_first(
            metric,
            MeanMetric("em", _exact_match, right_or_wrong=True),
            f1,
            MeanMetric("em_folded", _in_one_script(_exact_match), right_or_wrong=True),
            MeanMetric("f1_folded", _in_one_script(_best_f1), right_or_wrong=False),
        ),
        reducer=vote_else_closest(lambda answer, other: f1.score(answer, (other,))),
        distance=Nominal(),
        hub_task="question-answering",
    )


class Span(FreeText[Stretch]):
    shape = Stretch
    prompt = "prompt_span"

    def input(self, options: Sequence[str]) -> MarkText:
        return MarkText(self.task.fields[0].name)

    def searched_fields(self) -> list[str]:
        return [self.task.fields[0].name]

    def parse(self, cell: object, options: Sequence[str]) -> Stretch:
        return Stretch(trimmed(cell))

    def cell(self, value: Stretch) -> str:
        return value.text

    def key(self, value: Stretch) -> str:
        return _normalised(value)

    def from_entry(self, entry: Entry, item: Item) -> Stretch:
        text, at = trimmed(text_of(entry)), entry.at if isinstance(entry, Stretch) else None
        passage = field_text(item.fields[self.task.fields[0].name])
        if at and not (0 <= at[0] < at[1] <= len(passage) and passage[at[0] : at[1]].strip() == text):
            raise UserError("the text is not at those offsets of the passage.", "Select it again.")
        return Stretch(text, at)

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[Stretch | None]:
        passage = field_text(item.fields[self.task.fields[0].name])
        return {self.read_prediction(text, ()) for text in reply_texts.short_answers(reply, passage)}

    def to_entry(self, value: Stretch) -> Stretch:
        return value


def _normalised(answer: Stretch) -> str:
    return answer.text.lower().strip().translate(_DELETED)


def _in_one_script(score: Callable[[Stretch, Gold], float]) -> Callable[[Stretch, Gold], float]:
    def folded(answer: Stretch) -> Stretch:
        return Stretch(one_script(_normalised(answer)).translate(_HALF_WIDTH_MARKS))

    return lambda answer, gold: score(folded(answer), tuple(map(folded, gold)))


def _exact_match(answer: Stretch, gold: Gold) -> bool:
    return _normalised(answer) in map(_normalised, gold)


def _best_f1(answer: Stretch, gold: Gold) -> float:
    return max(_f1(_normalised(answer), _normalised(each)) for each in gold)


def _tokens(text: str) -> list[str]:
    runs = _HAN_OR_RUN.finditer(text)
    return [token for run in runs for token in ([run[1]] if run[1] else _SPLIT_OFF.sub(r" \1 ", run[0]).split())]


def _f1(answer: str, reference: str) -> float:
    given, wanted = _tokens(answer), _tokens(reference)
    overlap = SequenceMatcher(None, given, wanted, autojunk=False).find_longest_match().size
    return 2 * overlap / (len(given) + len(wanted)) if overlap else 0.0
