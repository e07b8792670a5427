"""Finding annotators' names in the text that is published as it was written. Nothing is rewritten."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from annotator.chinese import script
from annotator.core.languages import Wording, worded
from annotator.core.records import is_simulated
from annotator.core.spec import Task
from annotator.core.text import as_a_word, fold, listed
from annotator.protocol.load import built_in_names, load_protocol
from annotator.store import events, golds, panel, predictions
from annotator.store.study_file import Store

if TYPE_CHECKING:
    from annotator.results.item_table import ItemTable


class Mention(NamedTuple):
    name: str
    place: str


def mentions(store: Store, texts: Iterable[tuple[str, Wording]]) -> list[Mention]:
    """`texts` holds places with their text. A name of one Latin letter or digit identifies nobody."""
    everyone = [*panel.all_names(store), *golds.provenance(store).earlier_panels]
    people = [name for name in everyone if not is_simulated(name) and (len(name) > 1 or not name.isascii())]
    if not people:
        return []
    form = fold if all(map(str.isascii, people)) else _in_one_script
    names = {form(name): name for name in people}
    pattern = re.compile("|".join(map(as_a_word, sorted(names, key=len, reverse=True))))
    found = (
        Mention(names[name], place)
        for place, wording in texts
        for text in ([wording] if isinstance(wording, str) else wording.values())
        for name in pattern.findall(form(text))
    )
    return list(dict.fromkeys(found))


def _in_one_script(text: str) -> str:
    return script.simplified(fold(text))


def in_titles(store: Store, tasks: Sequence[Task]) -> list[Mention]:
    """In the names of things, which every export holds."""
    protocol = store.setup.protocol
    texts: list[tuple[str, Wording]] = [("the study's title", f"{protocol.name} {protocol.title}")]
    for task in tasks:
        texts.append((f"the name of task {task.name}", task.name))
        texts += [(f"the name of model {model}", model) for model in predictions.models(store, task.name)]
    return mentions(store, texts)


def in_tags(store: Store, tasks: Sequence[Task]) -> list[Mention]:
    """The tag `file` holds the names of the data's files."""
    tags = {pair for task in tasks for own in golds.tags(store, task.name).values() for pair in own.items()}
    return mentions(store, ((f"the tag {name}", value) for name, value in sorted(tags)))


def in_descriptions(store: Store, tasks: Sequence[Task]) -> list[Mention]:
    """In the coordinator's own text that the report quotes."""
    protocol = store.setup.protocol
    built_in = load_protocol(protocol.name).tasks if protocol.name in built_in_names() else []
    texts: list[tuple[str, Wording]] = [
        (f"describe --{event.key}", event.value) for event in events.standing(store, "detail")
    ]
    texts.append(("the source of the published rows", protocol.published_source))
    for task in tasks:
        texts += [(f"the earlier guidelines of {task.name}", each) for each in store.earlier_guidelines(task.name)]
        original = next((each for each in built_in if each.name == task.name), None)
        for part in ("title", "guidelines", "credit"):
            if original is None or worded(getattr(original, part)) != worded(getattr(task, part)):
                texts.append((f"the {part} of {task.name}", getattr(task, part)))
    return mentions(store, texts)


def in_answers(store: Store, tables: "Iterable[ItemTable]") -> list[Mention]:
    """In answers that were typed, not picked."""
    places = {
        given.text: row.drawn.item.id
        for table in tables
        if not (table.task.labels or table.task.data.options)
        for row in table.rows
        for given in row.people.values()
    }
    return mentions(store, ((f"an answer to {item}", text) for text, item in places.items()))


def warnings(found: Iterable[Mention]) -> list[str]:
    places: dict[str, list[str]] = {}
    for name, place in found:
        places.setdefault(name, []).append(place)
    return [
        f"Check before you publish: the name {name} is in {listed(own, 12, longest=120)}."
        for name, own in places.items()
    ]
