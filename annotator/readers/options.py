"""What a user can say about how their files are to be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath


@dataclass(frozen=True)
class FileOptions:
    """Each setting applies to the files that it fits, so that one file's does not break another.

    An encoding is NAME, for the files that are not Unicode, or FILE=NAME. A header is for the files of its width.
    """

    encodings: Sequence[str] = ()
    headers: Sequence[Sequence[str]] = ()
    sheets: Sequence[str] = ()

    @property
    def usual_encoding(self) -> str | None:
        return next((each for each in self.encodings if "=" not in each), None)

    def encoding_for(self, path: str) -> str | None:
        for file, _, name in (each.rpartition("=") for each in self.encodings):
            if file and PurePath(path).parts[-len(PurePath(file).parts) :] == PurePath(file).parts:
                return name
        return None


DEFAULTS = FileOptions()
