"""The answers that count, as CSV. An abstention has an empty answer."""

from collections.abc import Iterator

from annotator.core.csv_text import write_csv
from annotator.core.records import PHASES
from annotator.exports.format import Export, Format, Request
from annotator.store import golds, panel, slots
from annotator.store.study_file import Store

_COLUMNS = ("task", "phase", "item", "annotator", "answer", "seconds")


def _rows(store: Store, tasks: list[str]) -> Iterator[tuple[object, ...]]:
    ids = [None, *slots.item_ids(store)]
    for task in tasks:
        for phase in PHASES:
            given, cell = golds.counted_answers(store, task, phase), store.kinds[task].answer.cell
            names = {member.id: member.name for member in panel.members(store)}
            cells = {content: content and cell(store.answer(task, content)) for content in set(given.contents)}
            columns = given.items, given.annotators, given.contents, given.seconds
            for item, annotator, content, seconds in sorted(zip(*columns, strict=True)):
                yield task, phase, ids[item], names[annotator], cells[content], seconds


def write(request: Request) -> Export:
    return Export(write_csv(_COLUMNS, _rows(request.store, request.task_names)), is_csv=True)


FORMAT = Format(write, (".csv",))
