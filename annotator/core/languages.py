"""The languages in which annotators can work."""

import re
from functools import cache
from typing import Literal, get_args

# Each has a catalogue in i18n/.
Language = Literal["en", "zh-Hans", "zh-Hant"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
Wording = str | dict[Language, str]


def chinese_script(name: str) -> Language | None:
    """For a language's code or a locale's name: the Chinese that its readers read, if any."""
    parts = set(re.split(r"[^a-z]+", name.lower()))
    if not parts & {"zh", "yue", "cmn", "chinese"}:
        return None
    traditional = parts & {"hant", "tw", "hk", "mo", "yue", "traditional"} and "hans" not in parts
    return "zh-Hant" if traditional else "zh-Hans"


@cache
def is_chinese(language: Language) -> bool:
    return chinese_script(language) is not None


@cache
def _fallbacks(language: Language) -> list[Language]:
    """The language, then Chinese for its readers, then the rest."""
    script = chinese_script(language)
    return sorted(LANGUAGES, key=lambda each: (each != language, each != script, is_chinese(each) != bool(script)))


def worded(wording: Wording, language: Language = "en") -> str:
    if isinstance(wording, str):
        return wording
    return next((wording[each] for each in _fallbacks(language) if each in wording), "")
