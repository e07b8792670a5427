"""Word boundaries and pinyin for Mandarin, in either script."""

import warnings
from functools import cache
from typing import Any

from annotator.chinese.script import simplified
from annotator.core.lazy import lazy_module

jieba, pypinyin = lazy_module("jieba"), lazy_module("pypinyin")


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tokenizer = jieba.Tokenizer()
    # Built by hand: `initialize` logs, and keeps a cache in a folder that other users share.
    with tokenizer.get_dict_file() as dictionary:
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(dictionary)
    tokenizer.initialized = True
    return tokenizer


def _in_dictionary_script(text: str) -> str:
    converted = simplified(text)
    return converted if len(converted) == len(text) else text


def word_starts(text: str) -> list[int]:
    return [start for _, start, _ in _tokenizer().tokenize(_in_dictionary_script(text))]


def readings(text: str) -> list[str]:
    """Pinyin with tone marks for each code point; empty where there is none."""
    syllables: list[str] = pypinyin.lazy_pinyin(
        _in_dictionary_script(text), pypinyin.Style.TONE, errors=lambda other: [""] * len(other)
    )
    return syllables if len(syllables) == len(text) else [""] * len(text)
