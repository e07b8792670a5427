"""Files of answers and of golds, read into columns by role."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from annotator.core.errors import UserError
from annotator.core.text import fold, json_list
from annotator.readers import answer_layouts, roles
from annotator.readers.columns import Columns, Part, read_parts
from annotator.readers.roles import HEADERS
from annotator.readers.sources import Source
from annotator.readers.table import Table
from annotator.readers.tables import open_table

SYSTEM_ROLES = {1: ["system"], 2: ["left", "right"]}
_ANSWER_ROLES = ["item", "annotator", "answer"]
_OTHER_ROLES = ["task", "phase", "seconds", "excluded", "stratum"]


@dataclass(frozen=True)
class Headers:
    """The user's own header for each role. `answers` names the columns of a table with several answers in a row.

    Where an answer is itself a list, `lists` says so.
    """

    by_role: Mapping[str, str | None] = field(default_factory=dict)
    answers: str | None = None
    lists: bool = False
    other_roles: Sequence[str] = ()

    def of(self, role: str) -> list[str]:
        return list(
            filter(None, [self.by_role.get(role), *HEADERS[role], *(roles.VERDICTS if role == "answer" else ())])
        )


def read_answers(sources: Sequence[Source], headers: Headers, *, task_is_item: bool = True) -> Columns:
    """Where several files have no annotator column, each is one annotator's, under its name."""
    parts = [_answers_in(each, headers, task_is_item, owner) for each, owner in _with_owners(sources)]
    return read_parts(parts, lists=headers.lists)


def _with_owners(sources: Sequence[Source]) -> list[tuple[Source, str]]:
    owners = [each.stem if len(sources) > 1 else "" for each in sources]
    if len(set(map(fold, owners))) < len(owners):  # as in mei/labels.csv
        owners = [str(PurePath(each.name).with_suffix("")) for each in sources]
    return list(zip(sources, owners, strict=True))


def read_judgements(sources: Sequence[Source], headers: Headers, outputs: int) -> Columns | None:
    """Answers that are each about so many systems' outputs. None if the files name no systems."""
    systems, parts = SYSTEM_ROLES[outputs], list[Part]()
    for source, owner in _with_owners(sources):
        table = answer_layouts.of_appraise(source) or open_table(
            source, list(map(headers.of, [*systems, *_ANSWER_ROLES]))
        )
        named, table = dict(headers.by_role), answer_layouts.of_known_tool(source, table, lists=False)
        table = answer_layouts.of_arenas(table)
        if not (parts or named.get("system") or table.find(*HEADERS[systems[0]])):
            return None
        if headers.answers:
            table, _ = _melted(source, table, headers)
            named |= {"annotator": "annotator", "answer": "answer"}
        wanted = [*systems, *_ANSWER_ROLES, "prompt", "criterion", "shared", *_OTHER_ROLES]
        found = roles.find_roles(table, wanted, named, task_is_item=False)
        if found["prompt"] and fold(found["item"]) in roles.ROW_NUMBERS and not named.get("item"):
            found["item"] = None  # it may only number the rows
        parts.append(_part(source, _owned(table, found, owner), found, [*systems, "answer"], headers))
    return read_parts(parts)


def _answers_in(source: Source, headers: Headers, task_is_item: bool, owner: str) -> Part:
    needed = [[*headers.of(role), *(["task"] if role == "item" else [])] for role in _ANSWER_ROLES]
    table = answer_layouts.of_known_tool(source, open_table(source, needed), lists=headers.lists)
    table = _with_label_columns(table, headers, "answer")
    named = dict(headers.by_role)
    if headers.answers:
        table, across = _melted(source, table, headers)
        named |= {across: across, "answer": "answer"}
        if across == "annotator" and len(ids := set(filter(None, map(table.find, headers.of("item"))))) == 1:
            named["item"] = ids.pop()
    found = roles.find_roles(
        table, [*_ANSWER_ROLES, *_OTHER_ROLES, *headers.other_roles], named, task_is_item=task_is_item
    )
    return _part(source, _owned(table, found, owner), found, _ANSWER_ROLES, headers)


def _owned(table: Table, found: roles.Found, owner: str) -> Table:
    """With the file's owner as the annotator, if it has no column for one."""
    if not owner or found["annotator"]:
        return table
    found["annotator"] = "(file name)"
    return answer_layouts.with_column(table, "(file name)", owner)


def _with_label_columns(table: Table, headers: Headers, role: str) -> Table:
    names = headers.by_role.get(role)
    return (
        answer_layouts.with_label_columns(table, names) if headers.lists and names and not table.find(names) else table
    )


def _melted(source: Source, table: Table, headers: Headers) -> tuple[Table, str]:
    answers = answer_layouts.chosen_columns(table, headers.answers or "")
    has = {role for role in ("item", "annotator") if table.find(*headers.of(role)) not in (None, *answers)}
    rows = {role for role in has if headers.by_role.get(role)} or has
    if len(rows) != 1:
        raise UserError(
            f"{table.name} does not show whether each row is an item or an annotator.",
            "Pass either --item-column or --annotator-column.",
        )
    across = "annotator" if rows == {"item"} else "item"
    first = next((row[table.columns.index(answers[0])] for _, row in table.cells()), None)
    if len(answers) == 1 and across == "annotator" and not headers.lists and isinstance(json_list(first), list):
        source.note("an annotator for each place in a list")
        return answer_layouts.one_row_an_entry(table, answers[0]), across
    skipping = "" if headers.lists else ", whose empty cells are skipped"
    source.note(f"a column for each of {len(answers)} {across}s{skipping}")
    return answer_layouts.one_row_an_answer(table, answers, across, keep_empty=headers.lists), across


def read_golds(sources: Sequence[Source], headers: Headers, answers: Columns) -> Columns:
    return read_parts([_golds_in(source, headers, answers) for source in sources], lists=headers.lists)


def _golds_in(source: Source, headers: Headers, answers: Columns) -> Part:
    needed = [[*headers.of("item"), "task"], headers.of("gold")]
    table = _with_label_columns(open_table(source, needed, unwanted=headers.of("annotator")), headers, "gold")
    same = [part for part in answers.parts if part.is_of(source, table)]
    taken = same[0].headers["answer"] if same else ""
    found = roles.find_roles(table, ["item", "gold", "task", "phase"], headers.by_role, task_is_item=True, taken=taken)
    if same and found["gold"] in (taken, None):
        raise UserError(
            f"{table.name} has its answers in '{taken}', and no other column for the gold.",
            "Name two columns with --answer-column and --gold-column.",
        )
    if found["item"]:
        ids: Collection[str] = answers.by_role["item"].cells
        found["item"] = roles.column_with_ids(table, ids, found["item"])
    return _part(source, table, found, ["item", "gold"], headers)


def _part(source: Source, table: Table, found: roles.Found, required: list[str], headers: Headers) -> Part:
    for role in required:
        if found[role] is None:
            raise roles.lacking(table, role, required, can_name=role in headers.by_role)
    named = {role: name for role, name in found.items() if name is not None}
    return Part(table, named, source, is_wide=bool(headers.answers) and "answer" in required)
