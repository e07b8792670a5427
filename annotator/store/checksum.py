"""The ids of answers and events."""

from hashlib import blake2b


def checksum(*content: object) -> int:
    """A row's id is the hash of its content, so a merge knows it again and notices damage."""
    hashed = blake2b("\x1f".join(map(repr, content)).encode(), digest_size=16)
    return int.from_bytes(hashed.digest()[:8], signed=True)
