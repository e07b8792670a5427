"""Which language an annotator's system asks for."""

import locale
import os
import re
import sys

from annotator.core.languages import LANGUAGES, Language


def language_of(locale_name: str) -> Language:
    first, *rest = re.split(r"[^a-z]+", locale_name.lower())
    parts = {first, *rest}
    if not parts & {"zh", "yue", "cmn", "chinese"}:
        return next((each for each in LANGUAGES if each == first), "en")
    traditional = parts & {"hant", "tw", "hk", "mo", "yue", "traditional"} and "hans" not in parts
    return "zh-Hant" if traditional else "zh-Hans"


def system_language() -> Language:
    for variable in ("ANNOTATE_LOCALE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(variable):
            return language_of(os.environ[variable])
    # Windows sets none of them, and names its locales like "Chinese (Traditional)_Hong Kong SAR".
    return language_of(locale.getlocale()[0] or "") if sys.platform == "win32" else "en"
