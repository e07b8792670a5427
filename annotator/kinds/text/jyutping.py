"""A reading in Jyutping."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from annotator.chinese.jyutping import Syllable, syllables
from annotator.core.errors import UserError
from annotator.core.records import Gold, Item
from annotator.core.spec import Task
from annotator.core.text import fold, json_list, shortened
from annotator.kinds.answer_type import reply_texts, trimmed
from annotator.kinds.inputs import Reading, TypeText
from annotator.kinds.kind import Kind
from annotator.kinds.text.typed import Text
from annotator.scoring.distances import Nominal
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.reducers import vote_else_closest

_VARIANTS = re.compile(r"\s*(?:[/|;／｜；]|或)\s*")
_JYUTPING = re.compile(r"(?<![a-z])[a-z]{1,7}[1-6](?:[ -]?[a-z]{1,7}[1-6]){0,200}(?![a-z\d])")
_FAULTS = {
    "spelling": "is not a Jyutping syllable",
    "no_tone": "lacks a tone number",
    "tone": "has a tone outside 1 to 6",
}


class Jyutping(Text):
    spoiled_by = ("readings",)
    prompt = "prompt_jyutping"

    def input(self, options: Sequence[str]) -> TypeText:
        return TypeText(short=True, tone_chart=True)

    def parse(self, cell: object, options: Sequence[str]) -> str:
        answer = _with_plain_stops(trimmed(cell))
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
        typed = _with_plain_stops(typed)
        found = [Reading(each.typed, each.fault and f"jyutping_{each.fault}") for each in syllables(typed)]
        if found and not finished and typed[-1].isascii() and typed[-1].isalpha():
            found[-1] = Reading(found[-1].text, unfinished=True)
        return found

    def read_gold(self, raw: object, options: Sequence[str]) -> tuple[str, ...]:
        listed = json_list(raw)
        cells = listed if isinstance(listed, list) else [raw]
        return super().read_gold(
            [each for cell in cells for each in (_variants(cell) if isinstance(cell, str) else [cell])], options
        )

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[str | None]:
        said = reply_texts.short_answers(reply)
        for text in (" , ".join(said), reply):
            if found := _JYUTPING.findall(fold(text)):
                is_whole = len(said) == 1 and text != reply and text.isascii() and not _VARIANTS.search(text)
                return (
                    {text} if is_whole and len(text.split()) <= 2 * len(found[0].split()) else set(map(self.key, found))
                )
        return {each for each in said if each.isascii()}

    def read_prediction(self, text: str, options: Sequence[str]) -> str:
        """Nobody can ask a model to fix a syllable, so those that it got right still count."""
        return _with_plain_stops(text)

    def confusions(self, answer: str, gold: Gold) -> Iterator[tuple[str, str, str]]:
        given = syllables(answer)
        nearest = max(map(syllables, gold), key=lambda reference: _share_right(given, reference))
        if len(nearest) == len(given):
            for right, typed in zip(nearest, given, strict=True):
                for part in ("onset", "final", "tone"):
                    if getattr(right, part) != getattr(typed, part):
                        yield part, getattr(right, part) or "∅", getattr(typed, part) or "∅"


def _with_plain_stops(text: str) -> str:
    """An input method makes 。 of the key, and a full stop is no part of a syllable."""
    return text.replace("。", ".")


def _variants(gold: str) -> list[str]:
    """`nei5 hou2/lei5 hou2` lists two readings of the word, and `nei5/lei5 hou2` two of one syllable."""
    parts = _VARIANTS.split(gold.strip())
    sounds = [[each.toneless for each in syllables(part)] for part in parts]
    if len(parts) == 1 or fold(gold) == "n/a":
        return [gold]
    if len(set(map(len, sounds))) > 1:
        choices = [word.split("/") for word in "/".join(parts).split()]
        if all(len(syllables(each)) == 1 for own in choices for each in own) and math.prod(map(len, choices)) <= 64:
            return [" ".join(each) for each in product(*choices)]
    elif (
        len(sounds[0]) == 1 or " / " in gold or any(len(set(place)) < len(place) for place in zip(*sounds, strict=True))
    ):
        return parts
    raise UserError(
        f"'{shortened(gold)}' does not show where each reading starts.",
        'List them whole, as in ["nei5 hou2", "lei5 hou2"].',
    )


def _share_right(given: list[Syllable], reference: list[Syllable]) -> float:
    return sum(a == b for a, b in zip(given, reference, strict=False)) / max(len(given), len(reference), 1)


def make(task: Task, metric: str) -> Kind:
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
