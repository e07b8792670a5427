"""What passes over the page's socket, as JSON. An empty message is a ping, and gets an empty reply."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

LARGEST_REQUEST = 200_000
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Tone = Literal["", "saved", "warning", "alarm"]
_Shape = TypeVar("_Shape")


class Request(Struct, frozen=True, kw_only=True):
    """`screen` is what the page showed at the time, and `fields` what its form held.

    The times are by the page's own clock: how long the screen had been in sight, how long since the same key was
    last pressed, and how long the person has worked since their last request.
    """

    id: Annotated[str, Meta(min_length=1, max_length=40)]
    do: str
    screen: str = ""
    value: str = ""
    fields: dict[str, str] = {}
    shown_for: Seconds = 0
    since_same: Seconds | None = None
    worked: Seconds = 0
    device: Annotated[str, Meta(max_length=40)] = ""
    is_late: bool = False  # it was made before this connection


class Reply(Struct, kw_only=True, omit_defaults=True):
    """`html` replaces the screen, and `assist` the part of it that follows what is typed.

    A request that `failed` saved nothing, so the page keeps its text. A visit that has `ended` for good waits for
    the person before it connects again.
    """

    id: str = ""
    screen: str | None = None
    html: str | None = None
    is_same_page: bool = False
    assist: str | None = None
    message: str | None = None
    tone: Tone = ""
    failed: bool = False
    was_ahead: bool = False  # an answer came before its item was read, so what was entered for it goes too
    ended: Literal["", "for now", "for good"] = ""


def decoded(text: str, shape: type[_Shape]) -> _Shape | None:
    """JSON from the page, or None if it does not have this shape."""
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError):
        return None
