"""Which screen someone is on. The page hands this back, so that a request never acts on another screen."""

from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from annotator.core.text import digest
from annotator.labelling import views
from annotator.labelling.flow import Flow
from annotator.web.messages import decoded

AsideSort = Literal["guidelines", "notes", "topic", "note", "flag", "pause", "help"]


class Aside(NamedTuple):
    """A page that lies over the flow's view. Its subject is an item's id, or for guidelines a task."""

    sort: AsideSort
    subject: str = ""


class Place(Struct, frozen=True, array_like=True):
    """`state` changes with whatever would make an earlier press mean something else.

    `written` does the same for the note or flag that is being written.
    """

    view: str = ""
    task: str = ""
    item: str = ""
    state: str = ""
    asides: tuple[Aside, ...] = ()
    aids: int = 0
    written: str = ""

    @property
    def is_composing(self) -> bool:
        return bool(self.asides) and self.asides[-1].sort in ("note", "flag")

    def as_text(self) -> str:
        return msgspec.json.encode(self).decode()

    @staticmethod
    def from_text(text: str) -> "Place":
        return decoded(text, Place) or Place()

    def is_same_page(self, other: "Place") -> bool:
        return msgspec.structs.replace(self, aids=other.aids) == other


def mark_of(sent: str) -> str:
    return digest(sent).hex()[:8] if sent else ""


def place_of(flow: Flow, asides: tuple[Aside, ...]) -> Place:
    view = flow.view
    name, task = type(view).__name__, view.task.name if isinstance(view, views.TaskView) else ""
    match view:
        case views.ItemView():
            state = digest(view.card.response).hex()[:8] if view.card.response else ""
            return Place(name, task, view.card.item.id, state, asides, len(view.aids))
        case views.GuidelinesView():  # or a late press would pass for having read a newer amendment
            return Place(name, task, state=digest(view.task.guidelines).hex()[:8], asides=asides)
        case views.ConsentView():
            return Place(name, state="agreed" if view.agreed else "", asides=asides)
        case views.ConfirmView():
            return Place(name, task, state=f"{view.step} {digest(flow.to_confirm).hex()[:8]}", asides=asides)
    return Place(name, task, asides=asides)
