"""CLUE's ChID: passages whose numbered blanks share ten idioms, with a row for each blank."""

import re
from collections.abc import Iterator

from msgspec import Struct

from annotator.core.records import Row
from annotator.core.spec import Task
from annotator.datasets.shapes import shaped
from annotator.readers import jsontext
from annotator.readers.sources import Source

_BLANK = re.compile(r"#idiom\d+#")


class _Record(Struct):
    candidates: list[str]
    content: list[str]


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    """The first file has the passages; the second, if there is one, the golds."""
    records, *answers = sources
    golds = (
        shaped(jsontext.read_document(answers[0]), dict[str, int], answers[0].name, "ChID answer") if answers else {}
    )
    for line, value in jsontext.read_lines(records):
        record = shaped(value, _Record, f"{records.name}, line {line},", "ChID")
        content = "\n\n".join(record.content)
        for blank in _BLANK.findall(content):
            values = {"blank": blank, "content": content, "candidates": record.candidates, "answer": golds.get(blank)}
            yield Row(records.name, line, values)
