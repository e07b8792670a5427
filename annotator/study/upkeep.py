"""What the coordinator's next command does first, as others could not do it or were cut off."""

from annotator.store import batches, passing, people
from annotator.store.study_file import Store
from annotator.study.assignment import assign


def catch_up(store: Store) -> None:
    batches.finish(store)
    people.sweep(store)
    if store.setup.per_item and store.setup.protocol.pass_mark_binds:
        barred = [[task, member] for task in store.tasks for member in passing.barred(store, task)]
        if barred != (store.meta("shared out", list) if store.has_meta("shared out") else []):
            with store.writing():
                assign(store, [])
                store.set_meta("shared out", barred)
