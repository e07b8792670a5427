import re
from pathlib import Path
from typing import get_args

import pytest

import annotator
from annotator.core.languages import LANGUAGES
from annotator.i18n.locales import language_of
from annotator.i18n.texts import Texts, catalogue
from annotator.labelling.refusals import Reason

FOLDERS = ["", "console", "new_study", "methods", "page", "workbook"]
FILES = [path for ending in ("py", "html") for path in Path(annotator.__file__).parent.rglob(f"*.{ending}")]
SOURCE = "".join(path.read_text(encoding="utf-8") for path in FILES)


@pytest.mark.parametrize("folder", FOLDERS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_catalogue_has_every_text_with_the_same_placeholders(language, folder):
    def placeholders(texts):
        return {name: set(re.findall(r"{\w+}", forms[-1])) for name, forms in texts.forms.items() if all(forms)}

    assert placeholders(catalogue(language, folder)) == placeholders(catalogue("en", folder))


def test_every_text_that_the_code_names_is_there():
    named = re.findall(r"""(?:(?<!role.)say|not_taken)\(["'](\w+)["'][,)]""", SOURCE) + re.findall(
        r'Key\("[^"]*", "(\w+)"', SOURCE
    )
    known = {name for each in FOLDERS for name in catalogue("en", each).forms}
    assert len(named) > 100 and {*named, *get_args(Reason)} - known == set()


def test_a_count_picks_the_form():
    assert [Texts("en")("more_below", count=count) for count in (1, 2)] == [
        "▼ 1 more line: PgDn",
        "▼ 2 more lines: PgDn",
    ]


@pytest.mark.parametrize(
    ("name", "language"),
    {
        "zh_CN.UTF-8": "zh-Hans",
        "zh_HK.UTF-8": "zh-Hant",
        "zh-TW": "zh-Hant",
        "zh-Hans-HK": "zh-Hans",
        "yue_HK": "zh-Hant",
        "Chinese (Traditional)_Hong Kong SAR": "zh-Hant",
        "en_HK.UTF-8": "en",
        "C": "en",
    }.items(),
)
def test_the_language_follows_the_locale(name, language):
    assert language_of(name) == language
