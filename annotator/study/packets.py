"""Packets: small study files for one annotator."""

import hmac
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from msgspec import structs

from annotator.core import files
from annotator.core.errors import UserError
from annotator.labelling import progress
from annotator.store import answers, batches, copying, events, golds, panel, people, slots
from annotator.store.answers import AnswerRow
from annotator.store.checksum import checksum
from annotator.store.events import Event
from annotator.store.failures import damaged
from annotator.store.panel import Member
from annotator.store.study_file import Store
from annotator.study.transfer import Transfer


def pack(store: Store, name: str, path: Path) -> Member:
    """Built row by row in a new file, so that not even a free page holds what the annotator may not see."""
    member = panel.present_member(golds.require_study(store), name)
    files.check_ending(path, "A packet", *files.STUDY_ENDINGS)
    if path.exists():
        _update(store, member, path)
        return member
    with Store.create(path) as packet:
        packet.set_meta("setup", structs.replace(store.setup, owner=member.name, token=token(store, member.name)))
        _send(store, packet, member)
    return member


def _update(store: Store, member: Member, path: Path) -> None:
    """In place, by adding rows, so that someone who is answering in it loses nothing."""
    with Store.copy_of(path) as earlier:
        if earlier.setup.id != store.setup.id or earlier.setup.token != token(store, member.name):
            raise UserError(f"{path} is not {member.name}'s packet, and is never overwritten.", "Choose another name.")
        people.follow(earlier, store)
        if Transfer.home(earlier, store).has_news():
            raise UserError(f"{path} holds work that the study lacks.", f"Run `annotate merge {path}` first.")
    with Store.open(path, store.on_wait) as packet:
        _send(store, packet, member)
        people.sweep(packet)


def _send(store: Store, packet: Store, member: Member) -> None:
    with packet.writing():
        bring_up_to_date(packet, store, member.name)
        transfer = batches.between_batches(store, lambda: Transfer.out(store, packet, member))
        batches.apply(packet, transfer.steps(), transfer.add_people_and_events)


def bring_up_to_date(packet: Store, source: Store, owner: str) -> None:
    """With what the coordinator has changed. `source` is the study, or a copy of another packet of this owner's."""
    copying.copy_material(source, packet)
    is_study = source.setup.owner is None
    people.follow(packet, source, keeping_own=not is_study)
    if not is_study:
        people.follow(source, packet)
        owner = source.setup.owner or ""
    known = set(events.history(packet, "reopened"))
    for event in set(events.history(source, "reopened", actor=owner)) - known:
        events.add(packet, [event])
        for member in (each for each in panel.members(packet) if each.name == owner):
            slots.unfix_list(packet, progress.list_id(packet, event.task, "validation", member))


def token(store: Store, name: str) -> str:
    """The same whatever they are called later."""
    first = panel.first_name(store, name)
    return hmac.new(golds.provenance(store).secret.encode(), first.encode(), "sha256").hexdigest()


def refusal(packet: Store, fault: str, fix: str) -> UserError:
    return UserError(f"{packet.path} {fault}.", f"Nothing was merged. {fix}")


def open_packet(store: Store, path: Path, material: copying.Fingerprints) -> Store:
    """A copy in memory of a packet that may be merged into `store`, whose fingerprints are given."""
    if path.is_file():
        files.check_size(str(path), path.stat().st_size)
    with ExitStack() as on_failure:
        packet = on_failure.enter_context(Store.copy_of(path))
        ours, theirs = store.setup, packet.setup
        if theirs.id != ours.id:
            raise refusal(packet, "belongs to another study", "Check the file, and --study.")
        if theirs.owner is None:
            raise refusal(packet, "is a whole study, not a packet", "Name the study after --study.")
        first = panel.first_name(packet, theirs.owner)
        if ours.owner is not None and panel.first_name(store, ours.owner) != first:
            raise refusal(packet, f"is {theirs.owner}'s packet, not {ours.owner}'s", "Ask for your own.")
        if panel.is_erased(store, first):
            raise refusal(packet, "is the packet of someone who was erased", "Delete it.")
        if not hmac.compare_digest(theirs.token.encode(), (ours.token or token(store, first)).encode()):
            raise refusal(packet, f"was not made for {theirs.owner}", "Ask for the file as the app left it.")
        if copying.contradicts(packet, material):
            raise refusal(packet, "has items that differ from the study's", "Ask for the file as the app left it.")
        rows: Iterator[AnswerRow | Event] = chain(answers.everything(packet), events.history(packet))
        if any(checksum(*row[:-1]) != row.uid for row in rows):
            raise damaged(path)
        batches.finish(packet)
        if ours.owner is None:
            people.follow(packet, store)
        on_failure.pop_all()
    return packet
