"""Finding a label among many as an input method finds a word: type its initials, pick by digit."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import product
from string import ascii_lowercase

from annotator.language.traits import HAN
from annotator.text import fold

PAGE = 9
ONE_KEY = 10  # up to this many options have a digit each, and need no search
_PIECES = re.compile(f"[{HAN}]+|[a-z]+")


def matches(query: str, keys: Sequence[Sequence[str]]) -> list[int]:
    """Whole matches first, then beginnings, then the rest; otherwise in the order given."""
    query = fold(query).replace(" ", "")
    anywhere = len(query) > 2 or not query.isascii()  # two letters occur inside too many words
    ranks = [
        min(
            (
                0 if key == query else 1 if key.startswith(query) else 2
                for key in own
                if key.startswith(query) or (anywhere and query in key)
            ),
            default=None,
        )
        for own in keys
    ]
    return [index for rank in range(3) for index, own in enumerate(ranks) if own == rank]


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


def rank(query: str, keys: Sequence[Sequence[str]]) -> list[int]:
    """`matches`, with the labels whose own code this is in front."""
    code = fold(query)
    return sorted(matches(query, keys), key=lambda index: keys[index][0] != code)


def _keys_of(name: str, cantonese: bool) -> list[str]:
    from annotator.language import mandarin

    name = fold(name)
    readers = [mandarin.readings]
    if cantonese:
        from annotator.language import cantonese as jyutping

        readers.insert(0, jyutping.readings)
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
