"""Word boundaries and pinyin for Mandarin, in either script."""

from functools import cache

from annotator.chinese.script import simplified
from annotator.chinese.segmenter import segmenter
from annotator.core.lazy import lazy_module

pypinyin = lazy_module("pypinyin")
_segmenter = cache(segmenter)


def _in_dictionary_script(text: str) -> str:
    converted = simplified(text)
    return converted if len(converted) == len(text) else text


def word_starts(text: str) -> list[int]:
    return [start for _, start, _ in _segmenter().tokenize(_in_dictionary_script(text))]


def readings(text: str) -> list[str]:
    """Pinyin with tone marks for each code point; empty where there is none."""
    syllables: list[str] = pypinyin.lazy_pinyin(
        _in_dictionary_script(text), pypinyin.Style.TONE, errors=lambda other: [""] * len(other)
    )
    return syllables if len(syllables) == len(text) else [""] * len(text)
