"""A copy of a study for reviewers, which gives the same figures and holds nothing personal.

It is built row by row in a new file, from a list of what may be kept, so that not even a free page holds more.
"""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import structs

from annotator.core.records import PHASES, Decision, Logged, Provenance
from annotator.core.spec import Task
from annotator.core.text import digest
from annotator.labelling.progress import list_id
from annotator.results import log, rounds
from annotator.results.report_facts import names_to_publish
from annotator.store import answers, events, golds, panel, predictions, slots
from annotator.store.events import Event, EventKind
from annotator.store.study_file import Store, encode

_LEFT_OUT = "(not published)"
_KEPT: tuple[EventKind, ...] = (
    "ready", "handed_in", "opened", "detail", "withdrawn", "excluded", "note", "flag", "profile", "decision", "log",
    "subjects", "epsilon", "reopened",
)  # fmt: skip


def write_copy(store: Store, path: Path, tasks: Sequence[Task], *, real_names: bool, with_published: bool) -> None:
    """Only the answers that count are in it, those of excluded people too, and none has its time of day."""
    called, names = names_to_publish(store, real_names=real_names), [task.name for task in tasks]
    with Store.create(path) as copy:
        own_id = digest("public copy", store.setup.id).hex()  # so that no packet merges into it
        carried = {task: [_LEFT_OUT] * len(notes) for task, notes in store.setup.earlier_notes.items()}
        protocol = store.setup.protocol if with_published else structs.replace(store.setup.protocol, published=[])
        copy.set_meta("setup", structs.replace(store.setup, id=own_id, protocol=protocol, earlier_notes=carried))
        copy.set_meta("provenance", _provenance(store, names))
        for member in panel.members(store):
            panel.add(copy, called[member.name], number=member.id)
        drawn = {task.name: [golds.drawn_items(store, task.name, phase) for phase in PHASES] for task in tasks}
        for task in tasks:
            golds.add_task(copy, task, [each for phase in drawn[task.name] for each in phase.values()])
        renumbered = {item: number for number, item in enumerate(slots.item_ids(copy), 1)}
        for name, phases in drawn.items():
            numbers = {old: renumbered[each.item.id] for phase in phases for old, each in phase.items()}
            passages = {numbers[old]: each.passage for phase in phases for old, each in phase.items()}
            _copy_answers(store, copy, name, numbers, passages)
        events.add(copy, _events(store, names, called, real_names=real_names))


def _provenance(store: Store, tasks: list[str]) -> Provenance:
    own = golds.provenance(store)
    draws = {}
    for task in tasks:
        pools = own.draws[task].pools
        pools = [structs.replace(pool, files={sha256[:12]: sha256 for sha256 in pool.files.values()}) for pool in pools]
        draws[task] = structs.replace(own.draws[task], pools=pools)
    earlier = [structs.replace(rounds.refreshed(each, store.path) or each, path="") for each in own.rounds]
    return Provenance(seed=own.seed, secret=secrets.token_hex(32), protocol_text={}, draws=draws, rounds=earlier)


def _copy_answers(store: Store, copy: Store, task: str, numbers: dict[int, int], passages: dict[int, int]) -> None:
    for member in panel.members(store):
        for phase in PHASES:
            own = list_id(store, task, phase, member)
            # In the passages' order: each person's own comes from a hash of their name.
            turns = {numbers[item]: each.turn for item, each in slots.standing(store, own).items()}
            slots.append(copy, list_id(copy, task, phase, member), sorted(turns, key=passages.__getitem__), turns)
            counting = sorted(answers.counting(store, own), key=lambda each: each.item)
            day = store.setup.created[:10]
            given = (each._replace(item=numbers[each.item], revision=1, at=day)[:-1] for each in counting)
            answers.add(copy, (answers.sealed(*each) for each in given))
            if phase == "validation" and slots.all_final(store, own):
                slots.fix_list(copy, list_id(copy, task, phase, member))
    for model, given_by_model in predictions.of_task(store, task).items():
        predictions.put(copy, model, {numbers[item]: each for item, each in given_by_model.items()})


def _events(store: Store, tasks: list[str], called: dict[str, str], *, real_names: bool) -> Iterator[Event]:
    models = predictions.all_models(store)
    for kind in _KEPT:
        for event in events.history(store, "log") if kind == "log" else events.standing(store, kind):
            about = store.decode(event.value, Logged).task if kind == "log" else event.task
            if about not in ("", *tasks):
                continue
            if real_names:
                yield event
            elif kind != "profile" or event.key == "consent":
                key = called[event.key] if kind in ("withdrawn", "excluded", "subjects") else event.key
                actor, value = called.get(event.actor, ""), _public_value(store, event, called, models)
                yield events.resealed(event, actor=actor, key=key, value=value, at=event.at[:10])


def _public_value(store: Store, event: Event, called: dict[str, str], models: set[str]) -> str:
    if event.kind == "log":
        entry = log.without_removed_model(store.decode(event.value, Logged), models)
        return encode(structs.replace(entry, person=called.get(entry.person, ""), file="a file", reason="", home=""))
    if event.kind == "decision":
        return encode(structs.replace(store.decode(event.value, Decision), reason=_LEFT_OUT))
    return event.value if event.kind in ("opened", "detail", "subjects", "epsilon") else _LEFT_OUT
