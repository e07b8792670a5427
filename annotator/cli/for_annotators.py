"""Annotators run some commands themselves, so in a Chinese locale the advice is in Chinese."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotator.core.errors import UserError
from annotator.core.languages import Language
from annotator.i18n.locales import system_language
from annotator.i18n.texts import Texts


@contextmanager
def for_an_annotator(language: Language | None = None) -> Iterator[Texts]:
    say = Texts(language or system_language())
    try:
        yield say
    except UserError as error:
        raise error if say.language == "en" else UserError(error.problem, say("check_or_ask")) from None
