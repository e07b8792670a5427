"""Items with a known answer: examples to train on, and attention checks."""

from collections.abc import Sequence

from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.records import Gold, Origin, Phase, Row, field_text
from annotator.core.spec import Data, Field
from annotator.kinds import Kind
from annotator.readers.sources import Source
from annotator.readers.tables import open_table
from annotator.sampling.items import RowReader, Unusable
from annotator.sampling.outputs.items import ItemMaker, Prompt

_OF_PAIR, _OF_ONE, _RATING = ("better", "worse"), ("output",), "rating"


def add_known(maker: ItemMaker, kind: Kind, sources: Sequence[Source], phase: Phase, taken: set[str]) -> int:
    """Returns how many items they made. `taken` has the prompts that they must not show."""
    assert kind.ranker
    task, before = kind.task, len(maker.made)
    columns = _OF_PAIR if kind.ranker.outputs == 2 else _OF_ONE
    names = [field.name for field in task.fields]
    reader = RowReader(structs.replace(task, fields=[*task.fields, *map(Field, columns)], data=Data()))
    criteria = task.criterion_values
    # By prompt, each output with its golds.
    rated: dict[str, tuple[Prompt, dict[str, dict[str, Gold]]]] = {}
    for source in sources:
        table = open_table(source, [*names, *columns])
        golds = {each: table.find(each or _RATING) or table.require(_RATING) for each in criteria if columns == _OF_ONE}
        for name in (*names, *columns):
            table.require(name)
        for row in table.rows([*names, *columns]):
            try:
                prompt = _prompt(reader, row, names, columns)
                if prompt.origin.passage in taken:
                    raise UserError("its prompt is used elsewhere in the study.", "Give it a prompt of its own.")
                if golds:
                    own = rated.setdefault(prompt.origin.passage, (prompt, {}))[1]
                    own[prompt.outputs[_OF_ONE[0]]] = _ratings(kind, row, golds)
                    if task.side_by_side and len(own) > len(task.data.outputs):
                        raise UserError("its prompt has more outputs than there are systems.", "Delete the row.")
                else:
                    _add_pair(maker, kind, prompt, phase, criteria)
            except UserError as error:
                raise error.at(row.place) from None
    for prompt, own in rated.values():
        for question in maker.of_each(prompt._replace(outputs={text: text for text in own})):
            maker.add(prompt, question, phase, own[question.systems[0][0]])
    return len(maker.made) - before


def _prompt(reader: RowReader, row: Row, names: Sequence[str], columns: Sequence[str]) -> Prompt:
    try:
        shown = reader.item(row).fields
    except Unusable:
        raise UserError("a cell is empty.", "Fill it in, or delete the row.") from None
    fields, outputs = {name: shown[name] for name in names}, {name: field_text(shown[name]) for name in columns}
    if len(set(outputs.values())) < len(columns):
        raise UserError("the two outputs are the same.", "Give one that is plainly worse.")
    return Prompt(fields, outputs, Origin([(row.line, None)], passage="\n".join(map(field_text, fields.values()))))


def _ratings(kind: Kind, row: Row, columns: dict[str, str]) -> dict[str, Gold]:
    golds = {criterion: kind.answer.read_gold(row.values.get(name), ()) for criterion, name in columns.items()}
    if not all(golds.values()):
        raise UserError("a rating is missing.", "Fill it in, or delete the row.")
    return golds


def _add_pair(maker: ItemMaker, kind: Kind, prompt: Prompt, phase: Phase, criteria: Sequence[str]) -> None:
    question, first = maker.of_pair(prompt, _OF_PAIR), kind.answer.choices(())[0].value
    gold = (kind.answer.turned(first, question.systems[0].index(_OF_PAIR[0])),)
    maker.add(prompt, question, phase, dict.fromkeys(criteria, gold))
