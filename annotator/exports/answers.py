"""The answers that count, as CSV. An abstention has an empty answer."""

from collections.abc import Iterator

from annotator.core.csv_text import write_csv
from annotator.core.records import CHECK, PHASES
from annotator.core.text import counted
from annotator.exports.format import Export, Format, Request
from annotator.store import golds, panel, passing, slots

_COLUMNS = ("task", "phase", "item", "annotator", "answer", "seconds")


def _has_strata(request: Request) -> bool:
    """Their column lets `aggregate --answers` weigh items as the study does."""
    return any(task.data.stratify for task in request.tasks)


def _rows(request: Request, tags: dict[int, dict[str, str]], tag_names: list[str]) -> Iterator[tuple[object, ...]]:
    store = request.store
    ids, own_tags = [None, *slots.item_ids(store)], {item: tuple(map(own.get, tag_names)) for item, own in tags.items()}
    no_tags, has_strata = (None,) * len(tag_names), _has_strata(request)
    for task in request.task_names:
        members = {each.id: each for each in passing.members(store, task) if request.with_excluded or not each.excluded}
        for phase in PHASES:
            given, cell = golds.counted_answers(store, task, phase), store.kinds[task].answer.cell
            checks = golds.checks(store, task)
            stratify = store.tasks[task].data.stratify
            cells = {content: content and cell(store.answer(task, content)) for content in set(given.contents)}
            columns = given.items, given.annotators, given.contents, given.seconds
            for item, annotator, content, seconds in sorted(zip(*columns, strict=True)):
                if member := members.get(annotator):
                    mark = (bool(member.excluded),) if request.with_excluded else ()
                    yield (
                        task,
                        CHECK if item in checks else phase,
                        ids[item],
                        member.name,
                        cells[content],
                        seconds,
                        *mark,
                        *([tags.get(item, {}).get(stratify) if stratify else None] if has_strata else ()),
                        *own_tags.get(item, no_tags),
                    )


def write(request: Request) -> Export:
    tags = {item: own for task in request.task_names for item, own in golds.tags(request.store, task).items()}
    tag_names = list(dict.fromkeys(name for own in tags.values() for name in own))
    marks = [*(["excluded"] if request.with_excluded else []), *(["stratum"] if _has_strata(request) else [])]
    header = [*_COLUMNS, *marks, *(f"tag:{name}" for name in tag_names)]
    made = Export(write_csv(header, _rows(request, tags, tag_names)), is_csv=True)
    excluded = sum(bool(member.excluded) for member in panel.members(request.store))
    if excluded and not request.with_excluded:
        made.remarks.append(f"Left out {counted(excluded, 'excluded annotator')}. --with-excluded adds and marks them.")
    return made


FORMAT = Format(write, (".csv",))
