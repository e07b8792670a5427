"""The files that a study was made from, which no output may replace."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from annotator.core import encodings, files
from annotator.core.errors import UserError
from annotator.store import events, golds, journal
from annotator.store.study_file import Store, encode

_LARGEST_GUIDELINES = 1_000_000


class _SourceFile(Struct, frozen=True):
    """`relative` starts from the study's folder, so that the file is still known when both are moved."""

    relative: str
    size: int
    sha256: str


def _sha256(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def record(store: Store, paths: Iterable[Path]) -> None:
    for path in sorted({each.resolve() for each in paths}):
        known = _SourceFile(path_from(store, path), path.stat().st_size, _sha256(path))
        events.record(store, "source", encode(known), key=_storable(str(path)))


def path_from(store: Store, path: Path) -> str:
    """From the study's folder."""
    try:
        return _storable(os.path.relpath(path.resolve(), store.path.resolve().parent))
    except ValueError:  # on another drive
        return _storable(str(path.resolve()))


def studies_beside(study: Path) -> Iterator[Store]:
    """Each other study or packet in the study's folder that can be read."""
    own = study.resolve()
    return studies_at(each for each in sorted(own.parent.iterdir()) if each.resolve() != own)


def studies_at(paths: Iterable[Path]) -> Iterator[Store]:
    """A copy in memory of each that can be read, one at a time."""
    for path in paths:
        if path.suffix.lower() in files.STUDY_ENDINGS and path.is_file():
            try:
                copy = Store.copy_of(path)
            except (UserError, OSError):
                continue
            with copy:
                yield copy


def now_at(store: Store, place: str) -> Path:
    """Where a source, or a folder above one, is now if it has moved along with the study."""
    path = Path(place)
    for event in () if path.exists() else events.history(store, "source"):
        if Path(event.key).is_relative_to(path):
            source = (store.path.resolve().parent / store.decode(event.value, _SourceFile).relative).resolve()
            if source.exists():
                return [source, *source.parents][len(Path(event.key).relative_to(path).parts)]
    return path


def _storable(path: str) -> str:
    return path.encode(errors="replace").decode()


def check_output(store: Store, output: Path) -> None:
    """A source is known by its place, even if it was edited since, and by its content, even if it was moved."""
    files.refuse_study(output)
    study = store.path.resolve()
    if output.resolve() in (journal.path_of(study), study.with_name(f"{study.name}.host-key")):
        raise UserError(f"{output} is a name that the study itself needs.", "Write to another file.")
    if output.is_file() and _is_source(store, output):
        raise UserError(f"The study was made from {output}, which is never overwritten.", "Write to another file.")


def _holds_guidelines(store: Store, path: Path) -> bool:
    guidelines = [task.guidelines.split() for task in store.tasks.values() if isinstance(task.guidelines, str)]
    with suppress(UserError):
        return encodings.decode(files.read_bytes(path, _LARGEST_GUIDELINES), "").split() in filter(None, guidelines)
    return False


def _is_source(store: Store, output: Path) -> bool:
    provenance, folder = golds.provenance(store), store.path.resolve().parent
    recorded = [(Path(each.key), store.decode(each.value, _SourceFile)) for each in events.history(store, "source")]
    places = [place for path, known in recorded for place in (path, folder / known.relative)]
    hashes = {known.sha256 for _, known in recorded if known.size == output.stat().st_size}
    drawn_from = [each for draw in provenance.draws.values() for pool in draw.pools for each in pool.files.items()]
    if not {sha256 for _, sha256 in drawn_from} <= {known.sha256 for _, known in recorded}:
        # Studies of format 1 know their files by name and content only.
        logged = [(entry.file, entry.sha256) for _, entry in events.logged(store) if entry.file]
        names = [name for name, _ in drawn_from + logged] + [Path(name).name for name in provenance.protocol_text]
        places += [parent / name for name in names for parent in (folder, Path())]
        hashes |= {sha256 for _, sha256 in drawn_from + logged}
        if _holds_guidelines(store, output):
            return True
    return any(place.exists() and place.samefile(output) for place in places) or (
        bool(hashes) and _sha256(output) in hashes
    )
