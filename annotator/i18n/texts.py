"""Saying things in the language of the moment."""

import gettext
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polib

from annotator.core.languages import Language, Wording, is_chinese, worded
from annotator.core.spec import Label


class Catalogue(NamedTuple):
    """Each text has one form, or several of which `plural` picks one by the value of `count`."""

    forms: dict[str, list[str]]
    plural: Callable[[int], int]


@cache
def catalogue(language: Language, folder: str = "") -> Catalogue:
    entries = polib.pofile(str(Path(__file__).parent / folder / f"{language}.po"), encoding="utf-8")
    rule = entries.metadata["Plural-Forms"].partition("plural=")[2].rstrip("; ")
    forms = {each.msgid: list(each.msgstr_plural.values()) or [each.msgstr] for each in entries}
    return Catalogue(forms, gettext.c2py(rule))


class Texts:
    """Those of the screens, unless `folder` names other catalogues."""

    def __init__(self, language: Language, folder: str = "") -> None:
        self.language, self._folder = language, folder

    def __call__(self, name: str, /, **values: object) -> str:
        texts, plural = catalogue(self.language, self._folder)
        forms, count = texts[name], values.get("count")
        return forms[plural(count) if len(forms) > 1 and isinstance(count, int) else 0].format(**values)

    def wording(self, wording: Wording) -> str:
        """A protocol's own text."""
        return worded(wording, self.language)

    def label(self, label: Label | None, *, gloss: bool = True) -> str:
        """Annotators know labels by their Chinese names, so another language comes beside those. None is no answer."""
        if label is None:
            return self("abstained")
        if is_chinese(self.language):
            return label.shown(self.language)
        chinese, own = label.shown("zh-Hans"), label.shown(self.language)
        return f"{chinese} {own}" if gloss and own != chinese else chinese
