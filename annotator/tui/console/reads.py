"""What the pages ask of a reader. Each function runs where the study is open."""

from annotator.core.languages import Language
from annotator.core.lazy import lazy_module
from annotator.labelling.assignment import calibrates
from annotator.protocol.load import built_in_names
from annotator.server import invitations
from annotator.store import events
from annotator.store.study_file import Store
from annotator.study.status import status
from annotator.tui.console.records import Edition, ItemPage, Overview, Query, Replies, Results

_looks = lazy_module("annotator.results.looks")
_items, _results = lazy_module(f"{__package__}.item_index"), lazy_module(f"{__package__}.result_blocks")
_replies = lazy_module(f"{__package__}.reply_index")


def overview(store: Store) -> Overview:
    return Overview(
        title=store.setup.protocol.title or store.setup.protocol.name,
        status=status(store),
        invited=set(invitations.standing(store)),
        guidelines={name: task.guidelines for name, task in store.tasks.items()},
        details={event.key: event.value for event in events.standing(store, "detail")},
        ruled={event.key for event in events.standing(store, "decision")},
        calibrating={name for name, task in store.tasks.items() if calibrates(store, task)},
        knows_protocol=store.setup.protocol.name in built_in_names(),
    )


def results(store: Store, edition: Edition, language: Language) -> Results:
    found: Results = _results.results(store, edition, language)
    return found


def items(store: Store, edition: Edition, language: Language, query: Query) -> ItemPage:
    found: ItemPage = _items.item_page(store, edition, language, query)
    return found


def replies(store: Store, language: Language) -> Replies:
    found: Replies = _replies.replies(store, language)
    return found


def note_results_seen(store: Store, tasks: list[str]) -> None:
    _looks.note_results_seen(store, tasks)
