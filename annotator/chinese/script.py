"""Simplified and Traditional characters."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from annotator.core.lazy import lazy_module

opencc = lazy_module("opencc")
_NOT_A_LETTER = re.compile(r"[\W_]+")


@cache
def _converter(config: str) -> Callable[[str], str]:
    convert: Callable[[str], str] = opencc.OpenCC(config).convert
    return convert


def _convert(config: str, text: str) -> str:
    return "\0".join(map(_converter(config), text.split("\0")))  # OpenCC stops at a NUL


def simplified(text: str) -> str:
    return _convert("t2s", text)


def traditional(text: str) -> str:
    return _convert("s2tw", text).translate(str.maketrans("“”", "「」"))


def skeleton(text: str) -> str:
    """The letters of a text in one script, so that spacing, punctuation and script make no difference."""
    letters = _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())
    # Taiwan and Hong Kong each have variants (著, 衞) that the plain table leaves alone.
    return _convert("tw2s", _convert("hk2s", letters)).replace("著", "着")
