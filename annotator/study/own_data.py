"""The protocol that a coordinator's own table implies."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import tomli_w

from annotator.errors import UserError
from annotator.formats.sources import Source
from annotator.formats.table import Table, open_table
from annotator.protocol.items import MAX_OPTIONS
from annotator.protocol.load import Loaded, check_task, task_name
from annotator.spec import Data, Field, Label, Protocol, Task
from annotator.text import cell_text, label_form

_SPLIT = "all"


@dataclass(frozen=True)
class OwnTable:
    path: Path
    text: Sequence[str]
    gold: str | None = None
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
    labels = list(own.labels) or _labels_in(labelled, own.gold or "")
    if not labels and own.gold:
        raise UserError(f"The column '{own.gold}' holds no label.", "Check --gold, or list the labels with --labels.")
    if not labels:
        raise UserError(
            "There is no label to choose from.", "List them, like --labels 好评,差评, or pass --gold COLUMN."
        )
    unlabelled = own.unlabelled or table not in labelled
    data = Data(
        splits={_SPLIT: [str(own.path.resolve())]},
        unlabelled=[_SPLIT] * unlabelled,
        training=[str(own.examples.resolve())] if own.examples else [],
        id=["id"] if table.find("id") else [],
        gold=own.gold or "",
        tags=list(own.tags),
    )
    task = Task(
        task_name(own.path.stem),
        [Field(name, name if len(own.text) > 1 else "") for name in own.text],
        question=own.question,
        guidelines=own.guidelines,
        labels=list(map(Label, labels)),
        data=data,
    )
    check_task(task)
    protocol = Protocol(task.name, tasks=[task.name], validation="all" if unlabelled else 100)
    return Loaded(protocol, [task], {f"{task.name}.toml": as_toml(task, protocol, own.path.parent)}, own.path.parent)


def _labels_in(tables: list[Table], gold: str) -> list[str]:
    """Each label in its commonest spelling. Numbers are in numeric order."""
    cells: Counter[str] = Counter()
    for table in tables:
        column = table.require(gold)
        values = (record.get(column) for _, record in table.records())
        cells.update(cell_text(each) for value in values for each in (value if isinstance(value, list) else [value]))
    spellings: dict[str, str] = {}
    for spelling, _ in sorted(cells.items(), key=lambda entry: (-entry[1], entry[0])):
        if spelling:
            spellings.setdefault(label_form(spelling), spelling)
    if len(spellings) > MAX_OPTIONS:
        raise UserError(
            f"The column '{gold}' has {len(spellings):,} different values, over the limit of {MAX_OPTIONS} labels.",
            "Check --gold. For typed answers, write a protocol (docs/protocols.md).",
        )
    order = sorted(spellings, key=lambda key: (float(key) if re.fullmatch(r"-?\d+(\.\d+)?", key) else 1e308, key))
    return [spellings[key] for key in order]


def as_toml(task: Task, protocol: Protocol, folder: Path) -> str:
    """A task file to be saved in `folder`, with the data's paths relative to it."""

    def relative(path: str) -> str:
        same_drive = Path(path).anchor == folder.resolve().anchor
        return Path(os.path.relpath(path, folder.resolve()) if same_drive else path).as_posix()

    table = msgspec.to_builtins(task)
    table["data"]["splits"] = {_SPLIT: list(map(relative, table["data"]["splits"][_SPLIT]))}
    if task.data.training:
        table["data"]["training"] = list(map(relative, table["data"]["training"]))
    table["labels"] = [label.value for label in task.labels]
    to_fill_in = {"name": task.name, "kind": task.kind, "title": "", "question": "", "guidelines": ""}
    counts = {"training": protocol.training, "validation": protocol.validation}
    return tomli_w.dumps(to_fill_in | counts | table, multiline_strings=True)
