"""Files that already have one row for each item."""

from collections.abc import Iterator
from pathlib import PurePath

from annotator.core.records import Row
from annotator.core.spec import Task, columns_of
from annotator.readers.sources import Source
from annotator.readers.tables import open_table

# A tag of this name is the file's name without its ending, unless a column has it.
FILE_TAG = "file"


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    columns = columns_of(task)
    # Hugging Face keeps a folder for each subject, with files of one name.
    by_folder = len(sources) > 1 and len({each.stem for each in sources}) == 1
    for source in sources:
        rows = open_table(source, columns, scan=False).rows(columns)
        if FILE_TAG not in task.data.tags:
            yield from rows
            continue
        name = PurePath(source.name).parent.name if by_folder else source.stem
        for row in rows:
            row.values.setdefault(FILE_TAG, name)
            yield row
