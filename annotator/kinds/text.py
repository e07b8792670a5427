"""Typed answers: a short exact answer, a Jyutping reading, or a translation."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from annotator.errors import UserError
from annotator.kinds.base import Kind
from annotator.language.jyutping import Syllable, syllables
from annotator.records import Gold
from annotator.text import fold, shortened

_FAULTS = {
    "spelling": "is not a Jyutping syllable",
    "no-tone": "lacks a tone number",
    "tone": "has a tone outside 1 to 6",
}


class ShortText(Kind):
    metrics = ("em",)
    input = "text"

    def normalise(self, answer: str) -> str:
        return fold(answer)

    def scores(self, answer: str, gold: Gold) -> dict[str, float]:
        return {"em": float(fold(answer) in map(fold, gold))}

    def closeness(self, answer: str, other: str) -> float:
        first, second = set(fold(answer)), set(fold(other))
        return len(first & second) / (len(first | second) or 1)


class Jyutping(Kind):
    metrics = ("word", "syllable", "toneless")
    input = "jyutping"
    tests_reading = True

    @property
    def metric(self) -> str:
        return "word"

    def read_gold(self, raw: object, options: Sequence[str]) -> Gold:
        return tuple(dict.fromkeys(self.check(each, options) for each in super().read_gold(raw, options)))

    def check(self, typed: object, options: Sequence[str]) -> str:
        answer = super().check(typed, options)
        for syllable in syllables(answer) or [Syllable(answer, "", "", "", "spelling")]:
            if syllable.fault:
                raise UserError(
                    f"'{shortened(syllable.typed)}' {_FAULTS[syllable.fault]}.",
                    "Write each syllable with its tone, as in nei5 hou2.",
                )
        return self.normalise(answer)

    def normalise(self, answer: str) -> str:
        return " ".join(syllable.typed for syllable in syllables(answer))

    def scores(self, answer: str, gold: Gold) -> dict[str, float]:
        given = syllables(answer)
        references = [syllables(reference) for reference in gold]
        return {
            "word": float(given in references),
            "syllable": max(_share_right(given, reference) for reference in references),
            "toneless": float(_toneless(given) in map(_toneless, references)),
        }

    def closeness(self, answer: str, other: str) -> float:
        return self.scores(answer, (other,))["syllable"]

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


def _toneless(sounds: list[Syllable]) -> str:
    return "".join(syllable.toneless for syllable in sounds)


class Translation(Kind):
    metrics = ("chrf",)
    input = "text"
    hub_task = "translation"
    all_or_nothing = False
    votes = False

    @cached_property
    def _chrf(self) -> Any:
        from sacrebleu.metrics import CHRF

        return CHRF()

    def normalise(self, answer: str) -> str:
        return " ".join(answer.split())

    def scores(self, answer: str, gold: Gold) -> dict[str, float]:
        return {"chrf": self._chrf.sentence_score(answer, list(gold)).score / 100}

    def corpus_scores(self, answers: Sequence[str], golds: Sequence[Gold]) -> dict[str, float]:
        from sacrebleu.metrics import BLEU

        most = max(map(len, golds))
        streams = [[gold[index] if index < len(gold) else None for gold in golds] for index in range(most)]
        return {
            "corpus_chrf": self._chrf.corpus_score(answers, streams).score / 100,
            "bleu": BLEU(tokenize="zh", force=True).corpus_score(answers, streams).score / 100,
        }
