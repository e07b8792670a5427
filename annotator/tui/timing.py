"""Active time, and the guard against answering an item unseen."""

import time
from collections.abc import Callable
from dataclasses import dataclass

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


@dataclass
class Guard:
    """Nobody reads an item in `dwell` seconds, or taps one key twice in `repeat`. A held key or a burst does."""

    dwell: float = 0.15
    repeat: float = 0.1
    painted_at: float | None = None
    pressed_at: float = 0.0
    repeats: int = 0
    _key: str = ""

    def note(self, key: str, at: float) -> None:
        self.repeats = self.repeats + 1 if key == self._key and at - self.pressed_at < self.repeat else 0
        self._key, self.pressed_at = key, at

    @property
    def painted(self) -> bool:
        """Whether the item was on screen when the last key was pressed."""
        return self.painted_at is not None and self.pressed_at >= self.painted_at

    @property
    def allows(self) -> bool:
        return self.painted_at is not None and self.pressed_at - self.painted_at >= self.dwell and not self.repeats
