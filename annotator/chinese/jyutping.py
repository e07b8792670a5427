"""Jyutping as people type it. Kept apart from pycantonese, which is too heavy to load in the app."""

import re
import unicodedata
from typing import NamedTuple

_CHUNK = re.compile(r"([a-z]+)(\d*)|[^\s\-',./]")
_SYLLABLE = re.compile(
    r"(gw|kw|ng|[bpmfdtnlgkhwzcsj])?((?:aa|oe|eo|yu|[aeiou])(?:ng|[iumnptk])?)|(h)?(m|ng)",
)


class Syllable(NamedTuple):
    """`fault` is "", "spelling", "no_tone" or "tone"."""

    typed: str
    onset: str
    final: str
    tone: str
    fault: str

    @property
    def toneless(self) -> str:
        return self.onset + self.final


def syllables(typed: str) -> list[Syllable]:
    found = []
    for chunk in _CHUNK.finditer(unicodedata.normalize("NFKC", typed).lower()):
        letters, tone = chunk[1] or chunk[0], chunk[2] or ""
        sound = _SYLLABLE.fullmatch(letters)
        if sound:
            fault = "" if tone in tuple("123456") else "tone" if tone else "no_tone"
            found.append(Syllable(chunk[0], sound[1] or sound[3] or "", sound[2] or sound[4], tone, fault))
        else:
            # `neihou2` is two syllables of which the first lacks its tone.
            run_together = re.fullmatch(
                f"(?:{_SYLLABLE.pattern})(?:(?=[^aeiouy]+[aeiou])(?:{_SYLLABLE.pattern})){{1,3}}", letters
            )
            found.append(Syllable(chunk[0], "", letters, tone, "no_tone" if run_together else "spelling"))
    return found
