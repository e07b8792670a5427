"""The app in a browser, on textual-serve's terminal, behind an invitation and an Origin check."""

import ssl
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec
import textual_serve
from aiohttp import WSMsgType, web

from annotator.server.farewells import Ending, farewell
from annotator.server.sessions import Connections, Session, Terminal

_PROTOCOL = "annotate"
_ENDED = 4000  # a close code of our own, whose reason the page shows
_THEIRS, _OURS = Path(textual_serve.__file__).parent / "static", Path(__file__).parent / "page"
_FILES = {
    "/": _OURS / "index.html",
    "/connect.js": _OURS / "connect.js",
    "/terminal.js": _THEIRS / "js/textual.js",
    "/terminal.css": _THEIRS / "css/xterm.css",
    "/mono.ttf": _THEIRS / "fonts/RobotoMono-VariableFont_wght.ttf",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class _Size(msgspec.Struct):
    width: int
    height: int


class Site:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._sockets = 0
        self.origins: Collection[str] = ()

    async def start(self, host: str, port: int, tls: ssl.SSLContext | None) -> web.AppRunner:
        app = web.Application()
        app.add_routes([web.get("/ws", self._socket), *(web.get(path, self._file) for path in _FILES)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        await web.TCPSite(runner, host, port, ssl_context=tls).start()
        return runner

    async def _file(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(_FILES[request.path], headers=_HEADERS)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        """The secret comes as a second subprotocol: a header that browsers let a page set, and proxies do not log."""
        offered = [each.strip() for each in request.headers.get("Sec-WebSocket-Protocol", "").split(",")]
        if request.headers.get("Origin", "").lower() not in self.origins or offered[0] != _PROTOCOL:
            raise web.HTTPForbidden
        if self._sockets > self._connections.most_connections:
            raise web.HTTPServiceUnavailable
        self._sockets += 1
        try:
            guest = await self._connections.identify(offered[-1], request.remote or "")
            socket = web.WebSocketResponse(heartbeat=15, protocols=[_PROTOCOL], max_msg_size=200_000, compress=False)
            await socket.prepare(request)
            ending: Ending = "revoked"
            if guest:
                ending = await self._connections.host(
                    guest, _terminal(request, socket), lambda session: _listen(socket, session)
                )
            await socket.close(code=_ENDED, message=farewell(ending).encode())
            return socket
        finally:
            self._sockets -= 1


def _terminal(request: web.Request, socket: web.WebSocketResponse) -> Terminal:
    def size(name: str, usual: int) -> int:
        given = request.query.get(name, "")
        return int(given) if given.isdecimal() and len(given) < 6 else usual

    async def write(data: bytes) -> None:
        with suppress(ConnectionError):
            await socket.send_bytes(data)

    locale = request.headers.get("Accept-Language", "").partition(",")[0]
    return Terminal(size("width", 80), size("height", 24), locale, "truecolor", write)


async def _listen(socket: web.WebSocketResponse, session: Session) -> None:
    async for message in socket:
        if message.type is not WSMsgType.TEXT:
            continue
        with suppress(msgspec.DecodeError, RecursionError):
            match msgspec.json.decode(message.data):
                case ["stdin", str(text)] if text:  # an empty packet would stall the app's input parser
                    await session.send_bytes(text.encode())
                case ["resize", size]:
                    given = msgspec.convert(size, _Size)
                    await session.resize(given.width, given.height)
