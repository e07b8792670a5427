"""Downloading a benchmark's data, and verifying it."""

import hashlib
import tomllib
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import urlopen

from annotator.core import files
from annotator.core.errors import UserError, suggestion
from annotator.protocol.load import download_list

_TIMEOUT_SECONDS = 30
# Called with the bytes so far and the file's size, where the server gives it.
Report = Callable[[int, int | None], None]


@dataclass(frozen=True)
class Download:
    """`name` is where the file goes; `path` is where it lies under `origin`. CLUE publishes no checksums."""

    name: str
    origin: str
    path: str
    sha256: str | None

    def addresses(self, mirror: str | None) -> list[str]:
        """A mirror may copy a fetched folder, the repository or the host, or be a proxy that takes a whole address."""
        own = f"{self.origin}/{quote(self.path)}"
        if mirror is None:
            return [own]
        endings = (quote(self.name), quote(self.path), urlsplit(own).path.lstrip("/"), own)
        return [f"{mirror.rstrip('/')}/{ending}" for ending in endings]


def downloads(protocol: str) -> list[Download]:
    known = sorted(path.parent.name for path in files.bundled("protocols").glob("*/downloads.toml"))
    if protocol not in known:
        raise UserError(f"There is no data to fetch for '{protocol}'.", suggestion(protocol, known))
    return [
        Download(f"{group['to']}{name}", group["origin"], f"{group['from']}{name}", sha256 or None)
        for group in tomllib.loads(download_list(protocol).read_text(encoding="utf-8"))["groups"]
        for name, sha256 in group["files"].items()
    ]


class Fetcher:
    def __init__(self, folder: Path, mirror: str | None, check_target: Callable[[Path], None]) -> None:
        """`check_target` may refuse to let a file that differs from the published one be replaced."""
        if mirror is not None and urlsplit(mirror).scheme not in ("http", "https"):
            raise UserError(f"'{mirror}' is not a web address.", "Start --mirror with https:// or http://.")
        self._folder, self._mirror, self._check_target = folder, mirror, check_target
        self._form = 0  # of the mirror's addresses, the one that worked last

    def fetch(self, download: Download, report: Report) -> bool:
        """False if a sound copy was already there."""
        target = self._folder / download.name
        if target.is_file() and _is_sound(target, download):
            return False
        self._check_target(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        addresses = list(enumerate(download.addresses(self._mirror)))
        faults = []
        for form, address in sorted(addresses, key=lambda entry: entry[0] != self._form):
            try:
                with files.drafting(target, overwrite=True) as draft:
                    with draft.open("wb") as out:
                        out.writelines(_chunks(address, report))
                    if not _is_sound(draft, download):
                        raise ValueError("its checksum is wrong" if download.sha256 else "it is not a whole zip")
            except (OSError, HTTPException, ValueError) as error:
                status = getattr(error, "code", None)
                faults.append((status is not None, f"{address}: {getattr(error, 'reason', None) or error}"))
                if status is None and not isinstance(error, ValueError):
                    break  # the server itself cannot be reached
            else:
                self._form = form
                return True
        advice = "Check --mirror" if self._mirror else "Try again, or pass --mirror URL"
        fault = min(faults, key=lambda entry: entry[0])[1]
        raise UserError(
            f"{download.name} could not be fetched from {fault}.", f"{advice}. Files fetched so far are kept."
        )


def _chunks(address: str, report: Report) -> Iterator[bytes]:
    with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
        size, done = response.length, 0
        while chunk := response.read(1 << 16):
            done += len(chunk)
            files.check_size(address, size or done)
            report(done, size)
            yield chunk


def _is_sound(path: Path, download: Download) -> bool:
    if download.sha256 is None:
        return zipfile.is_zipfile(path)  # each member's own CRC is checked when it is read
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == download.sha256
