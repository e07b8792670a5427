"""The page's files, and its socket, behind an invitation and an Origin check."""

import asyncio
import ssl
import time
import traceback
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import WSMsgType, web

from annotator.core.errors import UserError
from annotator.i18n.locales import language_of
from annotator.labelling.worklist import Worklist
from annotator.server.farewells import Ending
from annotator.server.gate import Gate, Stay
from annotator.store.failures import Replaced
from annotator.web.messages import LARGEST_REQUEST, Reply, Request, decoded
from annotator.web.texts import PageTexts
from annotator.web.visit import Visit

_PROTOCOL = "annotate"
_STATIC = Path(__file__).parent / "static"
_FILES = {"/": _STATIC / "index.html"} | {f"/{path.name}": path for path in _STATIC.iterdir() if path.suffix != ".html"}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; connect-src 'self' "
)
_REQUESTS_A_SECOND, _BURST = 20, 60
# A phone stops a page's timers in the background. Its page connects again when it is back.
_SILENT_SECONDS = 120
_LEAST_UPDATE_SECONDS, _SHARE_FOR_UPDATES = 0.9, 0.25


class _Pace:
    """Requests beyond the limit wait their turn, so that none is lost."""

    def __init__(self) -> None:
        self._free_at = 0.0

    async def wait(self) -> None:
        now = time.monotonic()
        self._free_at = max(self._free_at, now - _BURST / _REQUESTS_A_SECOND) + 1 / _REQUESTS_A_SECOND
        if self._free_at > now:
            await asyncio.sleep(self._free_at - now)


class Site:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._sockets = 0
        self._paces: dict[str, _Pace] = {}
        self.origins: Collection[str] = ()

    async def start(self, host: str, port: int, tls: ssl.SSLContext | None) -> int:
        """Returns the port."""
        app = web.Application(client_max_size=1024)
        app.add_routes([web.get("/ws", self._socket), *(web.get(path, self._file) for path in _FILES)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, host, port, ssl_context=tls, backlog=1024).start()
        return int(self._runner.addresses[0][1])

    async def stop(self) -> None:
        await self._runner.cleanup()

    async def _file(self, request: web.Request) -> web.StreamResponse:
        path = _FILES[request.path]
        headers = {
            # Older Safari does not count a socket as 'self'.
            "Content-Security-Policy": _POLICY + " ".join(sorted(f"ws{each[4:]}" for each in self.origins)),
            "Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8",
            "Cache-Control": "no-cache",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        return web.FileResponse(path, headers=headers)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        """The secret comes as a second subprotocol: a header that browsers let a page set, and proxies do not log."""
        offered = [each.strip() for each in request.headers.get("Sec-WebSocket-Protocol", "").split(",")]
        if request.headers.get("Origin", "").lower() not in self.origins or offered[0] != _PROTOCOL:
            raise web.HTTPForbidden
        if self._sockets > self._gate.most_connections:
            raise web.HTTPServiceUnavailable
        self._sockets += 1
        socket = web.WebSocketResponse(protocols=[_PROTOCOL], max_msg_size=LARGEST_REQUEST, compress=False, timeout=1)
        say = PageTexts(language_of(request.headers.get("Accept-Language", "").partition(",")[0]))
        try:
            await socket.prepare(request)
            ending = await self._host(socket, offered[-1], request.remote or "", say)
            if ending != "left":
                is_final = ending in ("replaced", "revoked", "moved")
                await _send(
                    socket, Reply(message=say(f"farewell_{ending}"), ended="for good" if is_final else "for now")
                )
            await socket.close()
        except ConnectionError:  # they gave up waiting
            raise web.HTTPServiceUnavailable from None
        finally:
            self._sockets -= 1
        return socket

    async def _host(self, socket: web.WebSocketResponse, secret: str, address: str, say: PageTexts) -> Ending:
        try:
            if (guest := await self._gate.identify(secret, address)) is None:
                return "revoked"
            pace = self._paces.setdefault(guest.name, _Pace())
            await pace.wait()
            async with self._gate.admitted(guest) as stay:
                if not stay.ended.done():
                    await self._visit(socket, stay, pace, say)
                return stay.ended.result()
        except Replaced:
            return "moved"
        except UserError as error:
            self._gate.tell(f"Error: {error.problem}")
        except Exception:  # one person's failure must not end the others' work
            self._gate.tell(traceback.format_exc())
        return "failed"

    async def _visit(self, socket: web.WebSocketResponse, stay: Stay, pace: _Pace, say: PageTexts) -> None:
        visit = await self._gate.work(lambda store: Visit(Worklist(store, stay.guest.name), say.language))
        talking = asyncio.ensure_future(self._talk(socket, visit, pace))
        try:
            endings: list[asyncio.Future[Any]] = [stay.ended, talking]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            if talking.done():
                talking.result()
            stay.end("left")
        finally:
            talking.cancel()
            say.language = visit.say.language
            await self._gate.work(lambda _: visit.close())

    async def _talk(self, socket: web.WebSocketResponse, visit: Visit, pace: _Pace) -> None:
        next_update = 0.0
        with suppress(TimeoutError):
            while (message := await socket.receive(_SILENT_SECONDS)).type is WSMsgType.TEXT:
                await pace.wait()
                reply = None
                if message.data:
                    reply = await self._reply(visit, message.data)
                elif visit.is_live and time.monotonic() > next_update:
                    reply, cost = await self._gate.work(lambda _: _timed_update(visit))
                    # The larger the panel, the more seldom, so that answers never queue behind these.
                    wait = max(cost * self._gate.present / _SHARE_FOR_UPDATES, _LEAST_UPDATE_SECONDS)
                    next_update = time.monotonic() + wait
                await _send(socket, reply)

    async def _reply(self, visit: Visit, data: str) -> Reply:
        if (request := decoded(data, Request)) is None:
            return Reply(message=visit.say("not_understood"), tone="alarm", failed=True)
        return await self._gate.work(lambda _: visit.reply_to(request))


def _timed_update(visit: Visit) -> tuple[Reply | None, float]:
    began = time.thread_time()
    return visit.update(), time.thread_time() - began


async def _send(socket: web.WebSocketResponse, reply: Reply | None) -> None:
    with suppress(ConnectionError):
        await socket.send_frame(msgspec.json.encode(reply) if reply else b"", WSMsgType.TEXT)
