"""Reading a workbook that has come back, however it was sorted, filtered or saved."""

import hmac
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Any, NamedTuple

from annotator.core import options
from annotator.core.errors import UserError
from annotator.core.item_text import marked_text, options_text
from annotator.core.outputs import id_and_turn
from annotator.core.records import Answer, Item
from annotator.core.text import cell_text, counted, fold, label_form, letters_in, listed, shortened
from annotator.kinds.inputs import offered
from annotator.labelling.role import MAX_TEXT, needs_consent
from annotator.readers.sources import Source
from annotator.readers.workbooks import sheets
from annotator.store import events, golds, panel
from annotator.store.panel import Member
from annotator.store.study_file import Store, encode
from annotator.study import packets
from annotator.study.import_table import Own
from annotator.study.workbooks import layout

Rows = list[list[Any]]
_ERROR = re.compile(r"#(NAME\?|N/A|(VALUE|REF|DIV/0|NUM|NULL)!)")


@dataclass
class Returned:
    """`answers` and `comments` go by task, and `empty` counts the rows with no answer.

    `changed` has the items whose cell has ever differed from what was packed, in any copy of this file, and
    `last_merged` what each held when it was last merged.
    """

    source: Source
    member: Member
    own_id: str
    last_merged: dict[int, str | None]
    changed: set[int]
    consented: bool
    answers: dict[str, Own] = field(default_factory=lambda: defaultdict(dict))
    comments: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    empty: int = 0
    tasks: set[str] = field(default_factory=set)


class _Known(NamedTuple):
    task: str
    number: int
    item: Item
    texts: tuple[str, ...]


def _texts_of(item: Item) -> tuple[str, ...]:
    shown = [item.subject, *(marked_text(item, name) for name in item.fields), options_text(item)]
    return tuple(filter(None, map(_letters, shown)))


def _letters(cell: object) -> str:
    return letters_in(fold(cell))


def _cell_name(sheet: str, row: int, column: int) -> str:
    letters = options.letter(column // 26 - 1) if column >= 26 else ""
    return f"{sheet}!{letters}{options.letter(column % 26)}{row + 1}"


def read_workbook(store: Store, source: Source) -> Returned:
    """Every cell is checked before anything is stored."""
    grids = {name: [list(row) for _, rows in sheet.rows() for row in rows] for name, sheet in sheets(source).items()}
    member, own_id = _owner(golds.require_study(store), source, grids)
    last = store.decode(events.current(store, "imported", actor=member.name, key=own_id) or "{}", dict[int, str | None])
    returned = Returned(source, member, own_id, last, set(last), consented=_has_agreed(store, source, member, grids))
    reader = _Reader(store, returned)
    faults = [fault for name, rows in grids.items() for fault in reader.read_sheet(name, rows)]
    if not (returned.tasks or faults):
        faults.append("no sheet has the columns `item` and `answer`")
    if faults:
        raise UserError(
            f"{source.name} has {counted(len(faults), 'fault')}. {listed(faults, 10, longest=160)}.",
            "Nothing was merged. Fix those cells, or ask its owner to, and merge again.",
        )
    return returned


def _has_agreed(store: Store, source: Source, member: Member, grids: dict[str, Rows]) -> bool:
    """Anything else in that cell may be a refusal, even from someone who agreed before."""
    asking = tuple(layout.in_any_language("agree_here"))
    said = [
        (_cell_name(name, number, 1), label_form(row[1]))
        for name, rows in grids.items()
        for number, row in enumerate(rows[:10])
        if len(row) > 1 and fold(row[0]).endswith(asking)
    ]
    place, words = said[0] if said else (_cell_name(next(iter(grids)), 1, 1), "")
    if words in {*layout.in_any_language("agree"), "同意", "agree", "yes"}:
        return True
    if words or needs_consent(store, member):
        instead = f", but wrote '{shortened(words)}'" if words else ""
        raise UserError(
            f"{source.name}, {place}: {member.name} has not agreed to take part{instead}.",
            "Nothing was merged. Ask them what they wish; only they can agree.",
        )
    return False


def _owner(store: Store, source: Source, grids: dict[str, Rows]) -> tuple[Member, str]:
    """With the file's own id."""
    marks = [
        list(map(cell_text, rows[0][1:5])) for rows in grids.values() if rows and rows[0][:1] == [layout.SIGNATURE]
    ]
    if len(marks) != 1 or len(marks[0]) != 4:
        raise UserError(
            f"{source.name} is not a workbook from `annotate pack`, or has lost its hidden sheet.",
            "Ask for the whole file, or add its answers with `annotate import`.",
        )
    [(study, owner, token, own_id)] = marks
    if study != store.setup.id:
        raise UserError(f"{source.name} belongs to another study.", "Check the file, and --study.")
    if not hmac.compare_digest(token.encode(), packets.token(store, owner).encode()):
        raise UserError(f"{source.name} was not made for {owner}.", "Ask for the file that they were sent.")
    panel.refuse_erased(store, owner)
    try:
        return panel.member(store, owner), f"workbook {own_id}"
    except UserError as error:
        raise UserError(error.problem, f"Add them with `annotate panel add {owner}`, and merge again.") from None


class _Reader:
    def __init__(self, store: Store, returned: Returned) -> None:
        self._store, self._returned = store, returned
        self._items = {
            fold(each.item.id): _Known(task, number, each.item, _texts_of(each.item))
            for task in store.tasks
            for number, each in golds.drawn_items(store, task, "validation").items()
        }
        self._texts = {text for each in self._items.values() for text in each.texts} - {""}
        self._abstaining = layout.in_any_language("abstain")
        self._first_cell: dict[int, str] = {}

    def read_sheet(self, name: str, rows: Rows) -> Iterator[str]:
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
                try:
                    self._read_row(row, column, _cell_name(name, number, column[layout.ANSWER]))
                except UserError as error:
                    yield f"{_cell_name(name, number, column[layout.ANSWER])}: {error.problem.removesuffix('.')}"

    def _read_row(self, row: list[Any], column: dict[str, int], place: str) -> None:
        returned, given = self._returned, row[column[layout.ANSWER]]
        comment = cell_text(row[column[layout.COMMENT]]) if layout.COMMENT in column else ""
        item, turn = id_and_turn(fold(row[column[layout.ITEM]]))
        known = self._items.get(item)
        if known is None:
            if cell_text(given):
                raise UserError("its row is not one of the study's items")
            return
        returned.tasks.add(known.task)
        if len(comment) > MAX_TEXT:
            raise UserError("its comment is too long")
        if comment:
            returned.comments[known.task][known.item.id] = comment
        if not cell_text(given):
            self._check_for_strays(row, column, known)
            returned.empty += 1
            return
        self._check_text(row, column, known)
        answer = self._parsed(known, given)
        if cell_text(given) == cell_text(row[column[layout.PACKED]]) and known.number not in returned.changed:
            return  # it is as it was packed, and the study may have a later one
        returned.changed.add(known.number)
        answer_type = self._store.kinds[known.task].answer
        answer = None if answer is None else answer_type.turned(answer, turn)
        entry = (None, None, None) if answer is None else (answer_type.cell(answer), None, encode(answer))
        if returned.answers[known.task].setdefault(known.number, entry) != entry:
            raise UserError(f"the same item has another answer in {self._first_cell[known.number]}")
        self._first_cell.setdefault(known.number, place)

    def _check_text(self, row: list[Any], column: dict[str, int], known: _Known) -> None:
        """Sorting only the columns in sight would leave each answer beside another item's id."""
        ours = {0, *(column[role] for role in (layout.ANSWER, layout.PACKED, layout.COMMENT) if role in column)}
        shown = {_letters(cell) for index, cell in enumerate(row) if index not in ours}
        if not shown.issuperset(known.texts) and (shown & self._texts) - set(known.texts):
            raise UserError("its row shows another item than its hidden id, as after sorting only some columns")

    def _check_for_strays(self, row: list[Any], column: dict[str, int], known: _Known) -> None:
        """In a row with no answer. Where answers are typed, a comment cannot be told from one."""
        is_picked = bool(offered(self._store.kinds[known.task].answer.input(known.item.options)))
        ours = ["#", layout.ITEM, layout.PACKED, *([] if is_picked else [layout.COMMENT])]
        for index, cell in enumerate(row):
            if cell_text(cell) and index not in map(column.get, ours) and _letters(cell) not in {"", *self._texts}:
                try:
                    self._parsed(known, cell)
                except UserError:
                    continue
                raise UserError(f"it is empty, but '{shortened(cell_text(cell), 12)}' is in another column of its row")

    def _parsed(self, known: _Known, cell: object) -> Answer | None:
        answer_type, own = self._store.kinds[known.task].answer, known.item.options
        if isinstance(cell, date | time | timedelta):
            raise UserError("the spreadsheet has made the answer a date")
        if _ERROR.fullmatch(cell_text(cell)):
            raise UserError("it shows a formula's error. Text that starts with = needs an apostrophe first")
        if fold(cell) in self._abstaining and fold(cell) not in (
            fold(each.shown("zh-Hans")) for each in answer_type.choices(own)
        ):
            return None
        if not own:
            return answer_type.parse_for(cell, known.item)
        ways: list[options.Way] = ["letter", "text", "position"] if len(own) > 26 else ["letter", "text"]
        for way in ways:
            if (index := options.index_of(cell, own, way)) is not None:
                return answer_type.parse(index, own)
        raise UserError(f"'{shortened(cell_text(cell), 20)}' is not the letter of one of the options")
