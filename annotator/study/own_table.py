"""The protocol that a coordinator's own table implies."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import tomli_w

from annotator.core.errors import UserError
from annotator.core.spec import Data, Field, Label, Protocol, Task
from annotator.core.text import cell_text
from annotator.kinds import with_settings_from
from annotator.protocol.load import Loaded, check_task, task_name
from annotator.readers.sources import Source
from annotator.readers.table import Table, open_table
from annotator.sampling.items import MAX_OPTIONS

_SPLIT = "all"


@dataclass(frozen=True, kw_only=True)
class OwnTable:
    path: Path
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
    encoding: str | None = None


def implied_protocol(own: OwnTable) -> Loaded:
    expected = [*own.text, *filter(None, [own.gold])]
    table = open_table(Source(own.path, encoding=own.encoding), expected)
    examples = open_table(Source(own.examples, encoding=own.encoding), expected) if own.examples else None
    for name in (*own.text, *own.tags):
        table.require(name)
    if examples and not own.gold:
        raise UserError("--examples needs --gold.", "Name the column that holds the examples' labels.")
    labelled = [each for each in (table, examples) if each and own.gold and each.find(own.gold)]
    if own.gold:
        (examples or table).require(own.gold)
    unlabelled = own.unlabelled or table not in labelled
    data = Data(
        splits={_SPLIT: [str(own.path.resolve())]},
        unlabelled=[_SPLIT] if unlabelled else [],
        training=[str(own.examples.resolve())] if own.examples else [],
        id=["id"] if table.find("id") else [],
        gold=own.gold or "",
        tags=list(own.tags),
    )
    task = Task(
        task_name(own.path.stem),
        [Field(name, name if len(own.text) > 1 else "") for name in own.text],
        kind=own.kind,
        metric=own.metric,
        question=own.question,
        guidelines=own.guidelines,
        labels=list(map(Label, own.labels)),
        data=data,
    )
    if not own.labels:
        task = with_settings_from(task, _cells_in(labelled, own.gold or ""))
    if len(task.labels) > MAX_OPTIONS and not own.labels:
        raise UserError(
            f"The column '{own.gold}' has {len(task.labels):,} different values, "
            f"over the limit of {MAX_OPTIONS} labels.",
            "Check --gold. For typed answers, pass --kind.",
        )
    check_task(task)
    protocol = Protocol(task.name, tasks=[task.name], validation="all" if unlabelled else 100)
    return Loaded(protocol, [task], {f"{task.name}.toml": as_toml(task, protocol, own.path.parent)}, own.path.parent)


def _cells_in(tables: list[Table], gold: str) -> list[str]:
    cells = []
    for table in tables:
        column = table.require(gold)
        values = (record.get(column) for _, record in table.records())
        cells += [cell_text(each) for value in values for each in (value if isinstance(value, list) else [value])]
    return cells


def as_toml(task: Task, protocol: Protocol, folder: Path) -> str:
    """A task file to be saved in `folder`, with the data's paths relative to it."""

    def relative(path: str) -> str:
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
