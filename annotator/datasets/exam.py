"""An exam with a table for each subject. `[data.subjects]` gives each one's name, and its other tags."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from annotator.core.records import Row
from annotator.core.spec import Task, columns_of
from annotator.readers.sources import Source
from annotator.readers.tables import open_table

SUBJECT = "subject"
_SPLIT_ENDING = re.compile(r"_(?:dev|val|test|train)$")


def _subject(source: Source, task: Task) -> str | None:
    """As in logic.csv, logic_val.csv, and Hugging Face's logic/val-00000-of-00001.parquet."""
    names = _SPLIT_ENDING.sub("", source.stem.lower()), PurePath(source.name).parent.name.lower()
    return next((name for name in names if name in task.data.subjects), None)


def own_files(sources: list[Source], task: Task) -> list[Source]:
    """A folder may hold other benchmarks' files too."""
    return [each for each in sources if _subject(each, task)] if task.data.subjects else sources


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    """Each file numbers its own rows, so an id is the subject and the row's number in it."""
    for source in sources:
        subject = _subject(source, task) or source.stem
        added = {SUBJECT: subject} | task.data.subjects.get(subject, {})
        columns = [name for name in columns_of(task) if name not in added and name not in task.data.id]
        for number, row in enumerate(open_table(source, columns, scan=False).rows(columns)):
            row.values |= added | {"id": f"{subject}/{number}"}
            yield row
