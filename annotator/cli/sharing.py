"""Commands for annotators on other machines: pack, merge, serve and invite."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.common import (
    DEFAULT_STUDY,
    Study,
    for_an_annotator,
    next_step,
    open_study,
    quoted,
    tell,
    tell_of_wait,
    working,
)
from annotator.errors import UserError
from annotator.remote import DEFAULT_SSH_PORT, DEFAULT_WEB_PORT
from annotator.text import counted, listed, printable

if TYPE_CHECKING:
    from annotator.study.merging import Merged
    from annotator.tui.strings import Voice


def pack(
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="Who it is for.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The packet to write.")],
    study: Study = DEFAULT_STUDY,
) -> None:
    """Write a study file for one annotator, with no validation gold in it."""
    from annotator.study import packets

    with open_study(study) as store, working("Packing"):
        member = packets.pack(store, name, out)
    print(f"Wrote {member.name}'s packet to {out}.")
    file = quoted(out.name)
    tell(f"Send it to them. They open it with: annotate label --study {file}")
    tell(f"If they have an earlier packet, they run: annotate merge {file} --study THE_EARLIER_ONE")
    next_step(study, "merge THE_FILE", lead="When it comes back")


def merge(
    packets: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Packets.")], study: Study = DEFAULT_STUDY
) -> None:
    """Merge returned packets into the study, or a newer packet into your own."""
    from annotator.store.study_file import Store
    from annotator.study.merging import merge as merge_packets

    with for_an_annotator() as say:
        store = Store.open(study, tell_of_wait(study))
    is_packet = store.setup.owner is not None
    with store, for_an_annotator(None if is_packet else "en") as say, working("Merging"):
        merged = merge_packets(store, packets)
    print(say("merged", answers=merged.answers, changes=merged.events, file=study))
    for line in _merge_report(merged, say):
        print(printable(f"  {line}"))
    if merged.opened and say.language == "en":
        print(f"Validation has opened in {listed(merged.opened, 12)}.")
    if is_packet:
        next_step(study, "label", lead=say("next"))
    elif merged.opened:
        next_step(study, "pack --as NAME --out FILE", lead="Send everyone a new packet")
    else:
        next_step(study, "status")


def _merge_report(merged: "Merged", say: "Voice") -> Iterator[str]:
    for name in merged.rejoined:
        yield f"{name} was not on the panel, as happens after a backup is restored, and has been added."
    for each in merged.outcomes:
        aside = len(each.after_hand_in) + len(each.superseded)
        if each.added or each.changed or aside or each.handed_in:
            yield say("merged_person", name=each.name, added=each.added, changed=len(each.changed), aside=aside)
        for key, items in (
            ("merged_changed", each.changed),
            ("merged_after_hand_in", each.after_hand_in),
            ("merged_superseded", each.superseded),
        ):
            if items:
                yield f"  {say(key, items=listed(items, 5))}"
        if each.handed_in:
            yield f"  {say('merged_handed_in', count=each.handed_in)}"
    for name, count in merged.left_out.items():
        yield f"{name}: {counted(count, 'answer')} left out, which only {name}'s own packet can bring."


def serve(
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
    max_connections: Annotated[int, typer.Option(min=1, metavar="N", help="The most annotators at once.")] = 60,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Serve the app over SSH and to browsers."""
    import asyncio

    try:
        from annotator.remote import server
    except ModuleNotFoundError as error:
        raise UserError(
            f"Serving needs {error.name}.", 'Install it with: pip install asyncssh "textual-serve<2"'
        ) from None
    ports = None if no_browser else port, None if no_ssh else ssh_port
    settings = server.Settings(host, *ports, max_connections, public_name, cert, key, proxy_url)

    def ready() -> None:
        next_step(study, "invite", lead="Ctrl+C stops the server. In another terminal, next")

    with open_study(study) as store:
        asyncio.run(server.serve(store, settings, tell, ready))


def invite(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="[default: all who have no invitation]")
    ] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End their invitations, and any connection.")] = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Print each annotator's ssh line and link. Naming someone replaces their invitation."""
    from annotator.remote import invitations
    from annotator.store import panel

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
