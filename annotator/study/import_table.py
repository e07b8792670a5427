"""A table of answers to import, checked against the study."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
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
from annotator.readers.answer_tables import SYSTEM_ROLES, Headers, read_answers
from annotator.readers.columns import Columns, Empty, ask_about_empty, empty_means, is_our_export
from annotator.readers.sources import Source
from annotator.store import golds, panel, passing, slots
from annotator.store.study_file import Store, encode

# By item: the answer as its type writes it in a cell, its seconds, its turn, and the answer as it is stored.
Own = dict[int, tuple[str | None, float | None, int, str | None]]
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
    sides = SYSTEM_ROLES[2] if any(len(task.outputs) > 1 for task in store.tasks.values()) else ()
    table = read_answers([source], replace(how.headers, lists=lists, other_roles=sides), task_is_item=False)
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


class _Row(NamedTuple):
    """Of validation. `options` are its item's own, and `turn` is that of the outputs when it was answered."""

    number: int
    task: str
    owner: slots.ListId
    item: int
    options: tuple[str, ...]
    typed: object
    seconds: float | None
    turn: int


class _Rows:
    """A table's rows, with their task, person and item found in the study."""

    def __init__(self, store: Store, table: Columns, task: str | None) -> None:
        self._store, self._table, self._task = store, table, task
        self._list_of, self._items_of = cache(self._find_list), cache(self._find_items)
        self.passages: dict[int, Item] = {}  # the items that answers point into
        self._pairs: dict[int, set[tuple[str, ...]]] = {}  # the systems of each item that is a choice between two

    def _find_list(self, task: object, annotator: object) -> tuple[str, slots.ListId]:
        name = self._store.task(cell_text(task)).name
        member = panel.member(self._store, cell_text(annotator))
        passing.require_passed(self._store, name, member)
        return name, slots.ListId(self._store.task_ids[name], "validation", member.id)

    def _find_items(self, task: str) -> dict[str, tuple[int, tuple[str, ...]]]:
        drawn = golds.drawn_items(self._store, task, "validation")
        if self._store.kinds[task].answer.verbatim_fields():
            self.passages.update({number: each.item for number, each in drawn.items()})
        for number, each in drawn.items() if "left" in self._table.by_role else ():
            self._pairs[number] = {tuple(map(fold, pair)) for pair in each.origin.systems if len(pair) == 2}
        return {fold(each.item.id): (number, tuple(each.item.options)) for number, each in drawn.items()}

    def __iter__(self) -> Iterator[_Row]:
        table = self._table
        columns = (
            _tasks(self._store, table, self._task),
            table.values("item", lambda cell: id_and_turn(fold(cell))),
            table.values("annotator"),
            table.values("answer"),
            table.values("phase", fold),
            table.values("seconds", seconds_in),
            zip(table.values("left", fold), table.values("right", fold), strict=False),
        )
        for number, cells in enumerate(zip(*columns, strict=False)):
            task, (item, turn), annotator, typed, phase, seconds, sides = cells
            is_unshown_tie = all(sides) and not (item or cell_text(annotator))  # as `judgements` has them
            if phase in TRAINING_PHASES or is_unshown_tie:
                continue
            try:
                name, owner = self._list_of(task, annotator)
                if not (found := self._items_of(name).get(item)):
                    raise UserError(
                        f"'{shortened(item)}' is not a validation item of {name}.",
                        "Use the ids that `annotate export --format items` gives. After a restore, add them again.",
                    )
                if any(sides) and self._pairs[found[0]]:
                    turn = _turn_of(sides, self._pairs[found[0]])
            except UserError as error:
                raise error.at(table.place(number)) from None
            yield _Row(number, name, owner, *found, typed, seconds, turn)


def _turn_of(sides: tuple[str, ...], pairs: set[tuple[str, ...]]) -> int:
    """A row that names its left and right systems says which way round it has the outputs."""
    if sides not in pairs and sides[::-1] not in pairs:
        raise UserError("its left and right are not the systems of that item.", "Fix the row, or delete those columns.")
    return 0 if sides in pairs else 1


@cache
def _words_for_abstaining() -> set[str]:
    return {fold(Texts(language, "workbook")("abstain")) for language in LANGUAGES}


def _is_abstention(typed: object) -> bool:
    return fold(typed) in _words_for_abstaining()


def _way_of(store: Store, table: Columns, rows: _Rows, asked: options.Way | None) -> options.Way | None:
    if not any(task.data.options for task in store.tasks.values()):
        return None
    named: dict[options.Named, str] = {}
    for row in rows:
        cell = row.typed, row.options
        if row.options and cell_text(row.typed) and cell not in named and not _is_abstention(row.typed):
            named[cell] = table.place(row.number)
    return options.one_way(named, asked or _our_own_way(table, named)) if named else None


def _misleading_names(store: Store, task: str) -> set[str]:
    """The systems' names, where an answer chooses between outputs and could be taken for one."""
    drawn, kind = golds.provenance(store).draws[task].outputs, store.kinds[task]
    if not (drawn and kind.ranker and kind.ranker.outputs > 1):
        return set()
    return set(map(fold, drawn.systems)) - {each.value for each in kind.answer.choices(())}


def _checked(
    store: Store, table: Columns, how: HowToRead, outcomes: Counter[Outcome]
) -> tuple[Given, options.Way | None]:
    """With the way in which options are given, if any are."""
    if not (how.empty or is_our_export(table)):
        _ask_about_empty(store, table, how)
    empty, rows = empty_means(table, how.empty), _Rows(store, table, how.task)
    way, systems = _way_of(store, table, rows, how.way), {task: _misleading_names(store, task) for task in store.tasks}

    @cache
    def value_of(
        task: str, typed: object, own: tuple[str, ...], passage: int | None, turn: int
    ) -> tuple[str | None, str | None]:
        answer_type = store.kinds[task].answer
        if not cell_text(typed) and empty == "none":
            typed = answer_type.empty_answer
        if not cell_text(typed) or _is_abstention(typed):
            return None, None
        if isinstance(typed, tuple):
            raise UserError("the answer is a list.", "Give one answer on each row.")
        if fold(typed) in systems[task]:
            raise UserError(
                f"'{cell_text(typed)}' is a system's name.", "Write left, right or tie, as the item shows them."
            )
        cell = options.index_of(typed, own, way) if own and way else typed
        answer = (
            answer_type.parse(cell, own) if passage is None else answer_type.parse_for(cell, rows.passages[passage])
        )
        answer = answer_type.turned(answer, turn)
        return answer_type.cell(answer), encode(answer)

    standing, text_of = cache(partial(slots.standing, store)), cache(cell_text)

    def fate_of_blank(owner: slots.ListId, item: int, *, is_answer: bool) -> Fate | None:
        """A wide table has blanks for others' items too. One that means "no label" still replaces no answer."""
        if item not in standing(owner):
            return "empty_skipped" if table.parts[0].is_wide else None
        return "empty_kept_earlier" if is_answer and standing(owner)[item].uid is not None else None

    if "phase" in table.by_role:
        outcomes[Outcome("training")] += sum(phase in TRAINING_PHASES for phase in table.values("phase", fold))
    given: Given = defaultdict(dict)
    for number, task, owner, item, own, typed, seconds, turn in rows:
        try:
            value, content = value_of(task, typed, own, item if item in rows.passages else None, turn)
        except UserError as error:
            raise error.at(table.place(number)) from None
        if value is None and empty == "skip" and not _is_abstention(typed):
            outcomes[Outcome("empty_skipped")] += 1
            continue
        if not text_of(typed) and (fate := fate_of_blank(owner, item, is_answer=value is not None)):
            outcomes[Outcome(fate)] += 1
            continue
        if item in given[owner]:
            earlier = given[owner][item][0]
            if store.kinds[task].answer.empty_answer and value and earlier and value != earlier:
                raise UserError(
                    f"{table.place(number)}: this person has another row for this item, and one would be lost.",
                    "Give all of an answer's labels or entities in one cell.",
                )
            outcomes[Outcome("repeated")] += 1
        if value is not None or item not in given[owner]:
            given[owner][item] = value, seconds, turn, content
    return given, way


def _our_own_way(table: Columns, named: dict[options.Named, str]) -> options.Way | None:
    """Our export of answers gives indexes."""
    is_ours = is_our_export(table) and all(options.index_of(*each, "index") is not None for each in named)
    return "index" if is_ours else None
