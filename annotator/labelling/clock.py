"""Active time."""

import time
from collections.abc import Callable

IDLE_SECONDS = 120


class Clock:
    """Counts the time between inputs, up to IDLE_SECONDS for each gap.

    `active` is the time on the present page as of the last input, and `other` what no answer has claimed.
    """

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._last = now()
        self.active = self.other = 0.0
        self._paused = False

    def touch(self) -> None:
        now = self._now()
        if not self._paused:
            self.active += min(now - self._last, IDLE_SECONDS)
        self._last = now

    def pause(self, paused: bool) -> None:
        self.touch()
        self._paused = paused

    def claim(self) -> None:
        """An answer has taken the active time."""
        self.active = 0.0

    def set_aside(self) -> None:
        self.other += self.active
        self.active = 0.0
