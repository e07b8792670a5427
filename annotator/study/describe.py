"""What only the coordinator knows about a study, for the report's checklist."""

from collections.abc import Mapping

from annotator.store import events, golds
from annotator.store.study_file import Store


def describe(store: Store, details: Mapping[str, str | None]) -> dict[str, str]:
    """Record what only the coordinator knows, and return all that is recorded."""
    with golds.require_study(store).writing():
        for key, value in details.items():
            if value is not None:
                events.record(store, "detail", value.strip(), key=key)
    return {event.key: event.value for event in events.standing(store, "detail")}
