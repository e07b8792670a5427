"""Reading comprehension: SQuAD's layout, and CMRC2018's original one. Offsets are not read: some are wrong."""

from collections.abc import Iterator

from msgspec import Struct

from annotator.core.records import Row
from annotator.core.spec import Task
from annotator.datasets.shapes import shaped
from annotator.readers import jsontext
from annotator.readers.sources import Source

_Text = str | int | float
# What the test files hold where the answer would be.
_WITHHELD = "FAKE_ANSWER"


class _Answer(Struct):
    text: _Text


class _Question(Struct):
    id: str | int
    question: str
    answers: list[_Answer] = []


class _Paragraph(Struct):
    context: str
    qas: list[_Question]


class _Article(Struct):
    paragraphs: list[_Paragraph]


class _Squad(Struct):
    data: list[_Article]


class _Query(Struct):
    query_id: str | int
    query_text: str
    answers: list[_Text] = []


class _Context(Struct):
    context_text: str
    qas: list[_Query]


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    for source in sources:
        for number, (own_id, context, question, answers) in enumerate(_questions(source), 1):
            golds = [str(answer) for answer in answers if not str(answer).startswith(_WITHHELD)]
            values = {"id": own_id, "context": context, "question": question, "answers": golds}
            yield Row(source.name, number, values, "question")


def _questions(source: Source) -> Iterator[tuple[str | int, str, str, list[_Text]]]:
    document = jsontext.read_document(source)
    if isinstance(document, list):
        for context in shaped(document, list[_Context], source.name, "CMRC2018"):
            yield from ((each.query_id, context.context_text, each.query_text, each.answers) for each in context.qas)
        return
    for article in shaped(document, _Squad, source.name, "SQuAD").data:
        for paragraph in article.paragraphs:
            for each in paragraph.qas:
                yield each.id, paragraph.context, each.question, [answer.text for answer in each.answers]
