"""C3: a list of [lines, questions, id], with a row for each question."""

from collections.abc import Iterator

from msgspec import Struct

from annotator.core.records import Row
from annotator.core.spec import Task
from annotator.datasets.shapes import shaped
from annotator.readers import jsontext
from annotator.readers.sources import Source


class _Question(Struct):
    question: str
    choice: list[str]
    answer: str | None = None
    id: int | str | None = None


class _Passage(Struct, array_like=True):
    lines: list[str]
    questions: list[_Question]


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    for source in sources:
        for number, passage in enumerate(shaped(jsontext.read_document(source), list[_Passage], source.name, "C3"), 1):
            for each in passage.questions:
                values = {"id": each.id, "context": "\n".join(passage.lines), "question": each.question}
                yield Row(source.name, number, values | {"choice": each.choice, "answer": each.answer}, "passage")
