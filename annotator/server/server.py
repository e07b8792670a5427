"""`annotate serve`: both ways in, until it is stopped."""

import asyncio
import ipaddress
import signal
import socket
import ssl
import sys
from collections.abc import Callable, Collection
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from annotator.core.errors import UserError
from annotator.server import invitations, ssh
from annotator.server.gate import Gate
from annotator.server.invitations import Addresses
from annotator.store.study_file import Store

# Over SSH each person has a process of about 60 MB.
_USUAL_CAPACITY, _USUAL_OVER_SSH = 1000, 60


class Site(Protocol):
    """The browser's way in."""

    origins: Collection[str]

    async def start(self, host: str, port: int, tls: ssl.SSLContext | None) -> int: ...

    async def stop(self) -> None: ...


@dataclass(frozen=True)
class Settings:
    """A port of None switches that way in off, and 0 takes any free one."""

    host: str
    web_port: int | None
    ssh_port: int | None
    capacity: int | None
    public_name: str | None = None
    certificate: Path | None = None
    key: Path | None = None
    proxy_url: str | None = None

    @property
    def on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def name(self) -> str:
        return self.public_name or (socket.gethostname() if self.host in ("0.0.0.0", "::", "") else self.host)


def browser_security(settings: Settings) -> ssl.SSLContext | None:
    """Refuses to let invitations cross a network in the clear."""
    if settings.proxy_url and not (
        urlsplit(settings.proxy_url).scheme == "https" and urlsplit(settings.proxy_url).hostname
    ):
        raise UserError(f"--proxy-url {settings.proxy_url} is not an HTTPS address.", "Start it with https://.")
    if settings.certificate is None:
        if not (settings.on_loopback or settings.proxy_url):
            raise UserError(
                f"On {settings.host}, the browser side needs HTTPS.",
                "Pass --cert and --key, or --proxy-url https://... for a proxy in front, or --no-browser.",
            )
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.certificate, settings.key)
    except OSError as error:
        raise UserError(f"The certificate cannot be used ({error}).", "Give PEM files to --cert and --key.") from None
    return context


def _origin(scheme: str, host: str, port: int | None) -> str:
    """As a browser writes it."""
    usual = port in (None, {"http": 80, "https": 443}[scheme])
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{'' if usual else f':{port}'}".lower()


async def serve(
    study: Path,
    settings: Settings,
    make_site: Callable[[Gate], Site],
    tell: Callable[[str], None],
    ready: Callable[[], None],
) -> None:
    if settings.web_port is None and settings.ssh_port is None:
        raise UserError("With --no-ssh and --no-browser there is nothing to serve.", "Leave one of them out.")
    tls = None if settings.web_port is None else browser_security(settings)
    gate, stop = Gate(study, settings.capacity or _USUAL_CAPACITY, tell), asyncio.Event()
    _allow_open_files(2 * gate.most_connections)
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # on Windows, Ctrl+C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        ssh_port = url = None
        lines = []
        try:
            if settings.ssh_port is not None:
                key, most_apps = ssh.host_key(study), settings.capacity or _USUAL_OVER_SSH
                acceptor = await ssh.listen(gate, settings.host, settings.ssh_port, key, most_apps)
                stack.callback(acceptor.close)
                ssh_port = acceptor.get_port()
                lines += [f"SSH: {settings.name}, port {ssh_port}", f"Host key: {key.get_fingerprint()}"]
            if settings.web_port is not None:
                site = make_site(gate)
                url, site.origins = _public_addresses(settings, await site.start(settings.host, settings.web_port, tls))
                stack.push_async_callback(site.stop)
                lines.append(f"Browser: {url}/")
        except OSError as error:
            raise UserError(
                f"Cannot listen: {error.strerror or error}.", "Change --host, --port or --ssh-port."
            ) from None
        finally:
            stack.push_async_callback(gate.close)
        tell("\n".join(lines + await gate.work(lambda store: _note(store, Addresses(settings.name, ssh_port, url)))))
        ready()
        while not stop.is_set():
            await gate.end_revoked()
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)


def _allow_open_files(wanted: int) -> None:
    """Each connection is one, and many systems start a program with room for only 256 or 1,024."""
    if sys.platform != "win32":
        import resource  # noqa: PLC0415 - Windows lacks it

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted if most < 0 else min(wanted, most)), most))


def _note(store: Store, addresses: Addresses) -> list[str]:
    have_moved = invitations.standing(store) and addresses != (invitations.last_addresses(store) or Addresses())
    invitations.note_addresses(store, addresses)
    return ["Earlier invitations still hold, but were printed with other addresses than these."] if have_moved else []


def _public_addresses(settings: Settings, port: int) -> tuple[str, set[str]]:
    """The address for links, and the origins that a page of ours can have."""
    if settings.proxy_url:
        proxy = urlsplit(settings.proxy_url)
        return settings.proxy_url.rstrip("/"), {_origin("https", proxy.hostname or "", proxy.port)}
    scheme = "https" if settings.certificate else "http"
    names = [settings.name, *(["localhost", "127.0.0.1"] if settings.on_loopback else [])]
    return _origin(scheme, settings.name, port), {_origin(scheme, name, port) for name in names}
