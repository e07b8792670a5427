"""Word boundaries and automatic Jyutping for Cantonese. Good enough for an aid, never for a gold."""

import re
from collections.abc import Iterator

import pycantonese

from annotator.chinese.traits import HAN

_RUNS = re.compile(f"([{HAN}]+)|[A-Za-z0-9]+|.", re.DOTALL)
_SYLLABLE = re.compile(r"[a-z]+[1-6]")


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
    """The segmenter drops spaces, so it is given only runs of characters, which keeps offsets true."""
    for run in _RUNS.finditer(text):
        start = run.start()
        for word in pycantonese.segment(run[0]) if run[1] else [run[0]]:
            yield start, word, bool(run[1])
            start += len(word)
