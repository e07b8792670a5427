"""What a model answered: its prediction as one of our answers, or None if it gave none that is clear."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from annotator.comparison.predictions import Prediction
from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES
from annotator.core.records import Answer, DrawnItem
from annotator.core.text import cell_text, fold, shortened
from annotator.kinds import Kind

_SIGN = r"\s*(?:is|是|为|為)?\s*:?\s*(?:选项|選項)?[(\[“\"]*([a-z]|\d+)(?![a-z\d]| [a-z])"
_ANSWER_IS = re.compile(f"(?:答案|答|answer){_SIGN}")
_CHOOSES = re.compile(f"(?<![不别別])(?:选择|選擇|选|選|option){_SIGN}(?!\\s*(?:不|是?[错錯]))")
_LEADING = re.compile(r"[(\[“\"]*([a-z]|\d+)\s*(?:[.。、:,)\]”\"]|$|(?=[^\x00-\x7f不错錯或和]))")
_NEGATED = re.compile(r"(?:不是?|并非|並非|非|没有?|沒有?|唔係?|not |n't )$")


def answers_of(kind: Kind, pairs: Sequence[tuple[Prediction, DrawnItem]], *, from_harness: bool) -> list[Answer | None]:
    """A harness has its own names for the choices, and may hold a whole reply in which one must be looked for."""
    if from_harness and all(kind.answer.choices(each.item.options) for _, each in pairs):
        spellings = _spellings(kind, pairs)
        return [_meant(kind, _text(record), record, each.item.options, spellings) for record, each in pairs]
    return [_answer(kind, record, each.item.options) for record, each in pairs]


def _text(record: Prediction) -> str:
    value = record.value[0] if isinstance(record.value, list) and len(record.value) == 1 else record.value
    if isinstance(value, list | dict):
        raise UserError(f"{record.place}: the prediction is not one answer.", "Give one text for each item.")
    return value.strip() if isinstance(value, str) else cell_text(value)


def _answer(kind: Kind, record: Prediction, options: Sequence[str]) -> Answer | None:
    text = _text(record)
    try:
        return kind.answer.read_prediction(text, options) if text else None
    except UserError as error:
        raise error.at(record.place) from None


def _meant(
    kind: Kind, said: str, record: Prediction, options: Sequence[str], spellings: Mapping[str, str]
) -> str | None:
    """Choices that are an item's options are known by their text; letters or numbers for them, by their place."""
    if options and len(record.choices) == len(options):
        texts = list(map(fold, options))
        by_text = set(map(fold, record.choices)) == set(texts)
        return str(texts.index(fold(said)) if by_text else record.choices.index(said))
    return read_reply(kind, said, options, spellings)


def _spellings(kind: Kind, pairs: Sequence[tuple[Prediction, DrawnItem]]) -> dict[str, str]:
    """What the harness calls each label (A, 1, 积极), as its own golds show when set beside ours."""
    found: dict[str, str] = {}
    for record, each in pairs:
        if record.gold is None or len(each.gold) > 1:
            continue
        if each.item.options:
            agrees = _meant(kind, record.gold, record, each.item.options, {}) in (None, each.gold[0])
        else:
            # Numbers are each harness's own codes, but a label's name means that label.
            named = None if record.gold.isdecimal() else read_reply(kind, record.gold, (), {})
            agrees = found.setdefault(fold(record.gold), named or each.gold[0]) == each.gold[0]
        if not agrees:
            raise UserError(
                f"{record.place}: its gold '{shortened(record.gold)}' does not fit the study's gold for that row.",
                "Check that the model was run on the same version of the data.",
            )
    return found


def read_reply(kind: Kind, reply: str, options: Sequence[str], spellings: Mapping[str, str]) -> str | None:
    """The whole reply or its first line, else the letter or number that it gives, else the one label that it names."""
    whole, plain = fold(reply), fold(reply.replace("*", ""))
    first_line = fold(reply.replace("*", "").strip().partition("\n")[0]).strip("。.!\"“”'")
    leading = _LEADING.match(first_line)
    signs = set(_ANSWER_IS.findall(plain)[-1:] or ([leading[1]] if leading else _CHOOSES.findall(plain)))
    for candidate in (whole, *(signs if len(signs) == 1 else ()), first_line):
        if candidate in spellings:
            return spellings[candidate]
        with suppress(UserError):
            label: str = kind.answer.parse(candidate, options)
            # A bare number may be the harness's code for a label that no gold has shown us.
            if not (candidate.isdecimal() and label in spellings.values()):
                return label
    return _named(kind, plain, options, spellings)


def _named(kind: Kind, reply: str, options: Sequence[str], spellings: Mapping[str, str]) -> str | None:
    names = {
        fold(name): label.value
        for label in kind.answer.choices(options)
        for name in (*label.aliases, *(label.shown(language) for language in LANGUAGES))
    } | {name: label for name, label in spellings.items() if len(name) > 1}
    # One character, such as 是, turns up in any sentence.
    clear = [name for name in sorted(names, key=len, reverse=True) if len(name) > 1 and not name.isdecimal()]
    mentions = list(re.finditer(f"(?<![a-z])(?:{'|'.join(map(re.escape, clear))})(?![a-z])", reply)) if clear else []
    named = {names[mention[0]] for mention in mentions}
    negated = any(_NEGATED.search(reply[: mention.start()]) for mention in mentions)
    return named.pop() if len(named) == 1 and not negated else None
