"""Whether results had been looked at when a study was changed, which a reader of its report needs to know."""

from collections.abc import Iterable
from contextlib import suppress

from annotator.core.errors import UserError
from annotator.core.records import Timing
from annotator.store import events, golds, slots
from annotator.store.study_file import Store

_WAIT_SECONDS = 2


def _records_looks(store: Store, task: str) -> bool:
    """A release has no recipes, and stays as it was published. Nor has a study of format 1."""
    return store.has_meta(golds.recipe_key(task))


def note_results_seen(store: Store, task_names: Iterable[str]) -> None:
    """Only the first look is kept. A study that cannot be written to still gives its results."""
    with suppress(UserError), store.waiting_at_most(_WAIT_SECONDS):
        seen = {event.task for event in events.history(store, "results_seen")}
        new = [task for task in task_names if task not in seen and _records_looks(store, task)]
        if new := [task for task in new if slots.any_answered(store, task)]:
            with store.writing():
                for task in new:
                    events.record(store, "results_seen", "yes", task=task)


def timing(store: Store, task_names: Iterable[str]) -> Timing:
    answered = [task for task in task_names if slots.any_answered(store, task)]
    if any(events.current(store, "results_seen", task=task) for task in answered):
        return "results_seen"
    was_lost = any(entry.action == "recovered" for _, entry in events.logged(store))
    if was_lost or not all(_records_looks(store, task) for task in answered):
        return "not_recorded"
    return "results_unseen" if answered else "no_answers"
