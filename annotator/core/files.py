"""Reading files within limits, and writing them whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from annotator.core.errors import UserError

MAX_FILE_BYTES = 500_000_000
# Endings by which people and programs expect a certain content.
_KNOWN_ENDINGS = {
    ".csv", ".tsv", ".xls", ".xlsx", ".xlsm", ".ods", ".numbers", ".parquet", ".json", ".jsonl", ".ndjson", ".yaml",
    ".yml", ".toml", ".xml", ".html", ".htm", ".md", ".markdown", ".tex", ".pdf", ".doc", ".docx", ".svg", ".png",
    ".jpg", ".zip", ".gz", ".db", ".sqlite", ".sqlite3",
}  # fmt: skip
STUDY_ENDINGS = (".db", ".sqlite", ".sqlite3")
_READ: ContextVar[set[Path] | None] = ContextVar("read", default=None)


def bundled(folder: str) -> Path:
    """`protocols` or `data`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise UserError(
            f"{name} is {size / 1e6:,.0f} MB, over the limit of {limit / 1e6:,.0f} MB.",
            "Check that it is the right file, or split it.",
        )


@contextmanager
def noting_reads() -> Iterator[set[Path]]:
    """Collects the users' files that are read inside the block."""
    read: set[Path] = set()
    token = _READ.set(read)
    try:
        yield read
    finally:
        _READ.reset(token)


def note_read(path: Path) -> None:
    if (read := _READ.get()) is not None:
        read.add(path)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    if not path.is_file():
        raise UserError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.", "Check the path.")
    check_size(str(path), path.stat().st_size, limit)
    note_read(path)
    return path.read_bytes()


@contextmanager
def drafting(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """A private draft beside `path`, which takes its place only if the block ends well."""
    check_destination(path, overwrite=overwrite)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".draft")
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("rb+") as finished:
            os.fsync(finished.fileno())
        check_destination(path, overwrite=overwrite)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_destination(path: Path, *, overwrite: bool) -> None:
    if not overwrite and path.exists():
        raise UserError(f"{path} already exists, and is never overwritten.", "Choose another name.")
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist.", "Make it first, or choose another path.")


def check_ending(path: Path, content: str, *fitting: str) -> None:
    """Refuses a name that promises another kind of file."""
    ending = path.suffix.lower()
    if ending in _KNOWN_ENDINGS and ending not in fitting:
        raise UserError(
            f"{content} cannot be written as {ending}.", f"End the name in {' or '.join(dict.fromkeys(fitting))}."
        )


def refuse_same(output: Path, *inputs: Path | None) -> None:
    if output.exists() and any(each and output.samefile(each) for each in inputs):
        raise UserError(f"{output} is also being read.", "Write to another file.")


def refuse_study(output: Path) -> None:
    if output.is_file():
        with output.open("rb") as earlier:
            if earlier.read(16) == b"SQLite format 3\0":
                raise UserError(f"{output} is a study, and is never overwritten.", "Choose another name.")


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` in one step, unless it is a study."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # a device or a pipe cannot be replaced
        return
    refuse_study(path)
    with drafting(path.resolve(), overwrite=True) as draft:
        draft.write_bytes(content)
