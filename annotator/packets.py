"""Packets: small study files for one annotator, and merging them in either direction."""

import hmac
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from annotator import files, progress
from annotator.errors import UserError
from annotator.kinds import kind_of
from annotator.records import PHASES
from annotator.store import answers, copying, events, golds, panel, slots
from annotator.store.answers import Answer
from annotator.store.connection import Store
from annotator.store.events import Event, checksum
from annotator.store.panel import Member
from annotator.text import counted

_BY_ANNOTATOR = {"ready", "handed_in", "note", "flag", "profile", "time"}
_FOR_EVERYONE = {"ready", "note", "opened", "withdrawn"}


@dataclass
class Merged:
    answers: int = 0
    events: int = 0
    opened: list[str] = field(default_factory=list)


def pack(store: Store, name: str, path: Path) -> Member:
    """Built row by row in a new file, so that not even a free page holds what the annotator may not see."""
    member = panel.present_member(golds.require_study(store), name)
    setup = structs.replace(store.setup, owner=member.name, token=_token(store, member.name))
    with Store.create(path, overwrite=_holds_nothing_new(store, path)) as packet, store.reading():
        packet.set_meta("setup", setup)
        copying.copy_material(store, packet)
        _bring_up_to_date(packet, store, member, Merged())
    return member


def _holds_nothing_new(store: Store, path: Path) -> bool:
    """Only a packet whose every row the study has may be replaced. It may be one that came back."""
    if not path.exists():
        return False
    with Store.open(path) as earlier:
        if earlier.setup.id != store.setup.id or earlier.setup.owner is None:
            return False
        if _has_unmerged_work(earlier, store):
            raise UserError(f"{path} holds work that the study lacks.", f"Run `annotate merge {path}` first.")
    return True


def merge(store: Store, paths: Sequence[Path]) -> Merged:
    """All the files, or none. Rows are only ever added, so order and repeats make no difference."""
    merged = Merged()
    material = copying.material_digest(store)
    with ExitStack() as stack:
        packets = [stack.enter_context(_open_packet(store, path, material)) for path in paths]
        closed = [task for task in store.tasks if not progress.is_open(store, task)]
        with store.writing():
            if store.setup.owner is None:
                _take_back(store, packets, merged)
            else:
                for packet in packets:
                    _bring_up_to_date(store, packet, _owner(packet), merged)
    merged.opened = [task for task in closed if progress.is_open(store, task)]
    return merged


def _token(store: Store, name: str) -> str:
    return hmac.new(golds.provenance(store).secret.encode(), name.encode(), "sha256").hexdigest()


def _refusal(packet: Store, fault: str, fix: str) -> UserError:
    return UserError(f"{packet.path} {fault}.", f"Nothing was merged. {fix}")


def _open_packet(store: Store, path: Path, material: str) -> Store:
    if path.is_file():
        files.check_size(str(path), path.stat().st_size)
    with ExitStack() as on_failure:
        packet = on_failure.enter_context(Store.open(path))
        packet.check_integrity()
        copying.check_schema(packet, store)
        ours, theirs = store.setup, packet.setup
        if theirs.id != ours.id:
            raise _refusal(packet, "belongs to another study", "Check the file, and --study.")
        if theirs.owner is None:
            raise _refusal(
                packet, "is a whole study, not a packet", "Name the packet here, and the study after --study."
            )
        if ours.owner not in (None, theirs.owner):
            raise _refusal(packet, f"is {theirs.owner}'s packet, not {ours.owner}'s", "Ask for your own.")
        if not hmac.compare_digest(theirs.token.encode(), (ours.token or _token(store, theirs.owner)).encode()):
            raise _refusal(packet, f"was not made for {theirs.owner}", "Ask for the file as the app left it.")
        if copying.material_digest(packet) != material:
            raise _refusal(packet, "has items that differ from the study's", "Ask for the file as the app left it.")
        rows: list[Answer | Event] = [*answers.everything(packet), *events.history(packet)]
        if any(checksum(*row[:-1]) != row.uid for row in rows):
            raise packet.damaged()
        on_failure.pop_all()
    return packet


def _new_answers(source: Store, target: Store) -> list[Answer]:
    return [each for each in answers.everything(source) if not answers.exists(target, each)]


def _has_unmerged_work(packet: Store, study: Store) -> bool:
    """What a packet says the coordinator did is never taken back, so that does not count."""
    if _new_answers(packet, study):
        return True
    unknown = set(events.history(packet)) - set(events.history(study))
    return any(each.actor != events.COORDINATOR for each in unknown)


def _bring_up_to_date(packet: Store, source: Store, owner: Member, merged: Merged) -> None:
    """Copy into a packet what its owner may see of the study, or of a newer packet."""
    for member in panel.members(source):
        panel.add(packet, member.name, number=member.id)
        for task in source.tasks:
            for phase in PHASES if member.id == owner.id else PHASES[:1]:
                own = progress.list_id(source, task, phase, member)
                slots.append(packet, own, [item for item, _ in slots.items_of(source, own)][slots.size(packet, own) :])
    visible = (each for each in events.history(source) if each.kind in _FOR_EVERYONE or each.actor == owner.name)
    merged.answers += answers.add(packet, answers.visible_to(source, owner.id))
    merged.events += events.add(packet, visible)


def _owner(packet: Store) -> Member:
    return panel.member(packet, packet.setup.owner or "")


def _take_back(store: Store, packets: list[Store], merged: Merged) -> None:
    """Who is ready comes first: in a study restored from a backup, that opens validation again."""
    owners = [panel.member(store, _owner(packet).name) for packet in packets]
    for packet, owner in zip(packets, owners, strict=True):
        said = (each for each in events.history(packet, actor=owner.name) if each.kind in _BY_ANNOTATOR)
        merged.events += events.add(store, said)
    progress.open_where_ready(store)
    for packet, owner in zip(packets, owners, strict=True):
        own = [each for each in _new_answers(packet, store) if each.annotator == owner.id]
        _check_answers(store, packet, owner, own)
        merged.answers += answers.add(store, own)
        if own:
            events.log(store, f"Merged {counted(len(own), 'answer')} from {owner.name}'s packet.")
    for packet in packets:
        if _has_unmerged_work(packet, store):
            raise _refusal(
                packet,
                f"speaks for someone other than {packet.setup.owner}",
                "If the study was restored from a backup, merge everyone's packets in one command.",
            )


def _check_answers(store: Store, packet: Store, owner: Member, new: list[Answer]) -> None:
    tasks = {
        number: (name, kind_of(store.tasks[name]), progress.is_open(store, name))
        for name, number in store.task_ids.items()
    }
    for each in new:
        try:
            task, phase, item = slots.assigned(store, owner.id, each.item)
            name, kind, is_open = tasks[task]
            valid = each.value is None or kind.check(each.value, item.options) == each.value
        except (LookupError, UserError):
            valid = False
        if not valid:
            raise _refusal(packet, "holds an answer that the app could not have taken", "Ask for it to be sent again.")
        if phase == "validation" and not is_open:
            raise _refusal(
                packet,
                f"has validation answers, but validation of {name} is not open",
                "If the study was restored from a backup, run `annotate advance` first.",
            )
