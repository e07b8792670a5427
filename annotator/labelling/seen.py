"""Seen before answered: only a new press counts, on something that has been in sight long enough to be read."""

from dataclasses import dataclass
from typing import Literal

from annotator.labelling.refusals import Refused

Objection = Literal["repeat", "unseen"]


@dataclass
class Seen:
    """The front end says when things happened, as far as it can tell, on the annotator's own side of the link.

    A held key sends itself again after a delay of up to `repeat_seconds`, and a terminal reports no release.
    """

    reading_seconds: float = 0.5
    repeat_seconds: float = 0.7
    shown_at: float | None = None
    showing: int = 0  # goes up with each new thing to be shown
    _key: str = ""
    _earliest: float = 0.0
    _pressed_at: float | None = None
    _same_key_at: float | None = None

    def hide(self) -> None:
        self.shown_at = None
        self.showing += 1

    def note(self, key: str, earliest: float, latest: float) -> None:
        """Every key and click, whatever it does, with the times between which it was made."""
        self._same_key_at = self._pressed_at if key == self._key else None
        self._key, self._earliest, self._pressed_at = key, earliest, latest

    def report(self, *, shown_for: float, since_same: float | None) -> None:
        """For a front end that times a press where it is made."""
        self.shown_at, self._earliest = 0.0, shown_for
        self._same_key_at = None if since_same is None else shown_for - since_same

    def objection(self, *, must_read: bool = True) -> Objection | None:
        """To the press that was noted last."""
        if self._same_key_at is not None and self._earliest < self._same_key_at + self.repeat_seconds:
            return "repeat"
        if self.shown_at is None or (must_read and self._earliest < self.shown_at + self.reading_seconds):
            return "unseen"
        return None

    def require_meant(self, *, must_read: bool = True) -> None:
        if objection := self.objection(must_read=must_read):
            raise Refused(objection)

    def deadlines(self) -> list[float]:
        """The times after which a next press would meet each objection no more."""
        waits = ((self.shown_at, self.reading_seconds), (self._pressed_at, self.repeat_seconds))
        return [start + seconds for start, seconds in waits if start is not None]
