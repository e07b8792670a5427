"""A table with a column for each aspect, turned into a row for each review and aspect.

`settings` maps each aspect's column to the name that annotators see. The row gains `aspect` and `sentiment`.
"""

from collections.abc import Iterator

from annotator.core.records import Row
from annotator.core.spec import Task, columns_of
from annotator.core.text import cell_text
from annotator.readers.sources import Source
from annotator.readers.tables import open_table


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    aspects = task.data.settings
    for source in sources:
        table = open_table(source, list(aspects))
        columns = {table.require(column): name for column, name in aspects.items()}
        for row in table.rows(columns_of(task)):
            for column, name in columns.items():
                values = row.values | {"aspect": name, "sentiment": cell_text(row.values.get(column))}
                yield Row(row.file, row.line, values, row.unit)
