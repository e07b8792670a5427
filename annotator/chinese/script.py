"""Simplified and Traditional characters."""

import unicodedata
from collections.abc import Callable
from functools import cache

from annotator.core.lazy import lazy_module
from annotator.core.text import label_form, letters_in

opencc = lazy_module("opencc")
_HALF_WIDTH = str.maketrans("。、“”「」‘’『』", ".,\"\"\"\"''''")


@cache
def _converter(config: str) -> Callable[[str], str]:
    convert: Callable[[str], str] = opencc.OpenCC(config).convert
    return convert


def _convert(config: str, text: str) -> str:
    return "\0".join(map(_converter(config), text.split("\0")))  # OpenCC stops at a NUL


def simplified(text: str) -> str:
    return _convert("t2s", text)


def loose_form(cell: object) -> str:
    """`label_form`, in one script."""
    form = label_form(cell)
    return form if form.isascii() else simplified(form)


def traditional(text: str) -> str:
    return _convert("s2tw", text).translate(str.maketrans("“”", "「」"))


def one_script(text: str) -> str:
    """Simplified, with half-width punctuation. It is for comparing, never for showing."""
    text = unicodedata.normalize("NFKC", text).translate(_HALF_WIDTH)
    # Taiwan and Hong Kong each have variants (著, 衞) that the plain table leaves alone.
    return text if text.isascii() else _convert("tw2s", _convert("hk2s", text)).replace("著", "着")


def skeleton(text: str) -> str:
    """The letters of a text in one script, so that spacing, punctuation and script make no difference."""
    return one_script(letters_in(unicodedata.normalize("NFKC", text).casefold()))
