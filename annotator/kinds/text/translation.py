"""A translation, scored by sacrebleu."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any

from annotator.chinese.script import one_script
from annotator.core.lazy import lazy_module
from annotator.core.records import Gold, Item
from annotator.core.spec import Task
from annotator.kinds.answer_type import reply_texts
from annotator.kinds.kind import Kind, headline_first
from annotator.kinds.text.typed import Text
from annotator.scoring.arrays import Floats, np
from annotator.scoring.distances import NoDistance
from annotator.scoring.metrics import Cases, MeanMetric, Scorer, WholeMetric
from annotator.scoring.reducers import EachAlone

sacrebleu = lazy_module("sacrebleu.metrics")
_MOST_REMEMBERED = 200_000
_folded = lru_cache(maxsize=_MOST_REMEMBERED)(one_script)


class Translation(Text):
    def key(self, value: str) -> str:
        return " ".join(value.split())

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[str | None]:
        return {self.read_prediction(text, ()) for text in reply_texts.long_answers(reply, item.text)}


@cache
def _scorer(name: str) -> Any:
    return sacrebleu.CHRF() if name == "chrf" else sacrebleu.BLEU(tokenize="zh", force=True)


@lru_cache(maxsize=64)
def _references(name: str, gold: tuple[str, ...]) -> Any:
    return _scorer(name)._cache_references([[each] for each in gold])[0]


@lru_cache(maxsize=_MOST_REMEMBERED)
def _counts(name: str, answer: str, gold: tuple[str, ...]) -> Any:
    """Of n-grams. Counting is nearly all of the work, and the sentence, corpus and unfolded scores share it."""
    scorer = _scorer(name)
    return scorer._compute_segment_statistics(scorer._preprocess_segment(answer), _references(name, gold))


def _sentence_chrf(form: Callable[[str], str], answer: str, gold: Gold) -> float:
    counts = _counts("chrf", form(answer), tuple(map(form, gold)))
    return float(_scorer("chrf")._compute_score_from_stats(counts).score) / 100


def _corpus_scorer(name: str, form: Callable[[str], str], cases: Cases) -> Scorer:
    """From each sentence's counts, as in sacrebleu's own paired tests. An abstention is an empty translation."""
    scorer = _scorer(name)
    by_pair = [_counts(name, form(answer or ""), tuple(map(form, gold))) for answer, gold in cases.pairs]
    columns = np.array(by_pair, float)[cases.pair].T

    def score(weights: Floats) -> Floats:
        by_person = np.array([cases.sums(weights * column) for column in columns]).T.tolist()
        return np.array([min(scorer._compute_score_from_stats(own).score / 100, 1) for own in by_person])

    return score


def make(task: Task, metric: str) -> Kind:
    chrf = MeanMetric("chrf", partial(_sentence_chrf, _folded), right_or_wrong=False)
    return Kind(
        answer=Translation(task),
        metrics=headline_first(
            metric,
            chrf,
            MeanMetric("chrf_unfolded", partial(_sentence_chrf, str), right_or_wrong=False),
            WholeMetric("corpus_chrf", partial(_corpus_scorer, "chrf", _folded)),
            WholeMetric("bleu", partial(_corpus_scorer, "bleu", _folded)),
            WholeMetric("bleu_unfolded", partial(_corpus_scorer, "bleu", str)),
        ),
        reducer=EachAlone(lambda answer, other: chrf.score(answer, (other,))),
        distance=NoDistance("free text is not expected to match word for word"),
        hub_task="translation",
    )
