"""The languages in which annotators can work."""

from functools import cache
from typing import Literal, get_args

# Each has a catalogue in i18n/.
Language = Literal["en", "zh-Hans", "zh-Hant"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
Wording = str | dict[Language, str]


def is_chinese(language: Language) -> bool:
    return language.startswith("zh")


@cache
def _fallbacks(language: Language) -> list[Language]:
    """The language, then the same in another script, then the rest."""
    return sorted(LANGUAGES, key=lambda each: (each != language, each.partition("-")[0] != language.partition("-")[0]))


def worded(wording: Wording, language: Language = "en") -> str:
    if isinstance(wording, str):
        return wording
    return next((wording[each] for each in _fallbacks(language) if each in wording), "")
