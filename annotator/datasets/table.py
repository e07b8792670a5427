"""Files that already have one row for each item."""

from collections.abc import Iterator

from annotator.core.records import Row
from annotator.core.spec import Task, columns_of
from annotator.readers.sources import Source
from annotator.readers.table import open_table


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    columns = columns_of(task)
    for source in sources:
        yield from open_table(source, columns).rows(columns)
