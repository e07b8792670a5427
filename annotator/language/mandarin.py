"""Word boundaries and pinyin for Mandarin, in either script."""

import warnings
from functools import cache
from typing import Any

from annotator.language.script import simplified


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    # Built by hand: `initialize` logs, and keeps a cache in a folder that other users share.
    tokenizer = jieba.Tokenizer()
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
    from pypinyin import Style, lazy_pinyin

    blanks: Any = lambda other: [""] * len(other)  # noqa: E731 - its stubs lack the documented list form
    syllables = lazy_pinyin(_in_dictionary_script(text), Style.TONE, errors=blanks)
    return syllables if len(syllables) == len(text) else [""] * len(text)
