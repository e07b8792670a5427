"""What an annotator has begun and not sent. Drafts are private, and never merged."""

from typing import Literal, NamedTuple, get_args

from annotator.records import Response
from annotator.store import panel
from annotator.store.study_file import Store, encode

Sort = Literal["answer", "note", "flag"]


class Draft(NamedTuple):
    """`item` is an item's id, or empty for a note on the whole task."""

    sort: Sort
    item: str
    content: Response


class Drafts:
    def __init__(self, store: Store, annotator: int, task: str) -> None:
        self._store, self._annotator, self._task = store, annotator, task

    def _prefix(self, sort: Sort) -> str:
        return f"draft:{self._task}:{sort}:"

    def get(self, sort: Sort, item: str) -> Response | None:
        kept = panel.recall(self._store, self._annotator, self._prefix(sort) + item)
        return self._store.decode(kept, Response) if kept else None

    def keep(self, sort: Sort, item: str, content: Response | None) -> None:
        """None throws the draft away."""
        panel.remember(self._store, self._annotator, self._prefix(sort) + item, encode(content) if content else "")

    def all(self) -> list[Draft]:
        return [
            Draft(sort, item, self._store.decode(kept, Response))
            for sort in get_args(Sort)
            for item, kept in panel.recall_all(self._store, self._annotator, self._prefix(sort)).items()
        ]
