"""What finds a label among many, as an input method finds a word: its initials, its sounds or its characters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import product
from string import ascii_lowercase

from annotator.chinese.traits import HAN
from annotator.core.lazy import lazy_module
from annotator.core.text import fold

PAGE = 9
ONE_KEY = 10  # up to this many options have a digit each, and need no search
_MANDARIN, _CANTONESE = lazy_module("annotator.chinese.mandarin"), lazy_module("annotator.chinese.cantonese")
_PIECES = re.compile(f"[{HAN}]+|[a-z]+")


def search_keys(names: Sequence[Sequence[str]], *, cantonese: bool) -> list[list[str]]:
    """What finds each label, given its names. The first key has two letters at most and puts it on the first page."""
    keys = [list(dict.fromkeys(key for name in own for key in _keys_of(name, cantonese) if key)) for own in names]
    taken = {key[:2] for own in keys for key in own}
    spare = (code for pair in product(ascii_lowercase, repeat=2) if (code := "".join(pair)) not in taken)
    holders: dict[str, int] = {}
    for own in keys:
        code = own[0][:2] if own else ""
        if not (code.isascii() and code.isalpha()) or holders.get(code, 0) == PAGE:
            code = next(spare, code)
        holders[code] = holders.get(code, 0) + 1
        own.insert(0, code)
    return keys


def _keys_of(name: str, cantonese: bool) -> list[str]:
    name = fold(name)
    readers = [_CANTONESE.readings, _MANDARIN.readings] if cantonese else [_MANDARIN.readings]
    keys = []
    for read in readers:
        sounds = [
            plain_sound(sound)
            for piece in _PIECES.findall(name)
            for sound in ([piece] if piece.isascii() else read(piece))
            if sound
        ]
        lone_word = len(sounds) == 1
        keys += [sounds[0] if lone_word else "".join(sound[:1] for sound in sounds), "".join(sounds)]
    return [*keys, name.replace(" ", "")]


@cache
def plain_sound(sound: str) -> str:
    """Without its tone, and with v for ü as input methods have it."""
    return re.sub("[^a-z]", "", unicodedata.normalize("NFD", sound).replace("u\u0308", "v"))
