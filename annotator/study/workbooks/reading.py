"""Reading a workbook that has come back, however its rows were sorted or filtered, and however it was saved."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Any, NamedTuple

from annotator.core.errors import UserError
from annotator.core.item_text import marked_text, options_text
from annotator.core.outputs import id_and_turn
from annotator.core.records import Answer, Item
from annotator.core.text import cell_text, counted, fold, label_form, letters_in, listed, shortened
from annotator.kinds.inputs import offered
from annotator.labelling import progress
from annotator.labelling.role import MAX_TEXT
from annotator.readers.sources import Source
from annotator.readers.workbooks import Grid, sheets
from annotator.store import answers, events, golds, slots
from annotator.store.panel import Member
from annotator.store.study_file import Store, encode
from annotator.study.import_table import Own
from annotator.study.workbooks import layout, sorting
from annotator.study.workbooks.owner import has_agreed, owner_of

_ITEM_ID = re.compile(r".+-[0-9a-f]{12}")
_ERROR = re.compile(r"#(NAME\?|N/A|(VALUE|REF|DIV/0|NUM|NULL)!)")


@dataclass(kw_only=True)
class Returned:
    """What a workbook holds. `answers` and `comments` go by task."""

    source: Source
    member: Member
    key: str  # under which the study keeps `last_merged`, for every copy of this file
    last_merged: dict[int, str | None]  # by item, for each cell that has ever differed from what was packed
    consented: bool
    answers: dict[str, Own] = field(default_factory=lambda: defaultdict(dict))
    comments: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    empty_rows: int = 0
    strays: int = 0  # answers to items that the study lacks, as after a backup is restored
    tasks: set[str] = field(default_factory=set)  # that have a row
    amended: set[str] = field(default_factory=set)  # tasks whose guidelines have changed since it was written
    maybe_sorted: list[str] = field(default_factory=list)  # tasks
    slid: dict[str, int] = field(default_factory=dict)  # by task, how far down the answer column has moved


class _Known(NamedTuple):
    task: str
    number: int
    passage: int
    item: Item
    texts: tuple[str, ...]


def _texts_of(item: Item) -> tuple[str, ...]:
    shown = [item.subject, *(marked_text(item, name) for name in item.fields), options_text(item)]
    return tuple(filter(None, map(_letters, shown)))


def _letters(cell: object) -> str:
    return letters_in(fold(cell))


def read_workbook(store: Store, source: Source) -> Returned:
    """Every cell is checked before anything is stored."""
    grids = {name: [list(row) for _, rows in sheet.rows() for row in rows] for name, sheet in sheets(source).items()}
    member, file_id = owner_of(golds.require_study(store), source, grids)
    key = f"workbook {file_id}"
    last_merged = events.current(store, "imported", actor=member.name, key=key) or "{}"
    returned = Returned(
        source=source,
        member=member,
        key=key,
        last_merged=store.decode(last_merged, dict[int, str | None]),
        consented=has_agreed(store, source, member, grids),
    )
    for task, mark, slid in layout.hidden_rows(grids, layout.TASK, 3):
        if task in store.tasks and mark != layout.guidelines_mark(store.tasks[task]):
            returned.amended.add(task)
        if isinstance(slid, int) and slid:
            returned.slid[task] = slid
    reader = _Reader(store, returned)
    faults = [fault for name, rows in grids.items() for fault in reader.read_sheet(name, rows)]
    if not (returned.tasks or returned.strays or faults):
        faults.append("no sheet has the columns `item` and `answer`")
    if faults:
        raise UserError(
            f"{source.name} has {counted(len(faults), 'fault')}. {listed(faults, 10, longest=160)}.",
            "Nothing was merged. Fix those cells, or ask its owner to, and merge again.",
        )
    reader.check_order()
    return returned


class _Reader:
    def __init__(self, store: Store, returned: Returned) -> None:
        self._store, self._returned = store, returned
        self._items = {
            fold(each.item.id): _Known(task, number, each.passage, each.item, _texts_of(each.item))
            for task in store.tasks
            for number, each in golds.drawn_items(store, task, "validation").items()
        }
        self._texts = {text for each in self._items.values() for text in each.texts} - {""}
        self._as_shown = {task: kind.answer.as_shown() for task, kind in store.kinds.items()}
        self._abstaining = layout.in_any_language("abstain")
        self._stored: dict[int, list[str | None]] = defaultdict(list)  # by item, with revisions
        for each in answers.given_by(store, returned.member.id):
            self._stored[each.item].append(each.content)
        self._was_restored = any(entry.action in ("restored", "recovered") for _, entry in events.logged(store))
        self._first_cell: dict[int, str] = {}
        self._as_written: dict[str, list[tuple[_Known, str]]] = defaultdict(list)  # by task, top down

    def read_sheet(self, name: str, rows: Grid) -> Iterator[str]:
        """Yields the faults. A sheet is known by its header or its ids, as it may have been renamed."""
        ends = ([fold(cell).rpartition(" ")[2] for cell in row] for row in rows)
        top, header = next(
            ((n, row) for n, row in enumerate(ends) if {layout.ITEM, layout.PACKED} <= set(row)), (0, [])
        )
        if layout.ANSWER not in header:
            has_ids = any(id_and_turn(fold(cell))[0] in self._items for row in rows[:20] for cell in row)
            if has_ids or any(fold(cell).endswith(" " + layout.ANSWER) for row in rows[:1] for cell in row[2:]):
                yield f"{name}: the header row, or a hidden column, was changed or deleted"
            return
        column = {role: index for index, role in enumerate(header)}
        column[layout.ITEM], column[layout.PACKED] = header.index(layout.ITEM), header.index(layout.PACKED)
        for number, row in enumerate(rows):
            if number != top:
                place = layout.cell_name(name, number, column[layout.ANSWER])
                try:
                    self._read_row(row, column, place)
                except UserError as error:
                    for problem in error.problem.splitlines():
                        yield f"{place}: {problem.removesuffix('.')}"

    def check_order(self) -> None:
        """Once all sheets are read. Rows that were sorted whole are no longer in their owner's random order."""
        store, returned = self._store, self._returned
        for task, rows in self._as_written.items():
            own = slots.items_of(store, progress.list_id(store, task, "validation", returned.member))
            position = {number: index for index, (number, _) in enumerate(own)}
            positions = [position[known.number] for known, _ in rows if known.number in position]
            if positions != sorted(positions):
                continue
            # One for each passage, as its items may come in a row and have like answers.
            chance = sorting.chance_of_order(list({known.passage: cell for known, cell in rows}.values()))
            if chance < sorting.CERTAIN:
                raise UserError(
                    f"{returned.source.name}: the answers to {task} were sorted without their rows, "
                    "so they are beside the wrong items.",
                    "Nothing was merged. Ask its owner to undo that, or to send a copy from before it.",
                )
            if chance < sorting.DOUBTFUL:
                returned.maybe_sorted.append(task)

    def _read_row(self, row: list[Any], column: dict[str, int], place: str) -> None:
        returned, given = self._returned, row[column[layout.ANSWER]]
        comment = cell_text(row[column[layout.COMMENT]]) if layout.COMMENT in column else ""
        item, turn = id_and_turn(fold(row[column[layout.ITEM]]))
        known = self._items.get(item)
        if known is None:
            if cell_text(given) and _ITEM_ID.fullmatch(item):
                returned.strays += 1
            elif cell_text(given):
                raise UserError("its row is not one of the study's items")
            return
        returned.tasks.add(known.task)
        if len(comment) > MAX_TEXT:
            raise UserError("its comment is too long")
        if comment:
            returned.comments[known.task][known.item.id] = comment
        if not cell_text(given):
            self._check_for_strays(row, column, known)
            returned.empty_rows += 1
            return
        self._check_text(row, column, known)
        answer = self._parsed(known, given)
        answer_type = self._store.kinds[known.task].answer
        answer = None if answer is None else answer_type.turned(answer, turn)
        was_changed = known.number in returned.last_merged or known.number in self._first_cell
        is_as_packed = cell_text(given) == cell_text(row[column[layout.PACKED]]) and not was_changed
        if is_as_packed and not self._was_lost(known, answer):
            return  # the study may have a later one
        if answer is not None:  # someone may well abstain on all that is left
            self._as_written[known.task].append((known, cell_text(given)))
        entry = (None, None, turn, None) if answer is None else (answer_type.cell(answer), None, turn, encode(answer))
        if returned.answers[known.task].setdefault(known.number, entry) != entry:
            raise UserError(f"the same item has another answer in {self._first_cell[known.number]}")
        self._first_cell.setdefault(known.number, place)

    def _was_lost(self, known: _Known, packed: Answer | None) -> bool:
        """A study that went back to a backup may no longer have the answer that it packed."""
        store, stored = self._store, self._stored[known.number]
        if not (stored and self._was_restored):
            return not stored
        cell = store.kinds[known.task].answer.cell
        held = {content and cell(store.answer(known.task, content)) for content in stored}
        return (None if packed is None else cell(packed)) not in held

    def _check_text(self, row: list[Any], column: dict[str, int], known: _Known) -> None:
        """Sorting only the columns in sight would leave each answer beside another item's id."""
        ours = {0, *(column[role] for role in (layout.ANSWER, layout.PACKED, layout.COMMENT) if role in column)}
        shown = {_letters(cell) for index, cell in enumerate(row) if index not in ours}
        if not shown.issuperset(known.texts) and (shown & self._texts) - set(known.texts):
            raise UserError("its row shows another item than its hidden id, as after sorting only some columns")

    def _check_for_strays(self, row: list[Any], column: dict[str, int], known: _Known) -> None:
        """In a row with no answer. Where answers are typed, a comment cannot be told from one."""
        is_picked = bool(offered(self._store.kinds[known.task].answer.input(known.item.options)))
        ours = [layout.NUMBER, layout.ITEM, layout.PACKED]
        if not is_picked:
            ours.append(layout.COMMENT)
        for index, cell in enumerate(row):
            if cell_text(cell) and index not in map(column.get, ours) and _letters(cell) not in {"", *self._texts}:
                try:
                    self._parsed(known, cell)
                except UserError:
                    continue
                raise UserError(f"it is empty, but '{shortened(cell_text(cell), 12)}' is in another column of its row")

    def _parsed(self, known: _Known, cell: object) -> Answer | None:
        answer_type, own = self._as_shown[known.task], known.item.options
        if isinstance(cell, date | time | timedelta):
            raise UserError("the spreadsheet has made the answer a date")
        if _ERROR.fullmatch(cell_text(cell)):
            raise UserError("it shows a formula's error. Text that starts with = needs an apostrophe first")
        names = (label_form(each.shown("zh-Hans")) for each in answer_type.choices(own))
        if label_form(cell) in self._abstaining and label_form(cell) not in names:
            return None
        if not own:
            return answer_type.parse_for(cell, known.item)
        if (index := layout.option_named(cell, own)) is not None:
            return answer_type.parse(index, own)
        raise UserError(f"'{shortened(cell_text(cell), 20)}' is not the letter of one of the options")
