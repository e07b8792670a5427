"""`annotate invite`."""

import io
import re
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import segno
import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, tell
from annotator.cli.studies import open_study
from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.text import listed
from annotator.i18n.texts import Texts
from annotator.server import invitations
from annotator.store import panel


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="[default: all who have no invitation]")
    ] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End their invitations, and any connection.")] = False,
    qr: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also save each QR code there, as a picture.")
    ] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    if revoke and not names:
        raise UserError("--revoke needs a name.", "Write: annotate invite --revoke NAME")
    with open_study(study) as store, store.writing():
        invited = invitations.standing(store)
        waiting = [member.name for member in panel.members(store) if member.active and member.name not in invited]
        names = list(dict.fromkeys(panel.member(store, name).name for name in names)) if names else waiting
        for name in names if revoke else ():
            invitations.revoke(store, name)
        secrets = {} if revoke else {name: invitations.invite(store, name) for name in names}
        served = invitations.last_addresses(store)
        addresses, say = served or invitations.Addresses(), Texts(next(iter(store.tasks.values())).language, "page")
        links = {name: f"{addresses.url}/#{secret}" for name, secret in secrets.items() if addresses.url}
        if qr:
            _save_codes(qr, links)
    for name, secret in secrets.items():
        print(name)
        if name in links:
            print(f"  {say('invitation', name=name)}\n  {links[name]}")
        if addresses.ssh_port:
            print(f"  ssh -p {addresses.ssh_port} annotator@{addresses.host}\n  password: {secret}")
        if name in links and not qr:
            _print_code(links[name])
    if revoke:
        print(f"Revoked the invitation of {listed(names)}.")
    elif not secrets:
        next_step(study, "invite NAME", lead="Everyone has an invitation, which cannot be shown again. To replace one")
    else:
        tell("Send each person their own lines only. They cannot be shown again.")
        if qr and links:
            tell(f"Their QR codes are in {qr}. Each lets its holder in, so delete them once they are sent.")
        if served and links and urlsplit(addresses.url).hostname in ("127.0.0.1", "localhost", "::1"):
            tell("These links open on this machine only. For phones, serve with HTTPS first (docs/remote.md).")
        if served is None:
            next_step(study, "serve", lead="These are the default addresses. Next")


def _print_code(link: str) -> None:
    """Its blocks are the light squares, so a terminal is told to draw white on black."""
    segno.make(link, error="l").terminal(out := io.StringIO(), border=2, compact=True)
    for line in out.getvalue().splitlines():
        print(f"  \x1b[97;40m{line}\x1b[0m" if sys.stdout.isatty() else f"  {line}")


def _save_codes(folder: Path, links: dict[str, str]) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    for name, link in links.items():
        segno.make(link).save(picture := io.BytesIO(), kind="png", scale=10)
        file_name = re.sub(r'[\\/:*?"<>|%]|^\.', lambda found: f"%{ord(found[0]):02X}", name)
        files.write_whole(folder / f"{file_name}.png", picture.getvalue())
