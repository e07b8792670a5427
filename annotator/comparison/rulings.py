"""The coordinator's rulings on unclear replies. Nothing here shows a gold."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct, structs

from annotator.chinese.script import skeleton
from annotator.core import options
from annotator.core.errors import UserError, suggestion
from annotator.core.outputs import OTHER_ORDER, turned
from annotator.core.records import Item, Logged, ModelAnswer
from annotator.core.text import cell_text, fold, shortened
from annotator.readers.sources import Source
from annotator.readers.tables import open_table
from annotator.store import events, golds, predictions, slots
from annotator.store.study_file import Store

NO_ANSWER = "no answer"
_NO_ANSWERS = (NO_ANSWER, "无答案", "無答案", "没有答案", "沒有答案")


class Unclear(Struct, frozen=True, kw_only=True):
    """`means` is the ruling, or empty until there is one."""

    task: str
    model: str
    item: str
    text: str
    choices: list[str]
    reply: str
    means: str


class Ruling(NamedTuple):
    model: str
    item: str
    means: str
    place: str = ""
    reply: str = ""  # as it was shown, or its end


class _Doubt(NamedTuple):
    task: str
    model: str
    number: int
    item: Item
    answer: ModelAnswer


def _doubts(store: Store, tasks: Sequence[str], model: str | None) -> list[_Doubt]:
    found = []
    chosen = [task.name for task in golds.require_study(store).chosen_tasks(tasks)]
    known = [name for task in chosen for name in predictions.models(store, task)]
    if model is not None and model not in known:
        raise UserError(f"No model '{model}' was compared.", suggestion(model, dict.fromkeys(known)))
    for task in chosen:
        doubtful = predictions.doubtful(store, task).items()
        by_model = {name: own for name, own in doubtful if model in (None, name, name.removesuffix(OTHER_ORDER))}
        items = slots.shown_items(store, store.task_ids[task]) if by_model else {}
        found += [
            _Doubt(task, name, n, turned(store.tasks[task], items[n], name.endswith(OTHER_ORDER)), answer)
            for name, own in by_model.items()
            for n, answer in own.items()
        ]
    return found


def unclear_replies(store: Store, tasks: Sequence[str], model: str | None) -> list[Unclear]:
    """Those that have been ruled on too."""
    listing = []
    for task, name, _, item, answer in _doubts(store, tasks, model):
        answer_type, means = store.kinds[task].answer, NO_ANSWER if answer.ruled else ""
        if answer.value is not None:
            means = options.letter(int(answer.value)) if item.options else answer_type.cell(answer.value)
        lettered = [f"{options.letter(index)}. {option}" for index, option in enumerate(item.options)]
        listing.append(
            Unclear(
                task=task,
                model=name,
                item=item.id,
                text=item.text,
                choices=lettered or [label.shown("zh-Hans") for label in answer_type.choices(())],
                reply=answer.reply,
                means=means,
            )
        )
    return listing


def rulings_in(source: Source) -> list[Ruling]:
    """The rows whose `means` is filled in."""
    names = ("model", "item", "means")
    table = open_table(source, names)
    columns = list(map(table.require, names))
    columns.append(table.find("reply") or "")
    rows = (([cell_text(record.get(name)) for name in columns], table.place(line)) for line, record in table.records())
    return [Ruling(model, item, means, place, reply) for (model, item, means, reply), place in rows if means]


def rule(store: Store, rulings: Sequence[Ruling], way: options.Way | None = None) -> int:
    """All or none. Returns how many rulings were new."""
    with store.writing():
        doubts = {(each.model, fold(each.item.id)): each for each in _doubts(store, (), None)}
        for each in rulings:
            if (each.model, fold(each.item)) not in doubts:
                error = UserError(
                    f"{each.model} has no unclear reply to '{shortened(each.item)}'.", "`annotate unclear` lists them."
                )
                raise error.at(each.place) if each.place else error
        pairs = [(each, doubts[each.model, fold(each.item)]) for each in rulings]
        named = {(each.means, tuple(doubt.item.options)): each.place or each.item for each, doubt in pairs}
        way = options.one_way({key: at for key, at in named.items() if key[1] and fold(key[0]) not in _NO_ANSWERS}, way)
        return sum(_rule(store, each, doubt, way) for each, doubt in pairs)


def _rule(store: Store, ruling: Ruling, doubt: _Doubt, way: options.Way) -> bool:
    answer_type, own, value = store.kinds[doubt.task].answer, doubt.item.options, None
    if not skeleton(doubt.answer.reply).endswith(skeleton(ruling.reply)):
        raise UserError(
            f"{ruling.place}: the model's reply has changed since this was written.", "Write a new list with --out."
        )
    if fold(ruling.means) not in _NO_ANSWERS:
        try:
            value = answer_type.parse_for(options.index_of(ruling.means, own, way) if own else ruling.means, doubt.item)
        except UserError as error:
            raise error.at(ruling.place or ruling.item) from None
    ruled = structs.replace(doubt.answer, value=value, unclear=False, ruled=True)
    if ruled == doubt.answer:
        return False
    predictions.put(store, doubt.model, {doubt.number: ruled})
    means = NO_ANSWER if value is None else answer_type.label(value, own).shown()
    events.log(store, Logged("ruled_on_reply", task=doubt.task, model=doubt.model, item=doubt.item.id, answer=means))
    return True
