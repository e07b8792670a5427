"""Active time."""

import time
from collections.abc import Callable

IDLE_SECONDS = 120


class Clock:
    """Counts the time between inputs, up to IDLE_SECONDS for each gap."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._last = now()
        self._active = 0.0
        self._paused = False

    def touch(self) -> None:
        now = self._now()
        if not self._paused:
            self._active += min(now - self._last, IDLE_SECONDS)
        self._last = now

    def pause(self, paused: bool) -> None:
        self.touch()
        self._paused = paused

    @property
    def active(self) -> float:
        """As of the last input."""
        return self._active

    def reset(self) -> None:
        self._active = 0.0
