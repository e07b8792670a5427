"""Which of a list of choices a reply gives."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from annotator.replies.statements import CONCLUDES, clause_before, cues, is_asked, past_filler, plain, stated
from annotator.replies.trimming import is_refusal

# What a reply gives if it picks several choices at once, where one was asked for.
SEVERAL = "\0"
_CUES = cues(
    r"\Athe (?![^.\n]{0,60}(?:wrong|incorrect|tempting))[^.\n]{1,200} is(?=[:\s]{1,4}[a-h][.)])",
    r"(?:正确|最佳|最合适|最适合|最恰当|最好|最准确|最啱|啱)[的嘅]?(?:选项|选择|说法|一项|描述)? ?{is}",
    r"(?:选择|选|拣)(?!项|择)(?:[的嘅]?{is})?",
    r"\b(?:choose|pick|select|go with)\b|\b(?:correct|best|right) (?:option|choice)(?: {is})?",
    r"\bthe correct [a-z]{1,12} is",
)
_SIGN = re.compile(
    r"(?:选项|option|choice)?[ \"(]{0,2}([a-z]|\d{1,3})"
    r"(?![a-z\d]|['.-](?![a-h][是为系项])[a-z\d](?![.:)]))[)\"\]]?(?:选?项)?",
    re.I,
)
_LETTER_AND_DOT = re.compile(r"([A-Z])\.(?=[A-Za-z\d])(?![A-H]\.)")
_JOINER = re.compile(
    r"[ \"')]{0,3}(?:, ?and\b|[,/&]|或者?|和|同埋?|及|与|还是|定系|\bor\b|\band\b"
    r"|\.\s{1,4}(?=[a-h]\.(?:\s{0,3}\n|$| {1,3}[a-h]\.))|\. {1,3}(?=[a-h]\. )| {1,3}(?=[b-h]\.[^\x00-\x7f]))"
    r"(?:是|系)?",
    re.I,
)
_RUN_OF_LETTERS = re.compile(r"[A-H]{2,6}(?![A-Za-z])")
_ENDS_SIGN = re.compile(r"[ \t]{0,3}(?:[.,:;!)\]}】>\"<(\n-]|$)|(?<=[)\"])")
_NEGATIVE = (
    r"以外|之外|的人|可以排除|谈不上|no\b|否(?!则)|impossible|"
    "不正确|不对|不符|不是|不合|不恰当|不准确|不选|错误|有误|错的|排除|唔啱|唔正确|唔系|incorrect|wrong|not correct"
)
_REJECTED = re.compile(
    rf"[ \"'):,.(-]{{0,4}}(?:选?项)?(?:[都均也是系]|is |are ){{0,2}}(?:{_NEGATIVE}|错(?=[,.;\s]|$))", re.I
)
_LINE_REJECTED = re.compile(rf"[^\n]{{1,300}}: ?(?:{_NEGATIVE})\.?\n", re.I)
_OR = re.compile("或|还是|定系|or|/", re.I)
_APPROVED = re.compile(
    r"[ \"'):,.(-]{0,4}(?:[是系为]|is (?:the )?)?(?:最?正确|啱|最佳|最合适|correct|best|right)", re.I
)
_NEGATED = re.compile(
    r"不|非|没|无|未|唔|冇|算不上|排除|以为|如果|是否|很难|看似|hardly|\bnon-|\bnot\b|n't|\bno\b|\bnever\b"
)
_NOT_NEGATING = re.compile("非常|无疑|不过|不仅|不难|毫无疑问")
_LINE_START = re.compile(r"^[ \t#>*-]{0,6}", re.M)
_ARTICLE = re.compile(r"[aiI] [a-z]|A (?!is|was|and|or|because|since|as|would|seems|fits|best)[a-z]{2}")
# What follows a choice's text where that is given as the answer, and not just used in a sentence.
_CLOSES = re.compile(
    r"[\"') ]{0,2}(?:的|嘅|个|种|关系|类别?|评价|情感|情绪|新闻|啦|呀|啊|吧|了){0,2}"
    r"(?:[ \t]{0,2}(?:[.,;!:(\n]|$)|[是系]最| is the)"
)
_LETTER = re.compile(r"(?<![A-Za-z\d°])[A-Z](?![A-Za-z\d])")
_LETTER_AFTER = re.compile(r" ?\(([A-Z])\)")
_DENIED = re.compile(
    r"(?:不是|唔系|并非|不选|与其|有人[^,.]{0,4}"
    r"|不会是|不可能是|排除|除了|以为|如果|也许|\bnot\b|n't)[^而但]{0,8}$"
)
_EXPLAINED = re.compile(r"[^\n]{1,200}\s{1,12}(?:理由|原因|因为|解[释析]|explanation|here's why|because)", re.I)
_CONCLUSION = re.compile(rf"(?<![^\s.,;!)])(?:{CONCLUDES})(?:[^.\n]|(?<=[A-Z])\.|\.(?=\d)){{1,200}}", re.I)
_THE_OTHERS = re.compile(r"其[他它余]|other (?:option|choice)|let me know", re.I)
_MOST_JOINED, _SHORT = 8, 40


class Choices:
    """`names` are choices' texts, and `signs` their letters or codes. Each leads to the choices' values."""

    def __init__(self, names: Iterable[tuple[str, str]], signs: Mapping[str, str]) -> None:
        self._signs = {sign.casefold(): value for sign, value in signs.items()}
        self._names: dict[str, list[str]] = {}
        for name, value in names:
            if form := _form(name):
                self._names.setdefault(form, []).append(value)
        self.longest = max(map(len, self._names), default=0)

    @cached_property
    def _by_first(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in sorted(self._names, key=len, reverse=True):
            found.setdefault(name[0], []).append(name)
        return found

    def given_in(self, reply: str, question: str) -> set[str]:
        """The choices that the reply can be read as giving. It is clear if there is one."""
        cased, whole = plain(reply), _form(reply)
        if whole in self._signs:
            return {self._signs[whole]}
        if whole in self._names:
            return {self._names[whole][0]}
        text = _Text(cased, self)
        if said := text.announced(question):
            return said
        if is_refusal(reply):
            return text.approved()
        return text.concluded(question) or text.approved() or text.mentioned(question)

    def name_at(self, lower: str, start: int) -> tuple[str, int] | None:
        for name in self._by_first.get(lower[start : start + 1], ()):
            end = start + len(name)
            if lower.startswith(name, start) and not (_splits_word(lower, start) or _splits_word(lower, end)):
                return self._names[name][0], end
        return None

    def same_text(self, first: str, second: str) -> bool:
        return first == second or any(first in values and second in values for values in self._names.values())

    def of_sign(self, sign: str) -> str | None:
        return self._signs.get(sign.casefold())


def _form(text: str) -> str:
    whole = " ".join(plain(text).lower().split())
    return whole.strip(".!\"' ") if not whole[1:2].isdigit() and whole.strip(".!\"' ") else whole.rstrip(".") or whole


def _splits_word(text: str, position: int) -> bool:
    around = text[max(position - 1, 0) : position + 2]
    return position > 0 and bool(re.match(r"[a-z\d]{2}|\d[.,/]\d|[.-]\d", around))


class _Listed(NamedTuple):
    joiner: str
    values: set[str]
    end: int


class _Text:
    """One reply, with the ways in which it may point at choices."""

    def __init__(self, cased: str, choices: Choices) -> None:
        self._cased, self._choices = cased, choices
        self._lower = "".join(each.lower()[0] for each in cased) if len(cased.lower()) != len(cased) else cased.lower()

    def _sign_at(self, start: int) -> tuple[set[str], int] | None:
        """A letter, with the text after it if that is a choice's. The two may disagree."""
        if joined := self._joined_to_text(start):
            return joined
        found = _SIGN.match(self._cased, start)
        value = found and self._choices.of_sign(found[1])
        if not (found and value):
            return None
        after = self._cased[found.end() : found.end() + 3]
        is_word = _ARTICLE.match(self._cased, found.start(1))
        if is_word or (found[1].isdigit() and not _ENDS_SIGN.match(self._cased, found.end())):
            return None
        gap = re.match(r"[.:,) \"(]{0,4}", after)
        name = self._choices.name_at(self._lower, found.end() + (gap.end() if gap else 0))
        if name is None:
            return {value}, found.end()
        if self._choices.same_text(value, name[0]):
            return {value}, name[1]
        return ({value, name[0]} if _ENDS_SIGN.match(self._cased, name[1]) else {value}), found.end()

    def _joined_to_text(self, start: int) -> tuple[set[str], int] | None:
        """As in B.a or C.1895年, where the dot could pass for part of a word or a number."""
        found = _LETTER_AND_DOT.match(self._cased, start)
        if not (found and (value := self._choices.of_sign(found[1]))):
            return None
        if not (name := self._choices.name_at(self._lower[found.end() : found.end() + self._choices.longest + 2], 0)):
            return None
        return ({value} if self._choices.same_text(value, name[0]) else {value, name[0]}), found.end() + name[1]

    def _one_at(self, start: int) -> tuple[set[str], int] | None:
        sign, name = self._sign_at(start), self._choices.name_at(self._lower, start)
        if name and not (sign and sign[1] >= name[1]):
            is_whole = name[1] - start > 1 or _ENDS_SIGN.match(self._cased, name[1]) or is_asked(self._cased, name[1])
            letter = _LETTER_AFTER.match(self._cased, name[1])
            other = (letter and self._choices.of_sign(letter[1])) or name[0]
            values = {name[0]} if self._choices.same_text(name[0], other) else {name[0], other}
            return (values, name[1]) if is_whole else None
        if not sign and (run := _RUN_OF_LETTERS.match(self._cased, start)):
            each = list(map(self._choices.of_sign, run[0]))
            return None if None in each else (set(filter(None, each)), run.end())
        return sign

    def _list_at(self, start: int) -> list[_Listed]:
        listed: list[_Listed] = []
        joiner = ""
        while len(listed) < _MOST_JOINED and (one := self._one_at(start)):
            listed.append(_Listed(joiner, *one))
            if not (found := _JOINER.match(self._cased, one[1])):
                break
            joiner, start = found[0], past_filler(self._cased, found.end())
        return listed

    def _stands_by(self, listed: list[_Listed]) -> bool:
        return bool(listed) and not (
            is_asked(self._cased, listed[-1].end) or _REJECTED.match(self._cased, listed[-1].end)
        )

    def answers_at(self, start: int, *, announced: bool = True) -> set[str]:
        """One choice, or those that are listed together. None if they are asked about or rejected."""
        listed = self._list_at(start)
        if len(listed) > 1 and not _ENDS_SIGN.match(self._cased, listed[-1].end):
            commas = [number for number, each in enumerate(listed) if number and each.joiner.strip() in ("", ",")]
            listed = listed[: commas[0]] if announced and commas else listed  # as in 选C，A、B都不对
        if not self._stands_by(listed):
            return set()
        values = {value for each in listed for value in each.values}
        is_list = len(listed) > 1 and _ENDS_SIGN.match(self._cased, listed[-1].end)
        all_at_once = is_list and len(values) > 1 and not any(_OR.search(each.joiner) for each in listed)
        return {SEVERAL} if all_at_once or (len(values) > 1 and _RUN_OF_LETTERS.match(self._cased, start)) else values

    def announced(self, question: str) -> set[str]:
        """What it opens with, and what it says is its answer."""
        said = stated(self._cased, _CUES, self.answers_at, self._within, opening := self._opening())
        if said == opening and len(said) == 1 and SEVERAL not in said:  # does it come to another conclusion?
            last = list(_CONCLUSION.finditer(self._cased))[-1:]
            signs = {
                value
                for found in last
                for values, _ in self._signs_between(*found.span(), question)
                for value in values
            }
            return said | signs if len(signs) == 1 else said
        return said

    def _within(self, start: int, stop: int) -> set[str]:
        return self._pointed_at(start, min(stop, len(self._cased)), "")

    def _opening(self) -> set[str]:
        """Nothing if it opens a list that goes through the choices."""
        start = past_filler(self._cased, len(self._cased) - len(self._cased.lstrip("#>- ")))
        first, sign = self._one_at(start), _SIGN.match(self._cased, start)
        if not first or _LINE_REJECTED.match(self._cased, start):
            return set()
        ends = [first[1], sign.end()] if sign and self._sign_at(start) else [first[1]]
        if not any(_ENDS_SIGN.match(self._cased, end) or _JOINER.match(self._cased, end) for end in ends):
            return set()
        if len(ends) > 1 and sign and sign[1] in "Aa1" and not _EXPLAINED.match(self._cased):
            lines = (past_filler(self._cased, found.end()) for found in _LINE_START.finditer(self._cased, start + 1))
            second = next(filter(None, map(self._sign_at, lines)), None)
            if second and second[0] != first[0]:
                return set()
        return self.answers_at(start, announced=False)

    def concluded(self, question: str) -> set[str]:
        """What its last "therefore" leads to."""
        found = list(_CONCLUSION.finditer(self._cased))
        return self._pointed_at(*found[-1].span(), question) if found else set()

    def approved(self) -> set[str]:
        """Those that it calls right, as in C项正确."""
        signs = self._signs_between(0, len(self._cased))
        return {value for values, end in signs if _APPROVED.match(self._cased, end) for value in values}

    def mentioned(self, question: str) -> set[str]:
        """Those that it speaks of, before it turns to the others."""
        others = _THE_OTHERS.search(self._cased, 1)
        return self._pointed_at(0, others.start() if others else len(self._cased), question)

    def _pointed_at(self, start: int, stop: int, question: str) -> set[str]:
        signs = {value for values, _ in self._signs_between(start, stop, question) for value in values}
        return signs or self._named(start, stop, question)

    def _signs_between(self, start: int, stop: int, question: str = "") -> Iterator[tuple[set[str], int]]:
        """Capital letters that are not denied. One that the question uses (维生素C) must be marked as a choice."""
        in_question = set(_LETTER.findall(plain(question)))
        for letter in _LETTER.finditer(self._cased, start, stop):
            at, around = letter.start(), self._cased[max(letter.start() - 2, 0) : letter.end() + 2]
            sign = self._sign_at(at)
            is_word = letter[0] in in_question
            if not sign or (is_word and "项" not in around and sign[1] <= letter.end() + 1):
                continue
            if self._stands_by(self._list_at(at)) and not _DENIED.search(clause_before(self._cased, at)):
                yield sign

    def _named(self, position: int, stop: int, question: str) -> set[str]:
        """The choices whose text it holds and does not deny. In a long reply, the question's own words show nothing."""
        asked = plain(question).lower() if len(self._lower) > _SHORT else ""
        found, denied, is_given = dict[str, str](), set(), False
        while position < stop:
            name = self._choices.name_at(self._lower, position)
            # One character, such as 是, turns up in any sentence.
            if not name or name[1] - position < 2:
                position += 1
                continue
            value, end = name
            if _is_negated(self._cased, position) or is_asked(self._cased, end) or _REJECTED.match(self._cased, end):
                denied.add(value)
            else:
                found[value] = self._lower[position:end]
                is_given |= bool(_CLOSES.match(self._cased, end))
            position = end
        is_new = any(text not in asked for text in found.values())
        return set(found) if is_given and is_new and not denied & found.keys() else set()


def _is_negated(text: str, position: int) -> bool:
    clause = re.split("而是|而系|但|\\bbut\\b", clause_before(text, position))[-1]
    return bool(_NEGATED.search(_NOT_NEGATING.sub("", clause)))
