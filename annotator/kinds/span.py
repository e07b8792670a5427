"""A stretch of the passage, scored as CMRC2018 and CLUE score it."""

import re
from difflib import SequenceMatcher

from annotator.kinds.base import Kind
from annotator.records import Gold

_DELETED = str.maketrans("", "", "-:_*^/\\~`+=，。：？！“”；’《》·、「」（）－～『』")
_HAN_OR_RUN = re.compile("([\u4e00-\u9fa5])|[^\u4e00-\u9fa5]+")
# The Penn Treebank splits that can still occur once the marks above are gone.
_SPLIT_OFF = re.compile(r"""(\.\.\.|[;@#$%&?!\[\](){}<>"«»‘„]|,(?!\d)|(?<=[^.])\.(?=[\])}>"']*\s*$)|(?<=\w)'s\b)""")


class Span(Kind):
    metrics = ("em", "f1")
    input = "span"
    hub_task = "question-answering"
    selects_text = True

    @property
    def all_or_nothing(self) -> bool:  # type: ignore[override]
        return self.metric == "em"

    def normalise(self, answer: str) -> str:
        return answer.lower().strip().translate(_DELETED)

    def scores(self, answer: str, gold: Gold) -> dict[str, float]:
        answer = self.normalise(answer)
        references = [self.normalise(reference) for reference in gold]
        return {"em": float(answer in references), "f1": max(_f1(answer, each) for each in references)}

    def closeness(self, answer: str, other: str) -> float:
        return self.scores(answer, (other,))["f1"]


def _tokens(text: str) -> list[str]:
    runs = _HAN_OR_RUN.finditer(text)
    return [token for run in runs for token in ([run[1]] if run[1] else _SPLIT_OFF.sub(r" \1 ", run[0]).split())]


def _f1(answer: str, reference: str) -> float:
    given, wanted = _tokens(answer), _tokens(reference)
    overlap = SequenceMatcher(None, given, wanted, autojunk=False).find_longest_match().size
    return 2 * overlap / (len(given) + len(wanted)) if overlap else 0.0
