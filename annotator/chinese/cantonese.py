"""Word boundaries and automatic Jyutping for Cantonese. Good enough for an aid, never for a gold."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any

import pycantonese
from pycantonese.data.rime_cantonese import CHARS_TO_JYUTPING

from annotator.chinese.segmenter import segmenter
from annotator.chinese.traits import HAN

_RUNS = re.compile(f"([{HAN}]+)|[A-Za-z0-9]+|.", re.DOTALL)
_SYLLABLE = re.compile(r"[a-z]+[1-6]")
_WEIGHT_OF_A_USE = 10


def word_starts(text: str) -> list[int]:
    return [start for start, _, _ in _words(text)]


def readings(text: str) -> list[str]:
    """Jyutping for each code point; empty where there is none."""
    found = [""] * len(text)
    words = [(start, word) for start, word, han in _words(text) if han]
    romanised = pycantonese.characters_to_jyutping([word for _, word in words]) if words else []
    for (start, word), (_, jyutping) in zip(words, romanised, strict=True):
        syllables = _SYLLABLE.findall(jyutping or "")
        if len(syllables) == len(word):
            found[start : start + len(word)] = syllables
    return found


def _words(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each word's start, the word, and whether it is in Chinese characters."""
    for run in _RUNS.finditer(text):
        start = run.start()
        for word in _segmenter().cut(run[0], HMM=False) if run[1] else [run[0]]:
            yield start, word, bool(run[1])
            start += len(word)


@cache
def _segmenter() -> Any:
    """On rime-cantonese's words, weighted by their uses in HKCanCor. pycantonese's own takes 400 MB to load."""
    counts = Counter(CHARS_TO_JYUTPING.keys())
    for word in pycantonese.hkcancor().words():
        counts[word] += _WEIGHT_OF_A_USE
    is_chinese = re.compile(f"[{HAN}]+").fullmatch
    return segmenter(
        BytesIO("".join(f"{word} {count}\n" for word, count in counts.items() if is_chinese(word)).encode())
    )
