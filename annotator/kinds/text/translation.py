"""A translation, scored by sacrebleu."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from annotator.chinese.script import one_script
from annotator.core.lazy import lazy_module
from annotator.core.records import Gold, Item
from annotator.core.spec import Task
from annotator.kinds.answer_type import reply_texts
from annotator.kinds.kind import Kind, headline_first
from annotator.kinds.text.typed import Text
from annotator.scoring.distances import NoDistance
from annotator.scoring.metrics import Case, MeanMetric, WholeMetric
from annotator.scoring.reducers import EachAlone

sacrebleu = lazy_module("sacrebleu.metrics")


class Translation(Text):
    def key(self, value: str) -> str:
        return " ".join(value.split())

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[str | None]:
        return {self.read_prediction(text, ()) for text in reply_texts.long_answers(reply, item.text)}


@cache
def _scorer(name: str) -> Any:
    return sacrebleu.CHRF() if name == "chrf" else sacrebleu.BLEU(tokenize="zh", force=True)


def _sentence_chrf(form: Callable[[str], str], answer: str, gold: Gold) -> float:
    return float(_scorer("chrf").sentence_score(form(answer), list(map(form, gold))).score) / 100


def _corpus_score(name: str, form: Callable[[str], str], cases: Sequence[Case]) -> float:
    """An abstention is an empty translation."""
    sentences = [each for each in cases for _ in range(round(each.weight))]
    most = max(len(each.gold) for each in sentences)
    streams = [
        [form(each.gold[index]) if index < len(each.gold) else None for each in sentences] for index in range(most)
    ]
    return float(_scorer(name).corpus_score([form(each.answer or "") for each in sentences], streams).score) / 100


def make(task: Task, metric: str) -> Kind:
    chrf = MeanMetric("chrf", partial(_sentence_chrf, one_script), right_or_wrong=False)
    return Kind(
        answer=Translation(task),
        metrics=headline_first(
            metric,
            chrf,
            MeanMetric("chrf_unfolded", partial(_sentence_chrf, str), right_or_wrong=False),
            WholeMetric("corpus_chrf", partial(_corpus_score, "chrf", one_script)),
            WholeMetric("bleu", partial(_corpus_score, "bleu", one_script)),
            WholeMetric("bleu_unfolded", partial(_corpus_score, "bleu", str)),
        ),
        reducer=EachAlone(lambda answer, other: chrf.score(answer, (other,))),
        distance=NoDistance("free text is not expected to match word for word"),
        hub_task="translation",
    )
