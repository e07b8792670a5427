"""Which of two outputs a judge's reply prefers. Its reasons name both, so only a verdict counts."""

import re

from annotator.replies.statements import cues, is_asked, plain, stated, statements

_CUES = cues(r"\[\[", r"(?:结论|判断|胜者|选择|\b(?:verdict|winner|choice|preference))[\"']?(?: ?{is} ?:?| ?:)")
_NAME = r"(?:输出|回答|回复|译文|翻译|助手|(?:output|response|assistant|model)[ _]?) ?"
_MORE = r" ?(?:明显|整体|总体|略|稍微?)?"
_OTHER = rf" ?(?:{_NAME})?[12ab] ?"
_BETTER = (
    rf"(?:{_MORE}(?:更好|较好|更佳|更优|较佳|好啲|胜出|is (?:\w+ly |much )?better|wins"
    rf"|比{_OTHER}{_MORE}[更较]?[好佳优](?:一?[些点啲]|得多)?|(?:优于|好于|好过|胜过|>){_OTHER}))"
)
_WORSE = rf"{_MORE}(?:不如|差于|<){_OTHER}"
_TIE = r"tie\b|draw\b|about the same|equal(?:ly good)?\b|a ?= ?b|平局|持平|打和|差不多|一样好|不相上下"
_VERDICT = re.compile(
    rf"(?:{_NAME})?(?P<side>[12ab]|left|right)(?:{_BETTER}|(?P<worse>{_WORSE})|(?= ?(?:[\n,;(\]}}\"']|</|\.(?!\d)|$)))"
    rf"|(?P<tie>(?:a |两者|二者|{_OTHER}[和与同]{_OTHER})?(?:{_TIE})|(?<=\[\[)c(?=\]))",
    re.I,
)
# It starts a clause, or follows a word that only leads to it, so that the second of two that are compared is not one.
_CLAIM = re.compile(
    r"(?:(?<![^\n,.;:!\"])|(?<=[,.;:] )|(?<=因此|所以|认为|觉得|来看|来说|而言)|(?<=\bthat )|(?<=\bthink ))"
    rf"(?={_NAME}[12ab]{_BETTER}(?: overall)? ?(?:[\n,.;!]|because|than|$))",
    re.I,
)
_ALTERNATIVE = re.compile(r" ?[,/]? ?(?:或者?|or\b|,) ?(?=[12ab]\b)", re.I)
_ON_ONE_POINT = re.compile(r"(?:方面|上|而言|来说|来看|in terms of[^,.]{1,30}|\bfor \w+|虽然|although)[, ]{0,2}$", re.I)
_SIDES = {"1": "left", "a": "left", "left": "left", "2": "right", "b": "right", "right": "right"}


def given_in(reply: str) -> set[str]:
    """What it announces, or has as its whole first line. Failing that, each output that it calls better."""
    text = plain(reply)

    def at(start: int) -> set[str]:
        found = _VERDICT.match(text, start)
        if not found or is_asked(text, found.end()) or _ALTERNATIVE.match(text, found.end()):
            return set()
        if found["tie"]:
            return {"tie"}
        side = _SIDES[found["side"].lower()]
        return {"left", "right"} - {side} if found["worse"] else {side}

    def called_better(start: int, stop: int) -> set[str]:
        claims = (each.start for each in statements(text, _CLAIM) if start <= each.start < stop)
        return {side for claim in claims if not _ON_ONE_POINT.search(text[:claim][-50:]) for side in at(claim)}

    first_line = text.partition("\n")[0].strip()
    is_heading = re.search(rf"\n(?:{_NAME})?[2b] ?\n", text, re.I)
    opening = at(0) if _VERDICT.fullmatch(first_line.rstrip(".")) and not is_heading else set()
    if said := stated(text, _CUES, at, called_better, opening):
        return said
    better = called_better(0, len(text))
    return better | {"tie"} if better and re.search(_TIE, text, re.I) else better
