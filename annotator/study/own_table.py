"""The protocol that a coordinator's own table implies."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import tomli_w
from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.options import Way, in_words
from annotator.core.spec import Data, Field, FileSet, Label, Protocol, Scale, Task
from annotator.core.text import counted, fold, listed
from annotator.datasets.table import FILE_TAG
from annotator.kinds import ask_for_the_kind, empty_answer_of, kind_of, with_settings_from
from annotator.protocol.load import Loaded, check_task, task_name
from annotator.readers.answer_layouts import chosen_columns
from annotator.readers.columns import ask_about_empty
from annotator.readers.options import DEFAULTS, FileOptions
from annotator.readers.paths import sources_at
from annotator.readers.roles import ROW_NUMBERS
from annotator.readers.sources import Source
from annotator.readers.table import Table
from annotator.readers.tables import open_table
from annotator.sampling.items import MAX_OPTIONS
from annotator.sampling.ranking import Size
from annotator.study.own_golds import gold_form, golds_in, marks_for_no_gold, way_of_options

SPLIT = "all"
_SPLIT_NAMES = {"train", "dev", "val", "valid", "validation", "test"}


@dataclass(frozen=True, kw_only=True)
class OwnTable:
    """With no `kind`, answers are labels, unless the golds look like something else."""

    paths: Sequence[Path]
    text: Sequence[str]
    gold: str | None = None
    gold_after: str = ""
    empty: Literal["skip", "none"] | None = None
    kind: str = ""
    metric: str = ""
    labels: Sequence[str] = ()
    scale: Scale | None = None
    choices: str = ""  # the columns of each row's own options
    way: Way | None = None
    examples: Path | None = None
    unlabelled: bool = False
    tags: Sequence[str] = ()
    stratify: str = ""
    question: str = ""
    guidelines: str = ""
    options: FileOptions = DEFAULTS

    def task(self, name: str, fields: list[Field], data: Data) -> Task:
        """With the settings that were given."""
        return Task(
            name,
            fields,
            kind=self.named_kind,
            metric=self.metric,
            question=self.question,
            guidelines=self.guidelines,
            labels=list(map(Label, self.labels or data.gold_columns)),
            scale=self.scale,
            data=data,
        )

    @property
    def named_kind(self) -> str:
        return self.kind or ("rating" if self.scale else "choice")


class Implied(NamedTuple):
    """`remarks` say how the gold column is read."""

    loaded: Loaded
    remarks: list[str]


def implied_protocol(own: OwnTable) -> Implied:
    training = unpacked([own.examples], own.options) if own.examples else []
    sources = unpacked(own.paths, own.options, [each.path for each in training])
    if own.stratify or own.choices:
        _refuse_mixed_splits(sources)
    needed = [*own.text, *filter(None, [own.gold]), *own.tags]
    tables, examples = ([open_table(source, needed) for source in each] for each in (sources, training))
    if examples and not own.gold:
        raise UserError("--examples needs --gold.", "Name the column that holds the examples' labels.")
    task = plain_task(own, sources, tables, training, examples)
    gold = (task.data.gold_columns or [task.data.gold])[0]
    for table in (examples or tables) if own.gold else ():
        table.require(gold)
    labelled = [each for each in (*tables, *examples) if own.gold and each.find(gold)]
    unlabelled = own.unlabelled or tables[0] not in labelled
    task, remarks = _with_golds(with_data(task, unlabelled=[SPLIT] if unlabelled else []), labelled, own)
    validation: Size = "all" if unlabelled else 100
    protocol = Protocol(task.name, tasks=[task.name], validation=validation, or_fewer=bool(own.choices and examples))
    return Implied(as_if_loaded(task, protocol, sources[0].path.parent), remarks)


def as_if_loaded(task: Task, protocol: Protocol, folder: Path) -> Loaded:
    return Loaded(protocol, [task], {f"{task.name}.toml": as_toml(task, protocol, folder)}, folder)


def unpacked(paths: Sequence[Path], options: FileOptions, apart_from: Sequence[Path] = ()) -> list[Source]:
    sources = sources_at(paths, options, apart_from)
    if packed := [each for each in sources if each.member]:
        raise UserError(f"{packed[0].path} is a zip.", "Unpack it, and pass the folder.")
    return sources


def _columns_named(table: Table, given: str) -> list[str]:
    return [given] if table.find(given) or not {",", "，"} & set(given) else chosen_columns(table, given)


def _refuse_mixed_splits(sources: list[Source]) -> None:
    if len(splits := sorted({each.path.parent.name.lower() for each in sources} & _SPLIT_NAMES)) > 1:
        raise UserError(
            f"--data holds several splits: {listed(splits)}.",
            "Pass the one to validate on as --data, and the one to train on as --examples.",
        )


def plain_task(
    own: OwnTable,
    sources: list[Source],
    tables: list[Table],
    training: Sequence[Source] = (),
    examples: Sequence[Table] = (),
) -> Task:
    """All but what the golds imply."""
    own = replace(own, text=[name for given in own.text for name in _columns_named(tables[0], given)])
    tags = [*own.tags, *([FILE_TAG] if len(tables) > 1 else [])]
    stratify = next((tag for tag in tags if fold(tag) == fold(own.stratify)), own.stratify)
    tags = list(dict.fromkeys([*tags, *filter(None, [stratify])]))
    for table, name in product(tables, (*own.text, *(tag for tag in tags if tag != FILE_TAG or len(tables) == 1))):
        table.require(name)
    with_golds = (examples or tables)[0]
    in_columns = own.gold and empty_answer_of(own.named_kind) and not with_golds.find(own.gold)
    data = Data(
        header=next((table.columns for table in tables if _is_given(table, own)), []),
        sheet=tables[0].sheet if own.options.sheets else "",
        splits={SPLIT: [file_set(sources)]},
        training=[file_set(training)] if training else [],
        id=[name for name in ROW_NUMBERS if tables[0].find(name)],
        gold=own.gold or "",
        gold_after=own.gold_after,
        gold_columns=chosen_columns(with_golds, own.gold or "") if in_columns else [],
        empty_gold=own.empty or "skip",
        gold_optional=not all(table.all_text for table in tables),
        options=chosen_columns(tables[0], own.choices) if own.choices else [],
        tags=tags,
        stratify=stratify,
    )
    fields = [Field(name, name if len(own.text) > 1 else "") for name in own.text]
    return own.task(task_name(_name_of(own.paths, sources)), fields, data)


def with_data(task: Task, **changes: object) -> Task:
    return structs.replace(task, data=structs.replace(task.data, **changes))


def _with_golds(task: Task, tables: list[Table], own: OwnTable) -> tuple[Task, list[str]]:
    """With remarks on how they are read."""
    golds, subject = golds_in(tables, task), f"The column '{own.gold}'"
    if golds.nested:
        raise UserError(
            f"{golds.nested}: the gold holds spans or objects, not an answer or a list of answers.",
            "For spans, pass --kind entities. Otherwise check --gold; a dot reaches inside an object.",
        )
    no_gold = marks_for_no_gold(golds, own.labels, unlabelled=own.unlabelled)
    task, cells = with_data(task, no_gold=no_gold), {cell: n for cell, n in golds.cells.items() if cell not in no_gold}
    if not (own.kind or own.scale or own.choices):
        ask_for_the_kind(subject, () if own.labels else cells, lists=bool(golds.lists), whole_scales=True)
    if own.choices:
        way = way_of_options(tables, task, own.way)
        task, remarks = with_data(task, gold_form=gold_form(way)), [in_words(way)] if cells else []
    else:
        task = task if task.labels else _with_implied_labels(task, cells, subject)
    check_task(task)
    answer_type = kind_of(task).answer
    if not own.choices:
        remarks = answer_type.account(cells) if cells else []
    if answer_type.empty_answer and golds.empty and not (own.empty or own.unlabelled or task.data.gold_columns):
        ask_about_empty(subject, ["", *cells], answer_type.means_none, "skip")
    if no_gold:
        remarks.append(f"Read {listed(no_gold)} as no gold. To keep a label, list the labels with --labels.")
    if golds.lists:
        remarks.append(f"The gold is a list in {counted(golds.lists, 'row')}. Any one of its answers counts as right.")
    return task, remarks


def _with_implied_labels(task: Task, cells: dict[str, int], subject: str) -> Task:
    task = with_settings_from(task, cells)
    if len(task.labels) > MAX_OPTIONS:
        raise UserError(
            f"{subject} has {len(task.labels):,} different values, over the limit of {MAX_OPTIONS} labels.",
            "Check --gold. For typed answers, pass --kind.",
        )
    return task


def _is_given(table: Table, own: OwnTable) -> bool:
    return not table.has_header and table.columns in map(list, own.options.headers)


def file_set(sources: Sequence[Source]) -> FileSet:
    paths = [str(each.path.resolve()) for each in sources]
    return paths if len(paths) > 1 else paths[0]


def _name_of(paths: Sequence[Path], sources: list[Source]) -> str:
    """That of the one file or folder, or else of the folder that the first file is in."""
    if len(paths) == 1 and paths[0].exists():
        return paths[0].resolve().name if paths[0].is_dir() else paths[0].stem
    return sources[0].path.resolve().parent.name


def as_toml(task: Task, protocol: Protocol, folder: Path) -> str:
    """A task file to be saved in `folder`, with the data's paths relative to it."""

    def relative(path: FileSet) -> FileSet:
        if isinstance(path, list):
            return [str(relative(each)) for each in path]
        same_drive = Path(path).anchor == folder.resolve().anchor
        return Path(os.path.relpath(path, folder.resolve()) if same_drive else path).as_posix()

    table = msgspec.to_builtins(task)
    table["data"]["splits"] = {SPLIT: list(map(relative, table["data"]["splits"][SPLIT]))}
    for key in {"training", "checks"} & table["data"].keys():
        table["data"][key] = list(map(relative, table["data"][key]))
    for key in {"labels", "criteria"} & table.keys():
        table[key] = [label["value"] for label in table[key]]
    to_fill_in = {"name": task.name, "kind": task.kind, "title": "", "question": "", "guidelines": ""}
    counts = {"training": protocol.training, "validation": protocol.validation}
    if protocol.or_fewer:
        counts["or_fewer"] = True
    return tomli_w.dumps(to_fill_in | counts | table, multiline_strings=True)
