"""Finding a task's files in a folder or a zip."""

import hashlib
import io
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath

from annotator.core import encodings, files
from annotator.core.errors import UserError
from annotator.core.spec import FileSet, file_names
from annotator.core.text import listed
from annotator.readers.options import DEFAULTS, FileOptions


@dataclass(frozen=True)
class Source:
    """A file on disk, or a member of the zip at `path`."""

    path: Path
    member: str = ""
    options: FileOptions = DEFAULTS
    _notes: dict[str, None] = field(default_factory=dict, compare=False)

    def note(self, *notes: str) -> None:
        """Something about how it was read that the user should be told."""
        self._notes.update(dict.fromkeys(notes))

    @property
    def notes(self) -> list[str]:
        return list(self._notes)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.file_name).stem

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
            except MemoryError:
                raise
            except Exception:  # zipfile lets through the errors of each decompressor, and of a seek
                raise UserError(f"{self.name} cannot be unpacked.", "Download the zip again.") from None

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()

    @cached_property
    def _codec(self) -> str:
        usual = self.options.usual_encoding
        codec = self.options.encoding_for(self.name) or encodings.encoding_of(self.raw, self.name, usual)
        if self.options.encodings:
            encodings.decode(b"  ", self.name, usual or codec)  # refuses a name that is no encoding
            encodings.decode(self.raw, self.name, codec)  # names the line that it does not fit
        self.note(encodings.usual_name(codec))
        return codec

    def text(self) -> str:
        return encodings.decode(self.raw, self.name, self._codec)

    def lines(self) -> Iterator[str]:
        """Lines with their ends, decoded as they are read. U+2028 ends no line."""
        return chain.from_iterable(self._batches_of_lines())

    def _batches_of_lines(self) -> Iterator[list[str]]:
        stream = io.TextIOWrapper(io.BytesIO(self.raw), self._codec, encodings.WITH_EURO, newline="")
        try:
            while lines := stream.readlines(1 << 16):
                # Files that were joined keep their byte-order marks.
                yield [line.removeprefix("\ufeff") for line in lines] if "\ufeff" in "".join(lines) else lines
        except UnicodeError:
            self.text()  # fails too, and names the line
            raise UserError(f"{self.name} is not {self._codec} text.", "Save it as UTF-8.") from None


def told_together(sources: Sequence[Source]) -> str:
    """The files' names, with how they were read."""
    if len(sources) == 1:
        notes = sources[0].notes
    else:
        counts = Counter(note for source in sources for note in source.notes)
        notes = [
            note
            if count == len(sources)
            else f"{listed((each.file_name for each in sources if note in each.notes), 2)}: {note}"
            for note, count in counts.items()
        ]
    names = listed((each.file_name for each in sources), 4, longest=80)
    return f"{names} ({'; '.join(notes)})" if notes else names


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
    options: FileOptions = DEFAULTS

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
            return [Source(path, options=self.options) for path in paths if path.is_file()]
        with open_zip(place) as archive:
            members = sorted(archive.namelist())
        wanted = str(PurePosixPath(inner, pattern))
        matches = [name for name in members if PurePosixPath(name).match(wanted) and "__MACOSX" not in name]
        if len(matches) > 1 and "*" not in pattern:
            raise UserError(f"{place} holds {len(matches)} files named {pattern}.", "Unpack the one you mean.")
        return [Source(place, member, self.options) for member in matches]
