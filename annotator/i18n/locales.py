"""Which language an annotator's system asks for."""

import locale
import os
import re
import sys

from annotator.core.languages import LANGUAGES, Language, chinese_script


def language_of(locale_name: str) -> Language:
    code = re.split(r"[^a-z]+", locale_name.lower())[0]
    return next((each for each in LANGUAGES if each == code), chinese_script(locale_name) or "en")


def system_language() -> Language:
    for variable in ("ANNOTATE_LOCALE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(variable):
            return language_of(os.environ[variable])
    # Windows sets none of them, and names its locales like "Chinese (Traditional)_Hong Kong SAR".
    return language_of(locale.getlocale()[0] or "") if sys.platform == "win32" else "en"
