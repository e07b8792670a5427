"""An item's outputs, ready to be drawn."""

from collections.abc import Sequence
from functools import lru_cache

from annotator.core.blocks import Blocks
from annotator.core.lazy import lazy_module
from annotator.core.outputs import shown_outputs
from annotator.core.records import Item, field_text
from annotator.core.spec import Task
from annotator.labelling.views import Output, Rated

markdown = lazy_module("annotator.core.markdown")
differences = lazy_module("annotator.labelling.differences")
_SHORT = 150


def outputs_of(task: Task, item: Item, ratings: Sequence[Rated] = (), *, marked: bool = False) -> list[Output]:
    names = shown_outputs(task, item)
    texts = [field_text(item.fields[name]) for name in names]
    distinct = tuple(sorted(set(texts)))
    blocks = dict(zip(distinct, _marked(distinct) if marked else map(_parsed, distinct), strict=True))
    fields = {field.name: field for field in task.fields}
    return [
        Output(
            field=fields[name],
            blocks=blocks[text],
            is_short=len(text) <= _SHORT,
            is_rated=number == item.rated,
            ratings=[each for each in ratings if each.output in (0, number)],
        )
        for number, (name, text) in enumerate(zip(names, texts, strict=True), 1)
    ]


def can_compare(task: Task, item: Item) -> bool:
    return len(shown_outputs(task, item)) > 1


@lru_cache(maxsize=128)
def _parsed(text: str) -> Blocks:
    blocks: Blocks = markdown.parse(text)
    return blocks


@lru_cache(maxsize=32)
def _marked(texts: tuple[str, ...]) -> tuple[Blocks, ...]:
    blocks: tuple[Blocks, ...] = differences.marked([_parsed(text) for text in texts])
    return blocks
