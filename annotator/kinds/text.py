"""Typed answers: a short exact answer, a Jyutping reading, or a translation."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from annotator.chinese.jyutping import Syllable, syllables
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.records import Gold
from annotator.core.spec import Task
from annotator.core.text import fold, shortened
from annotator.kinds.answer_type import FreeText, trimmed
from annotator.kinds.inputs import Reading, TypeText
from annotator.kinds.kind import Kind
from annotator.scoring.distances import NoDistance, Nominal
from annotator.scoring.metrics import Case, MeanMetric, WholeMetric
from annotator.scoring.reducers import EachAlone, vote_else_closest

METRICS = ("em", "jyutping", "chrf")
sacrebleu = lazy_module("sacrebleu.metrics")
_FAULTS = {
    "spelling": "is not a Jyutping syllable",
    "no_tone": "lacks a tone number",
    "tone": "has a tone outside 1 to 6",
}


def make(task: Task, metric: str) -> Kind:
    return {"em": _short_text, "jyutping": _jyutping, "chrf": _translation}[metric](task)


class Text(FreeText[str]):
    shape = str

    def input(self, options: Sequence[str]) -> TypeText:
        return TypeText()

    def parse(self, cell: object, options: Sequence[str]) -> str:
        return trimmed(cell)

    def cell(self, value: str) -> str:
        return value

    def key(self, value: str) -> str:
        return fold(value)


def _short_text(task: Task) -> Kind:
    def shared_characters(answer: str, other: str) -> float:
        first, second = set(fold(answer)), set(fold(other))
        return len(first & second) / (len(first | second) or 1)

    return Kind(
        answer=Text(task),
        metrics=[MeanMetric("em", lambda answer, gold: fold(answer) in map(fold, gold), right_or_wrong=True)],
        reducer=vote_else_closest(shared_characters),
        distance=Nominal(),
    )


class Jyutping(Text):
    spoiled_by = ("readings",)

    def input(self, options: Sequence[str]) -> TypeText:
        return TypeText(short=True, tone_chart=True)

    def parse(self, cell: object, options: Sequence[str]) -> str:
        answer = trimmed(cell)
        for syllable in syllables(answer) or [Syllable(answer, "", "", "", "spelling")]:
            if syllable.fault:
                raise UserError(
                    f"'{shortened(syllable.typed)}' {_FAULTS[syllable.fault]}.",
                    "Write each syllable with its tone, as in nei5 hou2.",
                )
        return self.key(answer)

    def key(self, value: str) -> str:
        return " ".join(syllable.typed for syllable in syllables(value))

    def readings(self, typed: str, *, finished: bool) -> list[Reading]:
        """The syllable that is being typed has no fault yet."""
        found = [Reading(each.typed, each.fault and f"jyutping_{each.fault}") for each in syllables(typed)]
        if found and not finished and typed[-1].isascii() and typed[-1].isalpha():
            found[-1] = Reading(found[-1].text, unfinished=True)
        return found

    def read_prediction(self, text: str, options: Sequence[str]) -> str:
        """Nobody can ask a model to fix a syllable, so those that it got right still count."""
        return text

    def confusions(self, answer: str, gold: Gold) -> Iterator[tuple[str, str, str]]:
        given = syllables(answer)
        nearest = max(map(syllables, gold), key=lambda reference: _share_right(given, reference))
        if len(nearest) == len(given):
            for right, typed in zip(nearest, given, strict=True):
                for part in ("onset", "final", "tone"):
                    if getattr(right, part) != getattr(typed, part):
                        yield part, getattr(right, part) or "∅", getattr(typed, part) or "∅"


def _share_right(given: list[Syllable], reference: list[Syllable]) -> float:
    return sum(a == b for a, b in zip(given, reference, strict=False)) / max(len(given), len(reference), 1)


def _jyutping(task: Task) -> Kind:
    def toneless(text: str) -> str:
        return "".join(syllable.toneless for syllable in syllables(text))

    def syllables_right(answer: str, gold: Gold) -> float:
        return max(_share_right(syllables(answer), syllables(reference)) for reference in gold)

    return Kind(
        answer=Jyutping(task),
        metrics=[
            MeanMetric("word", lambda answer, gold: syllables(answer) in map(syllables, gold), right_or_wrong=True),
            MeanMetric("syllable", syllables_right, right_or_wrong=False),
            MeanMetric("toneless", lambda answer, gold: toneless(answer) in map(toneless, gold), right_or_wrong=True),
        ],
        reducer=vote_else_closest(lambda answer, other: syllables_right(answer, (other,))),
        distance=Nominal(),
    )


class Translation(Text):
    def key(self, value: str) -> str:
        return " ".join(value.split())


@cache
def _scorer(name: str) -> Any:
    return sacrebleu.CHRF() if name == "chrf" else sacrebleu.BLEU(tokenize="zh", force=True)


def _sentence_chrf(answer: str, gold: Gold) -> float:
    return float(_scorer("chrf").sentence_score(answer, list(gold)).score) / 100


def _corpus_score(name: str, cases: Sequence[Case]) -> float:
    """An abstention is an empty translation."""
    sentences = [each for each in cases for _ in range(round(each.weight))]
    most = max(len(each.gold) for each in sentences)
    streams = [[each.gold[index] if index < len(each.gold) else None for each in sentences] for index in range(most)]
    return float(_scorer(name).corpus_score([each.answer or "" for each in sentences], streams).score) / 100


def _translation(task: Task) -> Kind:
    chrf = MeanMetric("chrf", _sentence_chrf, right_or_wrong=False)
    return Kind(
        answer=Translation(task),
        metrics=[
            chrf,
            WholeMetric("corpus_chrf", partial(_corpus_score, "chrf")),
            WholeMetric("bleu", partial(_corpus_score, "bleu")),
        ],
        reducer=EachAlone(lambda answer, other: chrf.score(answer, (other,))),
        distance=NoDistance("free text is not expected to match word for word"),
        hub_task="translation",
    )
