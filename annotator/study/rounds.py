"""What a new round takes from earlier ones: the items to avoid, the group's notes, and the scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from annotator.analysis.baseline import analyse
from annotator.analysis.result import Result
from annotator.errors import UserError
from annotator.language.script import skeleton
from annotator.protocol.items import field_text
from annotator.records import Item, Round, RoundScore
from annotator.spec import Wording
from annotator.store import events, golds, panel
from annotator.store.connection import Store
from annotator.text import digest, masker

_skeleton = lru_cache(maxsize=256)(skeleton)


@dataclass
class Past:
    shown: set[str] = field(default_factory=set)
    guidelines: dict[str, Wording] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)

    def has_shown(self, item: Item) -> bool:
        return fingerprint(item) in self.shown


def fingerprint(item: Item) -> str:
    """The same for items that differ only in spacing, punctuation, script or distractors."""
    texts = {name: field_text(value) for name, value in item.fields.items()}
    marks = [
        (len(_skeleton(texts[each.field][: each.start])), _skeleton(texts[each.field][each.start : each.end]))
        for each in item.highlights
        if each.role != "other-blank"
    ]
    return digest([_skeleton(text) or text for text in texts.values()], marks).hex()


def read_past(paths: Sequence[Path]) -> Past:
    """Each study also brings the rounds that it came after."""
    past = Past()
    rounds: dict[str, Round] = {}
    for path in paths:
        with Store.open(path) as store:
            provenance = golds.provenance(store)
            past.shown.update(provenance.shown_earlier)
            this_round = round_of(store, analyse(store))
            rounds = {each.id: each for each in provenance.rounds} | rounds | {store.setup.id: this_round}
            unnamed = masker({member.name: "(a colleague)" for member in panel.members(store)})
            for name, task in store.tasks.items():
                for drawn in (golds.drawn_items(store, name, "training"), golds.drawn_items(store, name, "validation")):
                    past.shown.update(fingerprint(each.item) for each in drawn.values())
                if task.guidelines:
                    past.guidelines[name] = task.guidelines
                written = [unnamed(event.value) for event in events.standing(store, "note", task=name, key="")]
                notes = [*past.notes.get(name, []), *store.setup.earlier_notes.get(name, []), *written]
                past.notes[name] = list(dict.fromkeys(notes))
    past.rounds = sorted(rounds.values(), key=lambda each: each.created)
    return past


def round_of(store: Store, result: Result) -> Round:
    scores = [
        RoundScore(task.task, task.score, {model.name: model.score for model in task.models}) for task in result.tasks
    ]
    setup = store.setup
    return Round(setup.id, str(store.path.resolve()), setup.created, result.simulated, result.complete, scores)


def refreshed(earlier: Round) -> Round:
    """The round as it stands now, if its file is still where it was: models may have been compared since."""
    try:
        with Store.open(Path(earlier.path)) as store:
            return round_of(store, analyse(store)) if store.setup.id == earlier.id else earlier
    except UserError:
        return earlier
