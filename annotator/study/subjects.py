"""Giving annotators their own subjects of an exam."""

from collections.abc import Iterator, Sequence

from annotator.core.errors import UserError, suggestion
from annotator.core.records import DrawnItem
from annotator.core.text import fold, listed
from annotator.store import events, golds, panel
from annotator.store.panel import Member
from annotator.store.study_file import Store


def _items(store: Store) -> Iterator[tuple[DrawnItem, str]]:
    """Those of the stratified tasks, each with its stratum."""
    for task in store.tasks.values():
        for each in golds.drawn_items(store, task.name, "validation").values() if task.data.stratify else ():
            if not each.origin.check:
                yield each, each.origin.tags[task.data.stratify]


def give_subjects(store: Store, name: str, subjects: Sequence[str]) -> Member:
    """They keep any that they have. A subject is named by itself, or by another tag such as its category."""
    member, drawn = panel.member(store, name), {own for each, _ in _items(store) for own in panel.subjects_of(each)}
    if not drawn:
        raise UserError("Only a stratified study has subjects to give.", "Make it with --stratify.")
    for task in store.tasks.values():
        if task.data.stratify and fold(task.data.gold) in map(fold, task.data.tags):
            raise UserError(f"The gold of {task.name} is a tag, so a subject could give it away.", "Give no subjects.")
    known = drawn | {
        fold(own)
        for task in store.tasks.values()
        for subject, tags in task.data.subjects.items()
        for own in (subject, *tags.values())
    }
    for subject in subjects:
        if fold(subject) not in known:
            raise UserError(f"There is no subject '{subject}'.", suggestion(subject, sorted(known)))
    if drawn.isdisjoint(map(fold, subjects)):
        raise UserError(f"No item was drawn from {member.name}'s subjects.", "Give them others, or draw more items.")
    events.record(store, "subjects", "\n".join(sorted({*member.subjects, *map(fold, subjects)})), key=member.name)
    return panel.member(store, name)


def subjects_with_nobody(store: Store) -> list[str]:
    members = [each for each in panel.members(store) if each.active]
    if not all(each.subjects for each in members):
        return []
    return sorted({stratum for each, stratum in _items(store) if not any(own.takes(each) for own in members)})


def require_all_given(store: Store) -> None:
    if left := subjects_with_nobody(store):
        raise UserError(
            f"Nobody has the items of {listed(left)}.", "Give them to someone, or leave one annotator out of --assign."
        )
