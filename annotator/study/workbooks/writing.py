"""Writing someone's workbook: the guidelines, the training examples, and their own items with no gold."""

import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Border, PatternFill, Protection, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.protection import SheetProtection
from rich.cells import cell_len

from annotator.core import files
from annotator.core.cells import LONGEST_CELL, text_cell
from annotator.core.errors import UserError
from annotator.core.item_text import field_titles, marked_text, option_line, options_text
from annotator.core.languages import Language
from annotator.core.outputs import id_with_turn, what_is_judged
from annotator.core.records import Item, Phase
from annotator.core.spec import Task
from annotator.core.text import printable
from annotator.i18n.texts import Texts
from annotator.kinds import Kind
from annotator.labelling import progress, wording
from annotator.labelling.role import needs_consent
from annotator.store import events, golds, panel, passing, slots
from annotator.store.panel import Member
from annotator.store.study_file import Store
from annotator.study import packets
from annotator.study.workbooks import layout

_TO_FILL, _HEADER = PatternFill("solid", fgColor="FFF8DC"), PatternFill("solid", fgColor="DCE6F1")
_RULED = Border(bottom=Side("thin", color="BBBBBB"))
_UNLOCKED = Protection(locked=False)
_HIDDEN = "annotate"
_WELL_BELOW = 1000  # rows under the table, where nobody cuts or deletes a cell
_LONGEST_INLINE_LIST, _TALLEST_ROW = 255, 409  # Excel's own limits
_LINE_POINTS, _WIDER_THAN_A_DIGIT = 17, 1.1


def write_workbook(store: Store, name: str, path: Path, language: Language | None) -> Member:
    """An earlier file is never replaced, as it may hold answers."""
    member = panel.present_member(golds.require_study(store), name)
    files.check_ending(path, "A workbook", ".xlsx")
    for task in store.tasks:
        if passing.standing(store, task, member.id) != "barred" or len(store.tasks) == 1:
            passing.require_passed(store, task, member)
    with files.drafting(path, overwrite=False) as draft:
        _Writer(store, member, language or next(iter(store.tasks.values())).language).book().save(draft)
    return member


def _as_a_tab(title: str) -> str:
    return " ".join(re.sub(r"[\\/*?:\[\]']", " ", printable(title)).split())[:28]


class _Writer:
    def __init__(self, store: Store, member: Member, language: Language) -> None:
        self._store, self._member, self._language = store, member, language
        self._say, self._say_as_the_app = layout.texts(language), Texts(language)
        self._book = Workbook(write_only=True)
        self._rows: Counter[str] = Counter()
        self._hidden = self._book.create_sheet(_HIDDEN)
        self._hidden.sheet_state = "hidden"

    def book(self) -> Workbook:
        name = panel.first_name(self._store, self._member.name)
        self._hide(
            [layout.SIGNATURE, self._store.setup.id, name, packets.token(self._store, name), secrets.token_hex(8)]
        )
        self._write_guide()
        for task in self._store.tasks.values():
            if passing.standing(self._store, task.name, self._member.id) != "barred":
                self._write_training(task)
                self._write_items(task)
        self._book.move_sheet(_HIDDEN, len(self._book.sheetnames))  # a program opens at the first sheet
        return self._book

    def _hide(self, texts: Sequence[str], *formulas: str) -> int:
        """Adds a row to the hidden sheet, and gives its number."""
        self._hidden.append([*(text_cell(self._hidden, each, wrapped=False) for each in texts), *formulas])
        self._rows[_HIDDEN] += 1
        return self._rows[_HIDDEN]

    def _tab(self, task: Task) -> str:
        """Its title, unless that would not tell it from another task."""
        titles = {name: _as_a_tab(self._say.wording(each.title)) for name, each in self._store.tasks.items()}
        own = titles.pop(task.name)
        return own if own and own not in titles.values() else task.name

    def _sheet(self, title: str, widths: Sequence[int]) -> Any:
        """A width of 0 hides the column."""
        title = _as_a_tab(title)
        sheet = self._book.create_sheet(f"{title} " if title.lower() in (_HIDDEN, "history") else title)
        for index, width in enumerate(widths, 1):
            column = sheet.column_dimensions[get_column_letter(index)]
            column.width, column.hidden = width or 20, not width
        return sheet

    def _cell(self, sheet: Any, text: str, fill: PatternFill | None = None) -> Any:
        if len(text) > LONGEST_CELL:
            raise UserError(f"{sheet.title} has a text that is too long for a cell.", "Use a packet or the server.")
        cell = text_cell(sheet, text, bold=fill is _HEADER)
        cell.border, cell.number_format = _RULED, "@"  # so that 1/2 is not made a date
        if fill:
            cell.fill = fill
        return cell

    def _add(self, sheet: Any, cells: Sequence[Any]) -> None:
        """With a height for its text, as not every program works that out."""
        row = self._rows[sheet.title] = self._rows[sheet.title] + 1
        columns = (sheet.column_dimensions[get_column_letter(index)] for index in range(1, len(cells) + 1))
        shown = ((getattr(cell, "value", None) or "", column) for cell, column in zip(cells, columns, strict=True))
        lines = [
            sum(1 + int(cell_len(line) * _WIDER_THAN_A_DIGIT // column.width) for line in text.split("\n"))
            for text, column in shown
            if not column.hidden
        ]
        sheet.row_dimensions[row].height = min(_LINE_POINTS * max(lines, default=1) + 6, _TALLEST_ROW)
        sheet.append(cells)

    def _drop_down(self, sheet: Any, entries: tuple[str, ...]) -> DataValidation:
        source = f'"{",".join(entries)}"'
        if len(source) > _LONGEST_INLINE_LIST or any(re.search('[,;"\n]|^[=+@-]', each) for each in entries):
            row = self._hide(entries)
            source = f"{quote_sheetname(_HIDDEN)}!$A${row}:${get_column_letter(len(entries))}${row}"
        rule = DataValidation(type="list", formula1=source, allow_blank=True, showErrorMessage=True)
        rule.error = self._say("pick_from_list")
        sheet.data_validations.append(rule)
        return rule

    def _write_guide(self) -> None:
        say, setup, sheet = self._say, self._store.setup, self._sheet(self._say("guide"), [100, 14])
        self._add(
            sheet, [self._cell(sheet, f"{setup.protocol.title or setup.protocol.name} · {self._member.name}", _HEADER)]
        )
        if needs_consent(self._store, self._member):
            consent = say.wording(setup.protocol.consent) or say("consent")
            self._add(sheet, [self._cell(sheet, f"{consent}\n{say('agree_here')}"), self._cell(sheet, "", _TO_FILL)])
            self._drop_down(sheet, (say("agree"),)).add("B2")
        for line in say("how", abstain=say("abstain")).split("\n"):
            self._add(sheet, [text_cell(sheet, line)])
        for task in self._store.tasks.values():
            self._add(sheet, [])
            self._add(sheet, [self._cell(sheet, f"{task.name}  {say.wording(task.title)}", _HEADER)])
            for line in (line for part in self._guidelines(task) for line in part.split("\n") if line.strip()):
                self._add(sheet, [text_cell(sheet, line)])

    def _guidelines(self, task: Task) -> Iterator[str]:
        say = self._say_as_the_app
        if task.notice:
            yield f"⚠ {say('notice')}: {say.wording(task.notice)}"
        yield from (say.wording(task.question), say.wording(task.guidelines))
        written = [each.value for each in events.standing(self._store, "note", task=task.name, key="")]
        earlier = self._store.setup.earlier_notes.get(task.name)
        for title, notes in (("earlier_notes", earlier), ("group_notes", written)):
            if notes:
                yield say(title)
                yield from (f"- {note}" for note in notes)
        if any(label.hint for label in task.labels):
            yield from (f"{say.label(label)}: {say.wording(label.hint)}" for label in task.labels)
        elif task.labels:
            yield f"{say('labels')}: {say('list_separator').join(map(say.label, task.labels))}"
        yield from (f"{say.label(each)}: {say.wording(each.hint)}" for each in task.criteria if each.hint)
        if task.credit:
            yield say("credit", credit=task.credit)

    def _own(self, task: Task, phase: Phase) -> list[slots.Slot]:
        own = progress.list_id(self._store, task.name, phase, self._member)
        return slots.between(self._store, own, 0, slots.size(self._store, own))

    def _item_columns(self, task: Task, items: Sequence[Item]) -> tuple[list[str], list[int]]:
        """The headers and widths of the columns that show an item."""
        headers = [title or self._say("text") for title in field_titles(task, self._language).values()]
        longest = [max(len(marked_text(item, field.name)) for item in items) for field in task.fields]
        widths = [min(max(2 * each + 2, 14), 60 if each < 400 else 110) for each in longest]
        if task.data.subjects:
            headers, widths = [self._say("subject"), *headers], [16, *widths]
        if task.criteria or task.side_by_side:
            headers, widths = [*headers, self._say("judged")], [*widths, 20]
        if task.data.options:
            headers, widths = [*headers, self._say("options")], [*widths, 36]
        return headers, widths

    def _item_cells(self, sheet: Any, task: Task, item: Item) -> list[Any]:
        shown = [*filter(None, [item.subject]), *(marked_text(item, field.name) for field in task.fields)]
        if task.criteria or task.side_by_side:
            shown.append(what_is_judged(task, item, self._language))
        if task.data.options:
            shown.append(options_text(item))
        return [self._cell(sheet, text) for text in shown]

    def _write_training(self, task: Task) -> None:
        own, kind = self._own(task, "training"), self._store.kinds[task.name]
        if not any((right := slots.training_golds(self._store, task.name)).values()):
            return
        headers, widths = self._item_columns(task, [slot.item for slot in own])
        sheet = self._sheet(self._say("training", task=self._tab(task)), [*widths, 24])
        sheet.freeze_panes = "A2"
        self._add(sheet, [self._cell(sheet, each, _HEADER) for each in (*headers, self._say("gold"))])
        for slot in own:
            options = slot.item.options
            names = (kind.answer.written(each, slot.item, self._language) for each in right[slot.number])
            gold = [option_line(int(each), options[int(each)]) for each in right[slot.number]] if options else names
            self._add(sheet, [*self._item_cells(sheet, task, slot.item), self._cell(sheet, " / ".join(gold))])

    def _answer_so_far(self, kind: Kind, slot: slots.Slot, names: dict[str, str]) -> str:
        if slot.response is None:
            return ""
        if (value := slot.response.value) is None:
            return self._say("abstain")
        return names.get(kind.answer.cell(value)) or kind.answer.written(value, slot.item, self._language)

    def _answer_header(self, kind: Kind, item: Item, *, is_picked: bool) -> str:
        say, answer = self._say_as_the_app, kind.answer
        if is_picked:
            lines = [wording.question(say, kind.task, answer.input(item.options))]
        else:
            lines = [say.wording(kind.task.question), say(answer.prompt, **answer.prompt_values)]
        return "\n".join([*filter(None, lines), self._say("answer")])

    def _write_items(self, task: Task) -> None:
        if not (own := self._own(task, "validation")):
            return
        kind = self._store.kinds[task.name]
        labels = layout.choices(kind, own[0].item, self._language)
        headers, widths = self._item_columns(task, [slot.item for slot in own])
        asking = self._answer_header(kind, own[0].item, is_picked=bool(labels))
        headers = [layout.NUMBER, layout.ITEM, layout.PACKED, *headers, asking, self._say("comment")]
        answer_column = get_column_letter(len(headers) - 1)
        sheet = self._sheet(self._tab(task), [6, 0, 0, *widths, 24 if labels else 40, 20])
        sheet.freeze_panes, sheet.auto_filter.ref = "A2", f"A1:{get_column_letter(len(headers))}{len(own) + 1}"
        self._guard(sheet, task, answer_column, len(own))
        self._add(sheet, [self._cell(sheet, each, _HEADER) for each in headers])
        flagged = events.standing(self._store, "flag", task=task.name, actor=self._member.name)
        flags = {each.key: each.value for each in flagged}
        lists: dict[tuple[str, ...], list[str]] = defaultdict(list)  # the cells that each drop-down is for
        for number, slot in enumerate(own, 1):
            names = layout.choices(kind, slot.item, self._language) if task.data.options else labels
            given = self._answer_so_far(kind, slot, names)
            ours = [number, self._cell(sheet, id_with_turn(slot.item.id, slot.turn)), self._cell(sheet, given)]
            theirs = [
                *self._item_cells(sheet, task, slot.item),  # unlocked too, so that words can be copied out of them
                self._cell(sheet, given, _TO_FILL),
                self._cell(sheet, flags.get(slot.item.id, "")),
            ]
            for cell in theirs:
                cell.protection = _UNLOCKED
            self._add(sheet, [*ours, *theirs])
            if names:
                lists[*names.values(), self._say("abstain")].append(f"{answer_column}{number + 1}")
        for entries, cells in lists.items():
            self._drop_down(sheet, entries).sqref = f"{cells[0]}:{cells[-1]}" if len(lists) == 1 else " ".join(cells)

    def _guard(self, sheet: Any, task: Task, answer_column: str, rows: int) -> None:
        """Against sorting, and inserting or deleting cells. What is set to False here stays allowed.

        There is no password. If someone lifts it and shifts the answer column, the formula's reference moves too.
        """
        sheet.protection = SheetProtection(
            sheet=True, autoFilter=False, formatCells=False, formatColumns=False, formatRows=False
        )
        name, row = quote_sheetname(sheet.title), rows + _WELL_BELOW
        slid = f"=ROW({name}!${answer_column}${row})-ROW({name}!$B${row})"
        self._hide([layout.TASK, task.name, layout.guidelines_mark(task)], slid)
