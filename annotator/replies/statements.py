"""Where a reply says that its answer comes next. The text is in the form that `one_script` gives."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from annotator.chinese.script import one_script

_IS = (
    r"(?:(?:应该|应当|应|就|则|即|显然|自然|最有可能|很可能|可能|会){0,2}(?:是|为|系|选择?)"
    r"|(?:here )?(?:is|are|would be|should be|=))"
)
_MARKED = r"\\boxed ?\{|<answer>|\"(?:answer|答案)\" ?:|(?<!#)#### ?(?=[-$¥\d]|[a-z]\b|[零一二两三四五六七八九十廿])"
_SAID = rf"(?:答案|\banswers?)(?: ?{_IS}|[\"\]】]| ?:| ?\n)|(?<![^\s.,])(?:回答|回应|回复|答|response) ?:"
_MARKDOWN = re.compile(r"\*\*|__|`|\\(?:text|textbf|mathrm|mathbf)(?=\{)|\\[()\[\]]")
_BEFORE_DIGIT = re.compile(r"(?<!\d)，(?=\d)|[。、](?=\d)|。(?=[A-Za-z])")  # or they would join a number or a word
_FILLER = re.compile(r"[\s:\"'(\[【{<*]{0,12}")
_CLAUSE_BREAK = re.compile(r"[,.;!?\n]")
# A clause that has one of these only supposes, denies or reports an answer.
_NOT_MEANT = re.compile(
    "以为|误认|误选|有人|多人|人会|与其|无法|\\bwhether\\b|如果|假如|假设|假使|若|也许|或许|是否|是不是|系咪|错误[的嘅]?$|不正确[的嘅]?$|唔正确嘅?$|排除"
    r"|[不别唔非](?:要|应该?|能|可以|可能|会|好)?$"
    r"|\bif\b|\bmaybe\b|\bmight\b|\bwrong $|\bincorrect $|\bnot $|n't $|\bthink(?:s|ing)? that $"
)
CONCLUDES = r"因此|所以|因而|综上|故|由[上此]可[知见]|总之|\btherefore\b|\bthus\b|\bhence\b|\bso,? the\b"
_FINAL = re.compile(
    rf"(?:最终|更正|修正|\bfinal)[^,.\n]{{0,6}}$|(?<![^\s.,;])(?:{CONCLUDES})[, ]{{0,2}}[^,.\n]{{0,18}}$", re.I
)
_SUPPOSED = re.compile(r"(?:如果|假如|要是|\bif\b)[^.\n]{0,40}(?:那么|咁|则|就|then)[^.\n]{0,8}$", re.I)
# Words with which a reply takes an answer back, or adds another.
_SECOND_THOUGHT = re.compile(
    r"更正|改[为成选]|等等|[也亦又]可能|[也亦]可以|或者|\bwait\b|\bactually\b|\bcorrection\b|\bor maybe\b", re.I
)
_ASKED = re.compile(r"[\s\"')\]]{0,3}(?:吗|么|呢 ?\?|\?)")
_CLAUSE, _SOON = 24, 40
_Value = TypeVar("_Value", bound=Hashable)


class Statement(NamedTuple):
    """`start` is where the answer starts. One that is `final` overrules those before it."""

    start: int
    final: bool


def plain(reply: str) -> str:
    return _MARKDOWN.sub("", one_script(_BEFORE_DIGIT.sub(r"\g<0> ", reply))).strip()


def cues(*others: str) -> re.Pattern[str]:
    """The usual ways to announce an answer, and any others. `{is}` stands for the ways to say "is"."""
    return re.compile("|".join([_MARKED, _SAID, *(each.replace("{is}", _IS) for each in others)]), re.I)


def clause_before(text: str, position: int) -> str:
    return _CLAUSE_BREAK.split(text[max(position - _CLAUSE, 0) : position])[-1].lower()


def is_asked(text: str, end: int) -> bool:
    return bool(_ASKED.match(text, end))


def past_filler(text: str, position: int) -> int:
    found = _FILLER.match(text, position)
    return found.end() if found else position


def statements(text: str, pattern: re.Pattern[str]) -> Iterator[Statement]:
    for cue in pattern.finditer(text):
        before = clause_before(text, cue.start())
        if not (_NOT_MEANT.search(before) or _SUPPOSED.search(text[max(cue.start() - 60, 0) : cue.start()])):
            is_final = cue[0].startswith("####") or _FINAL.search(text[max(cue.start() - 30, 0) : cue.start()])
            yield Statement(past_filler(text, cue.end()), bool(is_final))


def stated(
    text: str,
    pattern: re.Pattern[str],
    read: Callable[[int], set[_Value]],
    within: Callable[[int, int], set[_Value]],
    opening: Iterable[_Value] = (),
) -> set[_Value]:
    """Every answer that the text stands by. `read` gives those at a position, `within` those in a stretch."""
    found = set(opening)
    last = 0
    for start, final in statements(text, pattern):
        if answers := read(start):
            found, last = answers if final else found | answers, start
    if found and (doubt := _SECOND_THOUGHT.search(text, last, last + _SOON)):
        return found | within(doubt.end(), doubt.end() + _CLAUSE + 8)
    return found
