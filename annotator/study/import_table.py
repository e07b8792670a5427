"""A table of answers to import, checked against the study."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import repeat
from typing import Literal, NamedTuple

from annotator.core import options
from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES
from annotator.core.outputs import id_and_turn
from annotator.core.records import TRAINING_PHASES, Item
from annotator.core.text import cell_text, fold, listed, seconds_in, shortened
from annotator.i18n.texts import Texts
from annotator.readers import missing
from annotator.readers.answer_tables import Headers, read_answers
from annotator.readers.columns import Columns, Empty, ask_about_empty, empty_means, is_our_export
from annotator.readers.sources import Source
from annotator.store import golds, panel, passing, slots
from annotator.store.study_file import Store, encode

# By item: the answer as its type writes it in a cell, its seconds, and the answer as it is stored.
Own = dict[int, tuple[str | None, float | None, str | None]]
Given = dict[slots.ListId, Own]


Fate = Literal[
    "imported_before", "training", "empty_skipped", "repeated", "known", "empty_kept_earlier", "revised_since",
    "set_aside", "overruled", "replaced", "abstained",
]  # fmt: skip


class Outcome(NamedTuple):
    """What became of a row, with whose it is and its task where those matter."""

    fate: Fate
    name: str = ""
    task: str = ""


@dataclass(frozen=True, kw_only=True)
class HowToRead:
    """How to read the table. `task` is for one with no column of tasks."""

    headers: Headers = field(default_factory=Headers)
    task: str | None = None
    empty: Empty | None = None
    way: options.Way | None = None


def read_table(store: Store, source: Source, how: HowToRead, outcomes: Counter[Outcome]) -> tuple[Given, int, str]:
    """Each person's answers, the number of rows, and what was read in a sentence or two."""
    lists = any(kind.answer.empty_answer for kind in store.kinds.values())
    if how.empty == "none" and not lists:
        raise UserError("--empty none is for answers that are sets.", "Pass --empty abstain or --empty skip.")
    table = read_answers([source], replace(how.headers, lists=lists), task_is_item=False)
    table = table.without("answer", _missing_marks(store, table))
    given, way = _checked(store, table, how, outcomes)
    told = [table.account(), "" if lists else _answers_counted(table), options.in_words(way) if way else ""]
    return given, len(table.lines), " ".join(filter(None, told))


def _answers_counted(table: Columns) -> str:
    column = table.by_role["answer"]
    counts = ((cell_text(column.cells[code]), count) for code, count in Counter(column.codes).most_common())
    return f"Answers: {listed(f'{shortened(cell, 12)} ({count:,})' for cell, count in counts if cell) or 'all empty'}."


def _missing_marks(store: Store, table: Columns) -> set[str]:
    """Those that are neither a label nor an option's text."""
    marks = missing.marks_among(table.by_role["answer"].cells)
    for task in store.tasks.values() if marks else ():
        items = golds.drawn_items(store, task.name, "validation").values() if task.data.options else ()
        marks -= {fold(each) for label in task.labels for each in (label.value, *label.aliases)}
        marks -= {fold(option) for each in items for option in each.item.options}
    return marks


def _tasks(store: Store, table: Columns, asked: str | None) -> Iterator[object]:
    if "task" in table.by_role and not asked:
        return table.values("task")
    if not asked and len(store.tasks) > 1:
        raise UserError(f"{table.name} has no column for the task.", "Call that column 'task', or pass --task.")
    return repeat(asked or next(iter(store.tasks)))


def _ask_about_empty(store: Store, table: Columns, how: HowToRead) -> None:
    for name, kind in store.kinds.items():
        if kind.answer.empty_answer:
            rows = zip(_tasks(store, table, how.task), table.values("answer"), strict=False)
            cells = {cell for task, cell in set(rows) if fold(task) == fold(name)}
            ask_about_empty(table.name, cells, kind.answer.means_none, "abstain or skip")


def _checked(
    store: Store, table: Columns, how: HowToRead, outcomes: Counter[Outcome]
) -> tuple[Given, options.Way | None]:
    """With the way in which options are given, if any are."""
    if not (how.empty or is_our_export(table)):
        _ask_about_empty(store, table, how)
    empty = empty_means(table, how.empty)
    abstaining = {fold(Texts(language, "workbook")("abstain")) for language in LANGUAGES}
    passages: dict[int, Item] = {}  # the items that answers point into

    @cache
    def items_of(task: str) -> dict[str, tuple[int, tuple[str, ...]]]:
        drawn = golds.drawn_items(store, task, "validation")
        if store.kinds[task].answer.verbatim_fields():
            passages.update({number: each.item for number, each in drawn.items()})
        return {fold(each.item.id): (number, tuple(each.item.options)) for number, each in drawn.items()}

    @cache
    def systems_of(task: str) -> set[str]:
        """Where an answer could be taken for one of them."""
        drawn, kind = golds.provenance(store).draws[task].outputs, store.kinds[task]
        is_a_choice = drawn and kind.ranker and kind.ranker.outputs > 1
        names = set(map(fold, drawn.systems)) if drawn and is_a_choice else set()
        return names - {each.value for each in kind.answer.choices(())}

    @cache
    def list_of(task: object, annotator: object) -> tuple[str, slots.ListId]:
        name = store.task(cell_text(task)).name
        member = panel.member(store, cell_text(annotator))
        passing.require_passed(store, name, member)
        return name, slots.ListId(store.task_ids[name], "validation", member.id)

    @cache
    def value_of(
        task: str, typed: object, own: tuple[str, ...], item: int | None, turn: int
    ) -> tuple[str | None, str | None]:
        answer_type = store.kinds[task].answer
        if fold(typed) in abstaining:
            return None, None
        if not cell_text(typed) and not (typed := answer_type.empty_answer if empty == "none" else None):
            return None, None
        if isinstance(typed, tuple):
            raise UserError("the answer is a list.", "Give one answer on each row.")
        if fold(typed) in systems_of(task):
            raise UserError(
                f"'{cell_text(typed)}' is a system's name.", "Write left, right or tie, as the item shows them."
            )
        cell = options.index_of(typed, own, way) if own and way else typed
        answer = answer_type.parse(cell, own) if item is None else answer_type.parse_for(cell, passages[item])
        answer = answer_type.turned(answer, turn)
        return answer_type.cell(answer), encode(answer)

    def rows() -> Iterator[tuple[int, str, slots.ListId, int, tuple[str, ...], object, float | None, int]]:
        roles = (
            table.values("item", lambda cell: id_and_turn(fold(cell))),
            table.values("annotator"),
            table.values("answer"),
        )
        columns = (
            _tasks(store, table, how.task),
            *roles,
            table.values("phase", fold),
            table.values("seconds", seconds_in),
        )
        for row, (task, (item, turn), annotator, typed, phase, seconds) in enumerate(zip(*columns, strict=False)):
            if phase in TRAINING_PHASES:
                continue
            try:
                name, owner = list_of(task, annotator)
                if item not in items_of(name):
                    raise UserError(
                        f"'{shortened(item)}' is not a validation item of {name}.",
                        "Use the ids that `annotate export --format items` gives.",
                    )
            except UserError as error:
                raise error.at(table.place(row)) from None
            number, own = items_of(name)[item]
            yield row, name, owner, number, own, typed, seconds, turn

    named: dict[options.Named, str] = {}
    for row, _, _, _, own, typed, *_ in rows() if any(task.data.options for task in store.tasks.values()) else ():
        if own and cell_text(typed) and (typed, own) not in named and fold(typed) not in abstaining:
            named[typed, own] = table.place(row)
    way = options.one_way(named, how.way or _our_own_way(table, named)) if named else None
    if "phase" in table.by_role:
        outcomes[Outcome("training")] += sum(phase in TRAINING_PHASES for phase in table.values("phase", fold))
    given: Given = defaultdict(dict)
    for row, name, owner, number, own, typed, seconds, turn in rows():
        try:
            value, content = value_of(name, typed, own, number if number in passages else None, turn)
        except UserError as error:
            raise error.at(table.place(row)) from None
        if value is None and empty == "skip" and fold(typed) not in abstaining:
            outcomes[Outcome("empty_skipped")] += 1
            continue
        if number in given[owner]:
            outcomes[Outcome("repeated")] += 1
        if value is not None or number not in given[owner]:
            given[owner][number] = value, seconds, content
    return given, way


def _our_own_way(table: Columns, named: dict[options.Named, str]) -> options.Way | None:
    """Our export of answers gives indexes."""
    is_ours = is_our_export(table) and all(options.index_of(*each, "index") is not None for each in named)
    return "index" if is_ours else None
