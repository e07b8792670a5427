"""The protocol that a coordinator's own table implies."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

import msgspec
import tomli_w

from annotator.core.errors import UserError
from annotator.core.spec import Data, Field, FileSet, Label, Protocol, Task
from annotator.core.text import cell_text, counted, fold, json_list, listed
from annotator.datasets.table import FILE_TAG
from annotator.kinds import kind_of, with_settings_from
from annotator.protocol.load import Loaded, check_task, task_name
from annotator.readers import missing
from annotator.readers.options import DEFAULTS, FileOptions
from annotator.readers.paths import sources_at
from annotator.readers.sources import Source
from annotator.readers.table import Table
from annotator.readers.tables import open_table
from annotator.sampling.items import MAX_OPTIONS

_SPLIT = "all"


@dataclass(frozen=True, kw_only=True)
class OwnTable:
    paths: Sequence[Path]
    text: Sequence[str]
    gold: str | None = None
    kind: str = "choice"
    metric: str = ""
    labels: Sequence[str] = ()
    examples: Path | None = None
    unlabelled: bool = False
    tags: Sequence[str] = ()
    question: str = ""
    guidelines: str = ""
    options: FileOptions = DEFAULTS


class Implied(NamedTuple):
    """`remarks` say how the gold column is read."""

    loaded: Loaded
    remarks: list[str]


def implied_protocol(own: OwnTable) -> Implied:
    sources = sources_at(own.paths, own.options, apart_from=[own.examples] if own.examples else [])
    if packed := [each for each in sources if each.member]:
        raise UserError(f"{packed[0].path} is a zip.", "Unpack it, and pass the folder.")
    needed = [*own.text, *filter(None, [own.gold]), *own.tags]
    tables = [open_table(source, needed) for source in sources]
    examples = open_table(Source(own.examples, options=own.options), needed) if own.examples else None
    tags = list(dict.fromkeys([*own.tags, *([FILE_TAG] if len(tables) > 1 else [])]))
    for table, name in product(tables, (*own.text, *(tag for tag in tags if tag != FILE_TAG))):
        table.require(name)
    if examples and not own.gold:
        raise UserError("--examples needs --gold.", "Name the column that holds the examples' labels.")
    labelled = [each for each in (*tables, examples) if each and own.gold and each.find(own.gold)]
    for table in ([examples] if examples else tables) if own.gold else ():
        table.require(own.gold or "")
    unlabelled = own.unlabelled or tables[0] not in labelled
    golds = _golds_in(labelled, own.gold or "")
    no_gold = _marks_for_no_gold(golds, own)
    data = Data(
        header=next((table.columns for table in tables if _is_given(table, own)), []),
        sheet=tables[0].sheet if own.options.sheets else "",
        splits={_SPLIT: [_file_set([str(each.path.resolve()) for each in sources])]},
        unlabelled=[_SPLIT] if unlabelled else [],
        training=[str(own.examples.resolve())] if own.examples else [],
        id=["id"] if tables[0].find("id") else [],
        gold=own.gold or "",
        no_gold=no_gold,
        gold_optional=not all(table.all_text for table in tables),
        tags=tags,
    )
    task = Task(
        task_name(_name_of(own.paths, sources)),
        [Field(name, name if len(own.text) > 1 else "") for name in own.text],
        kind=own.kind,
        metric=own.metric,
        question=own.question,
        guidelines=own.guidelines,
        labels=list(map(Label, own.labels)),
        data=data,
    )
    cells = {cell: count for cell, count in golds.cells.items() if cell not in no_gold}
    if not own.labels:
        task = with_settings_from(task, cells)
    if len(task.labels) > MAX_OPTIONS and not own.labels:
        raise UserError(
            f"The column '{own.gold}' has {len(task.labels):,} different values, "
            f"over the limit of {MAX_OPTIONS} labels.",
            "Check --gold. For typed answers, pass --kind.",
        )
    check_task(task)
    remarks = kind_of(task).answer.account(cells) if cells else []
    if no_gold:
        remarks.append(f"Read {listed(no_gold)} as no gold. To keep a label, list the labels with --labels.")
    if golds.lists:
        remarks.append(f"The gold is a list in {counted(golds.lists, 'row')}. Any one of its answers counts as right.")
    protocol = Protocol(task.name, tasks=[task.name], validation="all" if unlabelled else 100)
    folder = sources[0].path.parent
    return Implied(Loaded(protocol, [task], {f"{task.name}.toml": as_toml(task, protocol, folder)}, folder), remarks)


def _is_given(table: Table, own: OwnTable) -> bool:
    return not table.has_header and table.columns in map(list, own.options.headers)


def _file_set(paths: list[str]) -> FileSet:
    return paths if len(paths) > 1 else paths[0]


def _name_of(paths: Sequence[Path], sources: list[Source]) -> str:
    """That of the one file or folder, or else of the folder that the first file is in."""
    if len(paths) == 1 and paths[0].exists():
        return paths[0].resolve().name if paths[0].is_dir() else paths[0].stem
    return sources[0].path.resolve().parent.name


class _Golds(NamedTuple):
    cells: Counter[str]
    lists: int


def _golds_in(tables: list[Table], gold: str) -> _Golds:
    cells, lists = Counter[str](), 0
    for table in tables:
        column = table.columns.index(table.require(gold))
        for line, row in table.cells():
            cell = json_list(row[column])
            parts = cell if isinstance(cell, list) else [cell]
            if any(isinstance(each, list | dict) for each in parts):
                raise UserError(
                    f"{table.place(line)}: the gold holds spans or objects, not an answer or a list of answers.",
                    "Check --gold. A dot reaches inside an object.",
                )
            lists += len(parts) > 1
            cells.update(filter(None, map(cell_text, parts)))
    return _Golds(cells, lists)


def _marks_for_no_gold(golds: _Golds, own: OwnTable) -> list[str]:
    marks = missing.marks_among(golds.cells) - set(map(fold, own.labels))
    found = sorted(cell for cell in golds.cells if fold(cell) in marks) if marks else []
    count = sum(golds.cells[cell] for cell in found)
    if missing.are_many(count, golds.cells.total()) and not (own.labels or own.unlabelled):
        raise UserError(
            f"The gold is {listed(found)} in {count:,} of {golds.cells.total():,} rows, which may mean no gold.",
            "List the labels with --labels, with it or without it. Or empty those cells.",
        )
    return found


def as_toml(task: Task, protocol: Protocol, folder: Path) -> str:
    """A task file to be saved in `folder`, with the data's paths relative to it."""

    def relative(path: FileSet) -> FileSet:
        if isinstance(path, list):
            return [str(relative(each)) for each in path]
        same_drive = Path(path).anchor == folder.resolve().anchor
        return Path(os.path.relpath(path, folder.resolve()) if same_drive else path).as_posix()

    table = msgspec.to_builtins(task)
    table["data"]["splits"] = {_SPLIT: list(map(relative, table["data"]["splits"][_SPLIT]))}
    if task.data.training:
        table["data"]["training"] = list(map(relative, table["data"]["training"]))
    if task.labels:
        table["labels"] = [label.value for label in task.labels]
    to_fill_in = {"name": task.name, "kind": task.kind, "title": "", "question": "", "guidelines": ""}
    counts = {"training": protocol.training, "validation": protocol.validation}
    return tomli_w.dumps(to_fill_in | counts | table, multiline_strings=True)
