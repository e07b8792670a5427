"""Searching and filtering every item of a study, and giving out one page of them."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple, get_args

from annotator.core.languages import Language
from annotator.core.records import DrawnItem, Origin
from annotator.results.item_table import ItemRow, ItemTable, pending_rows, table_of, unscored_row
from annotator.results.snapshot import take_snapshot
from annotator.store import golds
from annotator.store.study_file import Store
from annotator.study.review import Case, Cause, task_cases
from annotator.tui.console.item_wording import Entry, shown
from annotator.tui.console.records import PAGE_SIZE, Edition, ItemPage, Query, Show

_MOST_TAGS = 300
_SHOWN_UNDER: dict[Cause, Show] = {
    Cause.NO_MAJORITY: "review",
    Cause.TIE: "tied",
    Cause.FLAGGED: "flagged",
    Cause.FLAGGED_IN_TRAINING: "flagged",
    Cause.AGAINST_GOLD: "disputed",
}


class _Index(NamedTuple):
    """`under` has the entries of each filter, and of each that names a model."""

    under: dict[tuple[Show, str], list[Entry]]
    tags: list[str]
    models: list[str]
    scored: list[str]


@lru_cache(maxsize=1)
def _index(store: Store, edition: Edition) -> _Index:
    under: dict[tuple[Show, str], list[Entry]] = defaultdict(list)
    tags, models, scored = set[str](), dict[str, None](), []
    for task in store.tasks.values():
        snapshot = take_snapshot(store, task)
        table = table_of(store, snapshot, {member.name: member.name for member in snapshot.members})
        cases = {case.item.id: case for case in task_cases(store, snapshot)}
        training = [_training_row(case) for case in cases.values() if Cause.FLAGGED_IN_TRAINING in case.causes]
        pending = pending_rows(snapshot)
        for number, row in enumerate([*table.rows, *pending, *training]):
            item, source = row.drawn.item, row.drawn.origin.source_id
            entry = Entry(
                table=table,
                row=row,
                case=cases.get(item.id),
                is_pending=0 <= number - len(table.rows) < len(pending),
                tags=tuple(map(": ".join, row.tags.items())),
                searched="\n".join([item.id, "" if source is None else str(source), item.text, *item.options]).lower(),
            )
            tags.update(entry.tags)
            for key in _filters(table, entry):
                under[key].append(entry)
        if table.rows:
            models |= dict.fromkeys(table.rows[0].models)
            scored += [task.name] if table.rows[0].score is not None else []
    return _Index(dict(under), sorted(tags)[:_MOST_TAGS], list(models), scored)


def _training_row(case: Case) -> ItemRow:
    return unscored_row(case.kind, DrawnItem(case.item, "training", 0, case.gold, Origin([(0, None)])), {})


def _filters(table: ItemTable, entry: Entry) -> set[tuple[Show, str]]:
    found: set[tuple[Show, str]] = {("all", "")}
    if entry.case and entry.case.causes:
        found |= {("review", ""), *((_SHOWN_UNDER[cause], "") for cause in entry.case.causes)}
    if table.missed(entry.row):
        found.add(("missed", ""))
    for model, given in entry.row.models.items():
        if winner := table.winner(entry.row, given):
            found |= {(winner, ""), (winner, model)}
    return found


def item_page(store: Store, edition: Edition, language: Language, query: Query) -> ItemPage:
    """Rulings are read afresh, so that making one needs no new edition."""
    index = _index(store, edition)
    rulings = {item: each for task in store.tasks for item, each in golds.decisions(store, task).items()}
    found = index.under.get((query.show, query.model if query.show in ("people", "model") else ""), [])
    if query.show == "ruled":
        found = [each for each in index.under["all", ""] if each.row.drawn.item.id in rulings]
    if query.task:
        found = [each for each in found if each.table.task.name == query.task]
    if query.tag:
        found = [each for each in found if query.tag in each.tags]
    if search := query.search.strip().lower():
        found = [each for each in found if search in each.searched]
    page = max(min(query.page, (len(found) - 1) // PAGE_SIZE), 0)
    to_review = index.under.get(("review", ""), [])
    return ItemPage(
        items=[
            shown(language, store.kinds[each.table.task.name], each, rulings.get(each.row.drawn.item.id))
            for each in found[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
        ],
        page=page,
        found=len(found),
        ruled=sum(each.row.drawn.item.id in rulings for each in to_review) if rulings else 0,
        to_review=len(to_review),
        shows=[each for each in get_args(Show) if (each, "") in index.under or each in ("review", "ruled", query.show)],
        tasks=list(store.tasks),
        tags=index.tags,
        models=index.models,
        scored=index.scored,
    )
