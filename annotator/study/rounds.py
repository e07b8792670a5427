"""What a new round takes from earlier ones: the items to avoid, the group's notes, and the scores."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import Path

from annotator.chinese.script import skeleton
from annotator.core.errors import UserError
from annotator.core.languages import Wording
from annotator.core.records import PHASES, Item, Round, field_text
from annotator.core.spec import Task
from annotator.core.text import digest
from annotator.results.baseline import analyse
from annotator.results.rounds import open_round, round_of
from annotator.store import events, golds, panel
from annotator.store.study_file import Store
from annotator.study import sources

_skeleton = lru_cache(maxsize=256)(skeleton)
# Where a task names no passage, its longest field is one from this many letters on.
_SHORTEST_PASSAGE = 20
# Text that many items of a task have, and a large share of them, is an instruction.
_MANY_ITEMS, _LARGE_SHARE = 10, 0.2


@dataclass
class Past:
    """`shown` holds the fingerprints of items and of passages."""

    shown: set[str] = field(default_factory=set)
    guidelines: dict[str, Wording] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)

    def continue_as(self, task: str) -> None:
        """A study of one task goes on from rounds of one task, though a new file has given it another name."""
        if len(self.notes) == 1:
            [(earlier, notes)] = self.notes.items()
            self.notes, self.guidelines = {task: notes}, {task: self.guidelines.get(earlier, "")}

    def has_shown(self, item: Item, passage: str) -> bool:
        """`passage` is the row's value in the task's passage column."""
        texts = filter(None, [passage, *map(field_text, item.fields.values())])
        return fingerprint(item) in self.shown or any(passage_fingerprint(text) in self.shown for text in texts)


def passage_fingerprint(text: str) -> str:
    return digest("passage", _skeleton(text) or text).hex()


def _passages(task: Task, items: list[Item]) -> set[str]:
    if task.data.passage in (each.name for each in task.fields):
        return {field_text(item.fields[task.data.passage]) for item in items}
    longest = Counter(max(map(field_text, item.fields.values()), key=len) for item in items)
    return {
        text
        for text, count in longest.items()
        if len(_skeleton(text)) >= _SHORTEST_PASSAGE and count <= max(_MANY_ITEMS, _LARGE_SHARE * len(items))
    }


def _shown_in(store: Store) -> set[str]:
    shown = set(golds.provenance(store).shown_earlier)
    for task in store.tasks.values():
        drawn = [each for phase in PHASES for each in golds.drawn_items(store, task.name, phase).values()]
        items = [each.item for each in drawn]
        passages = _passages(task, items) | {each.origin.passage for each in drawn if each.origin.passage}
        shown |= {*map(fingerprint, items), *map(passage_fingerprint, passages)}
    return shown


def fingerprint(item: Item) -> str:
    """The same for items that differ only in spacing, punctuation, script or distractors."""
    texts = {name: field_text(value) for name, value in item.fields.items()}
    marks = [(len(_skeleton(texts[each.field][: each.start])), _skeleton(item.text_of(each))) for each in item.asked]
    return digest([_skeleton(text) or text for text in texts.values()], marks).hex()


def read_past(paths: Sequence[Path]) -> Past:
    """Each study also brings the rounds that it came after."""
    past = Past()
    rounds: dict[str, Round] = {}
    for path in paths:
        with Store.copy_of(path) as store:
            provenance = golds.provenance(store)
            past.shown |= _shown_in(store)
            past.names |= {*provenance.earlier_panels, *panel.all_names(store)}
            for earlier in provenance.rounds:  # a study of format 1 kept their items, but not their passages
                if older := open_round(earlier, path):
                    with older:
                        past.shown |= _shown_in(older)
            this_round = round_of(store, analyse(store))
            rounds = {each.id: each for each in provenance.rounds} | rounds | {store.setup.id: this_round}
            for name, task in store.tasks.items():
                past.kinds.add(task.kind)
                if task.guidelines:
                    past.guidelines[name] = task.guidelines
                written = [event.value for event in events.standing(store, "note", task=name, key="")]
                notes = [*past.notes.get(name, []), *store.setup.earlier_notes.get(name, []), *written]
                past.notes[name] = list(dict.fromkeys(notes))
    past.rounds = sorted(rounds.values(), key=lambda each: each.created)
    return past


def tell_earlier_rounds(paths: Sequence[Path], later: Path) -> None:
    """Where the later one is. A release stays as it was published, and a study of format 1 is not upgraded."""
    for copy in sources.studies_at(paths):
        if any(copy.has_meta(golds.recipe_key(task)) for task in copy.tasks):
            with suppress(UserError), Store.open(copy.path) as earlier:
                events.record(earlier, "later_round", sources.path_from(earlier, later))


def require_latest(store: Store) -> None:
    noted = (store.path.resolve().parent / each.value for each in events.history(store, "later_round"))
    for other in chain(sources.studies_at(noted), sources.studies_beside(store.path)):
        if other.setup.owner is None and store.setup.id in (each.id for each in golds.provenance(other).rounds):
            raise UserError(
                f"{other.path.name} is a later round, which may have the next items of this draw.",
                "Add items to that study.",
            )
