"""The label in a model's free-text reply."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from annotator.errors import UserError
from annotator.kinds import Kind
from annotator.spec import LANGUAGES
from annotator.text import fold

_STATED = re.compile(
    r"(?:答案|答|选项|選項|选择|選擇|answer)\s*(?:is|是|为|為)?\s*:?\s*[(\[“\"*]*([a-z]|\d+)(?![a-z\d]| [a-z])"
)
_LEADING = re.compile(r"[(\[“\"*]*([a-z]|\d+)\s*(?:[.。、:,)\]”\"*\n]|$|(?=[^\x00-\x7f]))")
_NEGATED = re.compile(r"(?:不是?|并非|並非|非|没有?|沒有?|唔係?|not |n't )$")


def read_reply(kind: Kind, reply: str, options: Sequence[str], spellings: Mapping[str, str]) -> str | None:
    """The whole reply, else a letter or number that it states or starts with, else the one label it names."""
    reply = fold(reply)
    stated = _STATED.search(reply) or _LEADING.match(reply)
    for candidate in (reply, reply.strip("。.!\"“”'"), *([stated[1]] if stated else [])):
        if candidate in spellings:
            return spellings[candidate]
        with suppress(UserError):
            label = kind.check(candidate, options)
            # A bare number may be the harness's code for a label that no gold has shown us.
            if not (candidate.isdecimal() and label in spellings.values()):
                return label
    names = {
        fold(name): label.value
        for label in kind.choices(options)
        for name in (*label.aliases, *(label.shown(language) for language in LANGUAGES))
    } | {name: label for name, label in spellings.items() if len(name) > 1}
    pattern = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if not name.isdecimal())
    mentions = list(re.finditer(f"(?<![a-z])(?:{pattern})(?![a-z])", reply)) if pattern else []
    named = {names[mention[0]] for mention in mentions}
    negated = any(_NEGATED.search(reply[: mention.start()]) for mention in mentions)
    return named.pop() if len(named) == 1 and not negated else None
