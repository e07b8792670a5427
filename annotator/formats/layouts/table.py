"""Files that already have one row for each item."""

from collections.abc import Iterator

from annotator.formats.sources import Source
from annotator.formats.table import open_table
from annotator.protocol.items import columns_of
from annotator.records import Row
from annotator.spec import Task


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    columns = columns_of(task)
    for source in sources:
        yield from open_table(source, columns).rows(columns)
