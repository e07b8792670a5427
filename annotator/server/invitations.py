"""Invitations: a long random secret for each annotator, of which the study keeps only the hash."""

import hashlib
import re
import secrets

from msgspec import Struct

from annotator.core.errors import UserError
from annotator.server import DEFAULT_SSH_PORT, DEFAULT_WEB_PORT
from annotator.store import events, panel
from annotator.store.study_file import Store, encode


class Addresses(Struct, frozen=True):
    """Where annotators reach the server. None is a way in that is switched off."""

    host: str = "127.0.0.1"
    ssh_port: int | None = DEFAULT_SSH_PORT
    url: str | None = f"http://127.0.0.1:{DEFAULT_WEB_PORT}"


def hashed(secret: str) -> str:
    """160 random bits cannot be guessed, so a quick hash is enough. What was copied along with them is ignored."""
    found = re.search("[0-9a-f]{40}", secret.lower())
    return hashlib.sha256(found[0].encode() if found else b"").hexdigest()


def invite(store: Store, name: str) -> str:
    """A new secret, which replaces any earlier one."""
    member = panel.present_member(store, name)
    secret = secrets.token_hex(20)
    events.record(store, "invitation", hashed(secret), key=member.name)
    return secret


def revoke(store: Store, name: str) -> None:
    member = panel.member(store, name)
    if not events.current(store, "invitation", key=member.name):
        raise UserError(f"{member.name} has no invitation.", "There is nothing to revoke.")
    events.record(store, "invitation", "", key=member.name)


def standing(store: Store) -> dict[str, str]:
    """The hash of each invitation that is good now, by name."""
    gone = {member.name for member in panel.members(store) if member.withdrawn}
    return {event.key: event.value for event in events.standing(store, "invitation") if event.key not in gone}


def note_addresses(store: Store, addresses: Addresses) -> None:
    events.record(store, "served", encode(addresses))


def last_addresses(store: Store) -> Addresses | None:
    noted = events.current(store, "served")
    return store.decode(noted, Addresses) if noted else None
