"""`annotate serve`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, tell
from annotator.cli.studies import open_study
from annotator.core.errors import UserError
from annotator.server import DEFAULT_SSH_PORT, DEFAULT_WEB_PORT


def command(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="For browsers.")] = DEFAULT_WEB_PORT,
    ssh_port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="For SSH.")] = DEFAULT_SSH_PORT,
    public_name: Annotated[
        str | None, typer.Option(metavar="HOST", help="This machine's name, as annotators reach it.")
    ] = None,
    cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A certificate, for HTTPS.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's key.")] = None,
    proxy_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of an HTTPS proxy in front.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Serve SSH only.")] = False,
    no_ssh: Annotated[bool, typer.Option("--no-ssh", help="Serve browsers only.")] = False,
    max_connections: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most annotators at once.  [default: 1000, 60 over SSH]")
    ] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    try:
        from annotator.server import server  # noqa: PLC0415 - it needs the serve extra
        from annotator.web.site import Site  # noqa: PLC0415
    except ModuleNotFoundError as error:
        raise UserError(f"Serving needs {error.name}.", "Install it with: pip install aiohttp asyncssh") from None
    ports = None if no_browser else port, None if no_ssh else ssh_port
    settings = server.Settings(host, *ports, max_connections, public_name, cert, key, proxy_url)

    def ready() -> None:
        next_step(study, "invite", lead="Ctrl+C stops the server. In another terminal, next")

    open_study(study).close()
    asyncio.run(server.serve(study, settings, Site, tell, ready))
