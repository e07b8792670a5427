"""What an annotator has begun and not sent. Drafts are private, and never merged."""

from typing import Literal, NamedTuple, get_args

from annotator.core.text import printable
from annotator.kinds.inputs import Entry, text_of
from annotator.store import panel
from annotator.store.study_file import Store, encode

Sort = Literal["answer", "note", "flag"]
Text = Literal["note", "flag"]


class Draft(NamedTuple):
    """`item` is an item's id, or empty for a note on the whole task."""

    sort: Sort
    item: str
    content: Entry


def look_alike(first: Entry | None, second: Entry | None) -> bool:
    """As they are in a text box."""
    return printable(text_of(first)).strip() == printable(text_of(second)).strip()


def is_change(entry: Entry | None, sent: Entry | None) -> bool:
    """Having no parts is a change only to an answer that had some."""
    return entry is not None and not look_alike(entry, sent) and (entry != () or sent is not None)


class Drafts:
    def __init__(self, store: Store, annotator: int, task: str) -> None:
        self._store, self._annotator, self._task = store, annotator, task

    def _prefix(self, sort: Sort) -> str:
        return f"draft:{self._task}:{sort}:"

    def _decoded(self, kept: str) -> Entry:
        entry: Entry = self._store.decode(kept, Entry)  # type: ignore[arg-type]
        return entry

    def get(self, sort: Sort, item: str) -> Entry | None:
        kept = panel.recall(self._store, self._annotator, self._prefix(sort) + item)
        return self._decoded(kept) if kept else None

    def keep(self, sort: Sort, item: str, content: Entry | None) -> None:
        """None throws the draft away."""
        panel.remember(
            self._store, self._annotator, self._prefix(sort) + item, "" if content is None else encode(content)
        )

    def all(self) -> list[Draft]:
        return [
            Draft(sort, item, self._decoded(kept))
            for sort in get_args(Sort)
            for item, kept in panel.recall_all(self._store, self._annotator, self._prefix(sort)).items()
        ]
