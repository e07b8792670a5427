"""Learning when things happen at the annotator's own terminal, which may be at the end of a slow link.

A terminal answers a request for its cursor's position once it has drawn all that came before, and the answer takes
its place among the keys. So a key behind an answer was pressed after that request arrived, however late it is.
"""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from itertools import cycle, product
from typing import NamedTuple

from textual.message import Message

from annotator.labelling.seen import Seen

# Requests are told apart by where they put the cursor. These places fit the smallest window.
_PLACES = list(product(range(2, 10), range(2, 28)))
_ASK_AGAIN_SECONDS = 1.0
_RECENT_REPLIES = 8
# While a frame is on its way, requests follow it at this pace, up to so many.
_FOLLOW_SECONDS, _MOST_UNANSWERED = 0.1, 30


def now() -> float:
    """By the clock that stamps key events."""
    return Message().time


class _Request(NamedTuple):
    place: tuple[int, int]
    sent_at: float


class Link:
    """Times are those at which news of a thing would reach us at best. A terminal that never answers gets our own."""

    def __init__(self, seen: Seen, write: Callable[[str], None]) -> None:
        self._seen, self._write = seen, write
        self._places = cycle(_PLACES)
        self._unanswered: deque[_Request] = deque(maxlen=len(_PLACES) - 1)
        self._round_trips: deque[float] = deque(maxlen=_RECENT_REPLIES)
        self._passed = -math.inf  # every key from now on was pressed after this
        self._drawn: tuple[int, float] | None = None  # the showing that was drawn last, and when
        self._frame_waits = self._frame_arrived = False
        self._timer: asyncio.TimerHandle | None = None

    @property
    def _answers(self) -> bool:
        return bool(self._round_trips)

    @property
    def _round_trip(self) -> float:
        return min(self._round_trips, default=math.inf)

    @property
    def _drawn_at(self) -> float | None:
        return self._drawn[1] if self._drawn and self._drawn[0] == self._seen.showing else None

    def drawn(self) -> None:
        """A frame of what is to be seen has been made."""
        if self._drawn_at is None:
            self._drawn = self._seen.showing, now()
            self._frame_waits, self._frame_arrived = True, False
            if not self._answers:
                self._seen.shown_at = self._drawn_at

    def written(self) -> None:
        """The frames so far have been sent."""
        if self._frame_waits:
            self._frame_waits = False
            self._ask()

    def answered(self, row: int, column: int, at: float) -> None:
        """Requests before the one that is answered were lost on the way."""
        if not self._unanswered:
            return
        places = [each.place for each in self._unanswered]
        for _ in range(places.index((row, column)) if (row, column) in places else 0):
            self._unanswered.popleft()
        request = self._unanswered.popleft()
        self._round_trips.append(max(at - request.sent_at, 0))
        self._passed = max(self._passed, request.sent_at + self._round_trip)
        if self._drawn_at is not None and request.sent_at >= self._drawn_at and not self._frame_arrived:
            self._frame_arrived, self._seen.shown_at = True, at
        self._plan()

    def pressed(self, key: str, at: float) -> None:
        self._seen.note(key, self._passed if self._answers else at, at)
        if self._answers and self._unanswered and now() - self._unanswered[-1].sent_at > _ASK_AGAIN_SECONDS:
            self._ask()
        self._plan()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _plan(self) -> None:
        """Ask again so that the request arrives just as the next deadline passes."""
        self.close()
        if not self._answers:
            return
        last_sent = self._unanswered[-1].sent_at if self._unanswered else self._passed - self._round_trip
        due = [each - self._round_trip for each in self._seen.deadlines() if each - self._round_trip > last_sent]
        if self._drawn_at is not None and not self._frame_arrived and len(self._unanswered) < _MOST_UNANSWERED:
            due.append(max(self._drawn_at + self._seen.reading_seconds, last_sent + _FOLLOW_SECONDS))
        if due:
            self._timer = asyncio.get_running_loop().call_later(min(due) - now() + 0.001, self._ask)

    def _ask(self) -> None:
        row, column = place = next(self._places)
        self._unanswered.append(_Request(place, now()))
        self._write(f"\x1b7\x1b[{row + 1};{column + 1}H\x1b[6n\x1b8")
        self._plan()
