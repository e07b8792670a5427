"""Finding a task's files in a folder or a zip."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.spec import FileSet, file_names


@dataclass(frozen=True)
class Source:
    """A file on disk, or a member of the zip at `path`."""

    path: Path
    member: str = ""
    encoding: str | None = None

    @property
    def name(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.member).name or self.path.name

    @cached_property
    def raw(self) -> bytes:
        if not self.member:
            return files.read_bytes(self.path)
        with open_zip(self.path) as archive:
            size = archive.getinfo(self.member).file_size
            files.check_size(f"{self.name}, unpacked,", size)
            try:
                with archive.open(self.member) as member:
                    return member.read(size)
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
                raise UserError(f"{self.name} cannot be unpacked.", "Download the zip again.") from None

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()

    @cached_property
    def _codec(self) -> str:
        if self.encoding:
            files.decode(self.raw, self.name, self.encoding)  # names the line that it does not fit
        return self.encoding or files.encoding_of(self.raw, self.name)

    def text(self) -> str:
        return files.decode(self.raw, self.name, self._codec)

    def lines(self) -> Iterator[str]:
        """Lines with their ends, decoded as they are read. U+2028 ends no line."""
        return chain.from_iterable(self._batches_of_lines())

    def _batches_of_lines(self) -> Iterator[list[str]]:
        stream = io.TextIOWrapper(io.BytesIO(self.raw), self._codec, newline="")
        try:
            yield [stream.readline().removeprefix("\ufeff")]
            while lines := stream.readlines(1 << 16):
                yield lines
        except UnicodeError:
            self.text()  # fails too, and names the line
            raise UserError(f"{self.name} is not {self._codec} text.", "Save it as UTF-8.") from None


def open_zip(path: Path) -> zipfile.ZipFile:
    files.note_read(path)
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise UserError(f"{path} is not a whole zip file.", "Download it again.") from None


@dataclass(frozen=True)
class DataFolder:
    """The places where one task's files may be. `loose` also looks in `root` itself."""

    root: Path
    folders: list[str]
    loose: bool = False
    encoding: str | None = None

    def find(self, choices: list[FileSet]) -> list[Source]:
        """The first choice whose files are all in one place, or nothing."""
        for place, inner in self._places():
            for choice in choices:
                found = [self._match(place, inner, name) for name in file_names(choice)]
                if all(found):
                    return [source for sources in found for source in sources]
        return []

    def _places(self) -> list[tuple[Path, str]]:
        if self.root.is_file():
            places = [(self.root, folder) for folder in self.folders]
        else:
            places = [
                (parent / f"{folder}{ending}", "")
                for folder in self.folders
                for parent in (self.root, self.root / "datasets")
                for ending in ("", ".zip")
            ]
        if self.loose or not self.folders or self.root.stem in self.folders:
            places.append((self.root, ""))
        return [(place, inner) for place, inner in places if place.exists()]

    def _match(self, place: Path, inner: str, pattern: str) -> list[Source]:
        if place.is_dir():
            exact = place / pattern
            if exact.is_file() or Path(pattern).is_absolute():
                paths = [exact]
            else:
                paths = sorted(place.glob(pattern), key=Path.as_posix)
            return [Source(path, encoding=self.encoding) for path in paths if path.is_file()]
        with open_zip(place) as archive:
            members = sorted(archive.namelist())
        wanted = str(PurePosixPath(inner, pattern))
        matches = [name for name in members if PurePosixPath(name).match(wanted) and "__MACOSX" not in name]
        if len(matches) > 1 and "*" not in pattern:
            raise UserError(f"{place} holds {len(matches)} files named {pattern}.", "Unpack the one you mean.")
        return [Source(place, member, self.encoding) for member in matches]
