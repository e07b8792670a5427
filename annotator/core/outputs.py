"""Systems' outputs in an item. They are stored in one order, and each person sees them after a `turn` of their own."""

from msgspec import structs

from annotator.core.languages import Language, worded
from annotator.core.records import Item, Origin
from annotator.core.spec import Label, Task
from annotator.core.text import digest

# A judge's answers with the outputs turned once are kept under its name and this.
OTHER_ORDER = " (other order)"
_TURN = "~"


def shown_outputs(task: Task, item: Item) -> list[str]:
    """The names of their fields. There are fewer where systems wrote the same."""
    return [name for name in task.outputs if item.fields[name]]


def turned(task: Task, item: Item, turn: int) -> Item:
    """With so many outputs moved from the start to the end."""
    names = shown_outputs(task, item) if turn else []
    if len(names) < 2:
        return item
    moved = {name: names[(place + turn) % len(names)] for place, name in enumerate(names)}
    return structs.replace(
        item,
        fields={name: item.fields[moved.get(name, name)] for name in item.fields},
        analyses={name: item.analyses[moved.get(name, name)] for name in item.analyses},
        rated=item.rated and (item.rated - 1 - turn) % len(names) + 1,
    )


def id_with_turn(item: str, turn: int) -> str:
    """For a file that will come back with answers, which mean nothing without the order."""
    return f"{item}{_TURN}{turn}" if turn else item


def id_and_turn(written: str) -> tuple[str, int]:
    item, _, turn = written.rpartition(_TURN)
    return (item, int(turn)) if item and turn.isdecimal() and len(turn) < 4 else (written, 0)


def prompt_id(passage: str) -> str:
    return f"p{digest(passage).hex()[:12]}"


def authors(origin: Origin) -> list[str]:
    """Of each output that an item is about."""
    return [" = ".join(dict.fromkeys(own)) for own in zip(*origin.systems, strict=True)]


def criterion_of(task: Task, item: Item) -> Label | None:
    return next((each for each in task.criteria if each.value == item.criterion), None)


def what_is_judged(task: Task, item: Item, language: Language) -> str:
    """Which of the outputs, and by which criterion, where there is a choice."""
    criterion, titles = criterion_of(task, item), [field.title for field in task.fields if field.output]
    output = worded(titles[item.rated - 1], language) if item.rated else ""
    return " · ".join(filter(None, [output, criterion.shown(language) if criterion else ""]))
