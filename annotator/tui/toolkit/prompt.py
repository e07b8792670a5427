"""Asking for a text."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """`save` may refuse, which leaves the text on screen. Where `multiline`, Enter does not save.

    `text` is what was saved before, and `draft` what was typed since. `keep_draft` gets None once the two agree.
    """

    title: str
    about: str
    save: Callable[[str], object]
    text: str = ""
    subject: str = ""
    draft: str | None = None
    keep_draft: Callable[[str | None], object] | None = None
    multiline: bool = False
    then: Callable[[], object] | None = None  # after saving
    closed: Callable[[], object] | None = None  # saved or not
