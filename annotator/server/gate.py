"""Lets annotators in, by either way, and keeps one connection for each."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from annotator.core.errors import UserError
from annotator.server import invitations
from annotator.server.farewells import Ending
from annotator.store import events
from annotator.store.failures import Replaced
from annotator.store.study_file import Store

_LONGEST_DELAY_SECONDS = 8
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Guest:
    name: str
    invitation: str  # its hash


class Stay:
    """One person's connection. Whoever holds it must leave once it has `ended`."""

    def __init__(self, guest: Guest) -> None:
        self.guest = guest
        self.ended: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()

    def end(self, ending: Ending) -> None:
        if not self.ended.done():
            self.ended.set_result(ending)


class Gate:
    """All use of the study is on one thread, so that waiting for the disk holds up no connection."""

    def __init__(self, path: Path, capacity: int, tell: Callable[[str], None]) -> None:
        self.path, self.capacity, self.tell = path, capacity, tell
        self._worker = ThreadPoolExecutor(1)
        self._store = self._worker.submit(Store.open, path).result()
        self._stays: dict[str, Stay] = {}
        self._living = 0
        self._failures: Counter[str] = Counter()
        self._known: tuple[tuple[int, ...], dict[str, str]] = (), {}

    @property
    def present(self) -> int:
        return len(self._stays)

    @property
    def most_connections(self) -> int:
        """For each listener, with room for those who are signing in or reconnecting."""
        return 2 * self.capacity + 10

    async def work(self, job: Callable[[Store], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._worker, job, self._store)

    def _holders(self, store: Store) -> dict[str, str]:
        """The name for each invitation's hash."""
        changes = events.count(store, "invitation"), events.count(store, "withdrawn"), *store.follow_changes()
        if changes != self._known[0]:
            self._known = changes, {own: name for name, own in invitations.standing(store).items()}
        return self._known[1]

    async def identify(self, secret: str, address: str) -> Guest | None:
        """Each wrong guess from an address is answered more slowly than the last."""
        invitation = invitations.hashed(secret)
        if name := (await self.work(self._holders)).get(invitation):
            return Guest(name, invitation)
        if len(self._failures) > 10_000:
            self._failures.clear()
        self._failures[address] += 1
        await asyncio.sleep(min(self._failures[address], _LONGEST_DELAY_SECONDS))
        return None

    @asynccontextmanager
    async def admitted(self, guest: Guest) -> AsyncIterator[Stay]:
        """A second connection takes the first one's place, as the first has usually dropped without a word."""
        stay, is_invited = Stay(guest), guest.invitation in await self.work(self._holders)
        earlier = self._stays.get(guest.name)
        if not is_invited or (not earlier and self.present >= self.capacity) or self._living >= 2 * self.capacity:
            stay.end("full" if is_invited else "revoked")
            yield stay
            return
        if earlier:
            earlier.end("replaced")
        else:
            self.tell(f"{guest.name} connected.")
        self._stays[guest.name] = stay
        self._living += 1
        try:
            yield stay
        finally:
            self._living -= 1
            if self._stays.get(guest.name) is stay:
                del self._stays[guest.name]
                self.tell(f"{guest.name} disconnected.")

    async def end_revoked(self) -> None:
        """Raises Replaced if the study is no longer there."""
        stays = list(self._stays.values())
        try:
            holders = await self.work(self._holders)
        except Replaced:
            for stay in self._stays.values():
                stay.end("moved")
            raise
        except UserError:
            return
        for stay in stays:
            if stay.guest.invitation not in holders:
                stay.end("revoked")

    async def close(self) -> None:
        self.capacity = 0
        for stay in self._stays.values():
            stay.end("stopped")
        while self._living:
            await asyncio.sleep(0.05)
        await self.work(Store.close)
        self._worker.shutdown()
