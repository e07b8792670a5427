"""`annotate invite`."""

from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, tell
from annotator.cli.studies import open_study
from annotator.core.errors import UserError
from annotator.core.text import listed
from annotator.server import invitations
from annotator.store import panel


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="[default: all who have no invitation]")
    ] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End their invitations, and any connection.")] = False,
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
    addresses = served or invitations.Addresses()
    for name, secret in secrets.items():
        print(name)
        if addresses.url:
            print(f"  {addresses.url}/#{secret}")
        if addresses.ssh_port:
            print(f"  ssh -p {addresses.ssh_port} annotator@{addresses.host}\n  password: {secret}")
    if revoke:
        print(f"Revoked the invitation of {listed(names)}.")
    elif not secrets:
        next_step(study, "invite NAME", lead="Everyone has an invitation, which cannot be shown again. To replace one")
    else:
        tell("Send each person their own lines only. They cannot be shown again.")
        if served is None:
            next_step(study, "serve", lead="These are the default addresses. Next")
