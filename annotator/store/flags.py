"""Items that annotators have flagged for the coordinator."""

from msgspec import Struct

from annotator.store import events
from annotator.store.study_file import Store


class Flag(Struct, frozen=True):
    task: str
    item: str
    annotator: str
    comment: str
    at: str


def flags(store: Store) -> list[Flag]:
    """Oldest first."""
    raised = sorted(events.standing(store, "flag"), key=lambda event: event.at)
    return [Flag(event.task, event.key, event.actor, event.value, event.at) for event in raised]
