"""What a format is given, and what it gives back."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec import Struct

from annotator.core.errors import UserError
from annotator.core.languages import Language
from annotator.core.spec import Task
from annotator.exports.names import Mention
from annotator.store.study_file import Store

if TYPE_CHECKING:
    from annotator.results.record import Result

JSON_LINES = (".jsonl", ".ndjson", ".json")


class Request(Struct, frozen=True, kw_only=True):
    store: Store
    tasks: list[Task]
    out: Path | None
    allow_incomplete: bool
    real_names: bool
    clue_version: str | None
    plot_format: str
    model: str | None = None
    with_training: bool = False
    language: Language | None = None
    with_published: bool = True
    with_items: bool = True
    with_excluded: bool = False
    rate: float | None = None

    @property
    def task_names(self) -> list[str]:
        return [task.name for task in self.tasks]

    def as_asked(self, result: "Result") -> "Result":
        if not self.with_published:
            result.published = []
            for task in result.tasks:
                task.published_human = None
        return result

    def destination(self, example: str) -> Path:
        if self.out is None:
            raise UserError("This format cannot go to standard output.", f"Pass --out {example}.")
        return self.out


class Export(Struct):
    """Content of None has been written already. `names_in` holds the names that its text was found to have."""

    content: str | bytes | None
    remarks: list[str] = []
    is_csv: bool = False
    names_in: list[Mention] = []

    def encoded(self) -> bytes:
        """The byte-order mark is how Excel knows that a CSV file is UTF-8."""
        content = self.content or b""
        return content.encode("utf-8-sig" if self.is_csv else "utf-8") if isinstance(content, str) else content


class Format(NamedTuple):
    """`endings` are those that fit its content; `public` says that it is meant for publishing."""

    write: Callable[[Request], Export]
    endings: tuple[str, ...]
    public: bool = False


def json_lines(rows: Iterable[object]) -> str:
    """The characters that Python's `splitlines` also cuts at are escaped, so that any reader sees one row a line."""
    text = msgspec.json.Encoder().encode_lines(rows).decode()
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text
