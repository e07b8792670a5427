"""Slow work that keeps up with a form."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

from textual.widget import Widget

from annotator.core.errors import UserError

_Asked = TypeVar("_Asked")
_Found = TypeVar("_Found")
PAUSE_SECONDS = 0.15


class Follower(Generic[_Asked, _Found]):
    """Works in one thread at a time, on the latest thing asked, once typing pauses. Stale results are dropped."""

    def __init__(
        self, owner: Widget, work: Callable[[_Asked], _Found], show: Callable[[], None], *, waits: bool = True
    ) -> None:
        self._owner, self._work, self._show, self._waits = owner, work, show, waits
        self._asked: _Asked | None = None
        self.busy = False
        self.found: _Found | None = None
        self.error = ""

    def ask(self, asked: _Asked | None) -> None:
        """None asks for nothing, and forgets the last result."""
        if asked == self._asked:
            return
        self._asked = asked
        if asked is None:
            self.found, self.error = None, ""
        elif not self.busy:
            self.busy = True
            self._owner.run_worker(self._follow(), group="following")

    async def _follow(self) -> None:
        while (asked := self._asked) is not None:
            await asyncio.sleep(PAUSE_SECONDS if self._waits else 0)
            if asked == self._asked:
                result = await asyncio.to_thread(self._attempt, asked)
                if asked == self._asked:
                    self.found, self.error = result
                    break
        self.busy = False
        self._show()

    def _attempt(self, asked: _Asked) -> tuple[_Found | None, str]:
        try:
            return self._work(asked), ""
        except (UserError, OSError) as error:
            return None, str(error)
        except Exception as error:  # a fault in a preview must not cost what was typed
            return None, f"{type(error).__name__}: {error}"
