"""The app over SSH, and nothing else: no shell, command, file transfer or forwarding."""

from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import asyncssh

from annotator.core import files
from annotator.core.errors import UserError
from annotator.server.app_process import AppProcess, Terminal, run_app
from annotator.server.farewells import Ending, farewell
from annotator.server.gate import Gate, Guest

_MOST_GUESSES = 3
# Mouse reports, focus reports and bracketed paste off; the cursor and the normal screen back.
_RESTORE = b"\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[0m\x1b[?25h\x1b[?1049l"


def host_key(study: Path) -> asyncssh.SSHKey:
    """Kept beside the study, so that annotators see the same fingerprint every time."""
    path = study.with_name(f"{study.name}.host-key")
    if not path.exists():
        files.write_whole(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key())
    try:
        return asyncssh.read_private_key(path)
    except asyncssh.KeyImportError:
        raise UserError(f"{path} is not a host key.", "Delete it, and a new one is made.") from None


class _PasswordCheck(asyncssh.SSHServer):
    """The base class refuses every kind of forwarding. The password is the invitation; the user name is not read."""

    def __init__(self, gate: Gate, links: set[asyncssh.SSHServerConnection]) -> None:
        self._gate, self._links = gate, links
        self._guesses = 0

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._links.add(conn)
        if len(self._links) > self._gate.most_connections:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._links.discard(self._connection)

    def password_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        self._guesses += 1
        if self._guesses > _MOST_GUESSES:
            raise asyncssh.PermissionDenied("Too many wrong passwords")
        guest = await self._gate.identify(password, self._connection.get_extra_info("peername")[0])
        self._connection.set_extra_info(guest=guest)
        return guest is not None


async def _run_app(
    gate: Gate, running: Counter[str], most_apps: int, process: asyncssh.SSHServerProcess[bytes]
) -> None:
    if process.command is not None or process.subsystem is not None or process.term_type is None:
        process.stderr.write(b"This server runs the annotation app only. Connect from a terminal, with no command.\r\n")
        process.exit(1)
        return

    async def write(data: bytes) -> None:
        with suppress(OSError, asyncssh.Error):
            process.stdout.write(data)
            await process.stdout.drain()

    async def listen(app: AppProcess) -> None:
        while True:
            try:
                data = await process.stdin.read(4096)
            except asyncssh.TerminalSizeChanged as size:
                await app.resize(size.width, size.height)
            except (asyncssh.BreakReceived, asyncssh.SignalReceived):
                continue
            else:
                if not data:
                    return
                await app.send_keys(data)

    guest: Guest = process.get_extra_info("guest")
    width, height, *_ = process.term_size
    locale = process.env.get("LC_ALL") or process.env.get("LANG") or ""
    ending: Ending = "full"
    if len(running) < most_apps or guest.name in running:
        running[guest.name] += 1
        try:
            async with gate.admitted(guest) as stay:
                if not stay.ended.done():
                    await run_app(gate.path, stay, Terminal(width or 80, height or 24, locale, write), listen)
                ending = stay.ended.result()
        finally:
            running -= Counter([guest.name])
    await write(_RESTORE + f"{farewell(ending)}\r\n".encode())
    process.exit(0 if ending == "left" else 1)


async def listen(gate: Gate, host: str, port: int, key: asyncssh.SSHKey, most_apps: int) -> asyncssh.SSHAcceptor:
    links: set[asyncssh.SSHServerConnection] = set()
    return await asyncssh.listen(
        host,
        port,
        server_factory=lambda: _PasswordCheck(gate, links),
        process_factory=partial(_run_app, gate, Counter(), most_apps),
        server_host_keys=[key],
        config=None,
        encoding=None,
        line_editor=False,
        agent_forwarding=False,
        x11_forwarding=False,
        kbdint_auth=False,
        public_key_auth=False,
        gss_host=None,
        login_timeout=120,
        keepalive_interval=15,
    )
