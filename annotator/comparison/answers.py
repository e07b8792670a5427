"""What a model answered: one of our answers, no answer, or something unclear."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from annotator.comparison.predictions import Prediction, Predictions
from annotator.core import options
from annotator.core.errors import UserError
from annotator.core.records import Answer, DrawnItem, Item, ModelAnswer
from annotator.core.text import cell_text, fold, json_text, shortened
from annotator.kinds import Kind
from annotator.replies.trimming import is_refusal, trimmed_reply

Pairs = Sequence[tuple[Prediction, DrawnItem]]
_LISTED_CHOICE = re.compile(r"^[ (]*([A-Z])[.、．:：)] *(\S.{0,40})$", re.M)


def answers_of(kind: Kind, predictions: Predictions, pairs: Pairs, way: options.Way | None) -> list[ModelAnswer]:
    if not predictions.are_replies:
        return _stated(kind, pairs, way or ("index" if predictions.is_benchmarks_own else None))
    codes = _codes_of_options(pairs, way) if pairs[0][1].item.options else _codes_of_labels(kind, pairs)
    answers = []
    for record, each in pairs:
        said, own = _text(record), each.item.options
        value: Answer | None
        if own and len(record.choices) == len(own):
            value, unclear = str(_ranked(said, record, own)), False
        else:
            value, unclear = read_reply(kind, said, each.item, codes)
        answers.append(ModelAnswer(value=value, unclear=unclear, reply=said, own_score=record.own_score))
    return answers


def read_reply(kind: Kind, reply: str, item: Item, codes: Mapping[str, str]) -> tuple[Answer | None, bool]:
    """The answer, if there is one, and whether the reply is unclear. `codes` are the harness's names for choices."""
    said = trimmed_reply(reply, item.text)
    found = kind.answer.answers_in_reply(said, item, codes) if said else {None}
    if len(found) == 1:
        return found.pop(), False
    return None, bool(found) or not is_refusal(said)


def _text(record: Prediction, *, lists: bool = False) -> str:
    if lists and isinstance(record.value, list | dict):
        return json_text(record.value)
    value = record.value[0] if isinstance(record.value, list) and len(record.value) == 1 else record.value
    if isinstance(value, list | dict):
        raise UserError(f"{record.place}: the prediction is not one answer.", "Give one text for each item.")
    return value.strip() if isinstance(value, str) else cell_text(value)


def _stated(kind: Kind, pairs: Pairs, way: options.Way | None) -> list[ModelAnswer]:
    """A column of predictions holds answers and nothing else."""
    lists = kind.answer.empty_answer is not None
    pairs = [(replace(record, value=None) if _is_null(kind, record, each) else record, each) for record, each in pairs]
    named = {(_text(record, lists=lists), tuple(each.item.options)): record.place for record, each in reversed(pairs)}
    if lists:
        _ask_about_empty(kind, [record for record, _ in pairs])
    answers = []
    try:
        way = options.one_way({key: place for key, place in reversed(named.items()) if all(key)}, way)
        for record, each in pairs:
            text, own = _text(record, lists=lists), each.item.options
            cell = str(options.index_of(text, own, way)) if own and text else text
            try:
                value = kind.answer.prediction_for(cell, each.item) if text else None
            except UserError as error:
                raise error.at(record.place) from None
            answers.append(
                ModelAnswer(value=value, unclear=bool(text) and value is None, reply=text, own_score=record.own_score)
            )
    except UserError as error:
        raise UserError(
            error.problem, f"{error.fix} Use null for no answer, and --reply-column for free text."
        ) from None
    return answers


def _is_null(kind: Kind, record: Prediction, each: DrawnItem) -> bool:
    """As a table spells it, unless that is an answer."""
    if not (isinstance(record.value, str) and fold(record.value) == "null"):
        return False
    return "null" not in map(fold, [*each.item.options, *(label.value for label in kind.task.labels)])


def _ask_about_empty(kind: Kind, records: list[Prediction]) -> None:
    """A null is no answer. Empty text may be that, or an answer with no label."""
    empty = next((record for record in records if isinstance(record.value, str) and not record.value.strip()), None)
    if empty and not any(kind.answer.means_none(record.value) for record in records):
        raise UserError(
            f"{empty.place}: the prediction is empty, which may mean no label, or no answer.",
            "Write [] for the first. For the second, write null.",
        )


def _ranked(said: str, record: Prediction, own: Sequence[str]) -> int:
    """Choices that are an item's options are known by their text; letters or numbers for them, by their place."""
    texts = list(map(fold, own))
    return texts.index(fold(said)) if set(map(fold, record.choices)) == set(texts) else record.choices.index(said)


def _other_gold(record: Prediction) -> UserError:
    return UserError(
        f"{record.place}: its gold '{shortened(record.gold or '')}' does not fit the study's gold for that row.",
        "Check that the model was run on the same version of the data, with its options in the same order.",
    )


def _codes_of_options(pairs: Pairs, asked: options.Way | None) -> dict[str, str]:
    """Numbers stand for options only where the user or the harness's own golds say how they count."""
    misfits: dict[options.Way, list[Prediction]] = {way: [] for way in options.WAYS}
    has_golds = False
    for record, each in pairs:
        own = each.item.options
        if record.gold is None:
            continue
        if len(record.choices) == len(own):
            if str(_ranked(record.gold, record, own)) not in each.gold:
                raise _other_gold(record)
            continue
        indexes = {way: options.index_of(record.gold, own, way) for way in misfits}
        if set(indexes.values()) != {None}:
            has_golds = True
            for way, index in indexes.items():
                if str(index) not in each.gold:
                    misfits[way].append(record)
    best = min(misfits, key=lambda way: len(misfits[way]))
    if misfits[best]:
        raise _other_gold(misfits[best][0])
    first = {"index": 0, "position": 1}.get(asked or (best if has_golds else ""))
    most = max(len(each.item.options) for _, each in pairs)
    return {} if first is None else {str(index + first): str(index) for index in range(most)}


def _codes_of_labels(kind: Kind, pairs: Pairs) -> dict[str, str]:
    """What the harness calls each label (A, 1, 积极), as its prompt lists them and its golds show beside ours."""
    if not kind.answer.has_codes:
        return {}
    first, item = pairs[0][0], pairs[0][1].item
    lines = _LISTED_CHOICE.findall(first.content)
    listed = {fold(letter): read_reply(kind, name, item, {})[0] for letter, name in lines}
    found: dict[str, str] = {}
    for record, each in pairs:
        if record.gold is not None and len(each.gold) == 1:
            # Numbers are each harness's own codes, but a label's name means that label.
            named = None if record.gold.isdecimal() else read_reply(kind, record.gold, each.item, {})[0]
            if found.setdefault(fold(record.gold), named or each.gold[0]) != each.gold[0]:
                raise _other_gold(record)
    is_same_list = all(listed.get(code, label) in (label, None) for code, label in found.items()) and all(
        _LISTED_CHOICE.findall(record.content) == lines for record, _ in pairs
    )
    return ({code: label for code, label in listed.items() if label} if is_same_list else {}) | found
