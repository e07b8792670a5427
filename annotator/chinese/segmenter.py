"""jieba's word segmenter, on any dictionary."""

import warnings
from typing import Any, BinaryIO

from annotator.core.lazy import lazy_module

jieba = lazy_module("jieba")


def segmenter(dictionary: BinaryIO | None = None) -> Any:
    """`dictionary` has a word and its count on each line. The default is jieba's own, of Mandarin."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tokenizer = jieba.Tokenizer()
    # Built by hand: `initialize` logs, and keeps a cache in a folder that other users share.
    with dictionary or tokenizer.get_dict_file() as lines:
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(lines)
    tokenizer.initialized = True
    return tokenizer
