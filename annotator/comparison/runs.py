"""Sorting files of predictions into runs. A run is one model on one task."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from annotator.comparison.by_text import join_by_text
from annotator.comparison.file_names import FileNames
from annotator.comparison.predictions import Prediction, Predictions
from annotator.core.errors import UserError
from annotator.core.records import DrawnItem
from annotator.core.text import fold, listed
from annotator.readers.sources import Source

# By task, its validation items.
Drawn = Mapping[str, dict[int, DrawnItem]]
Part = tuple[Source, Predictions]
_SHARE_THAT_TELLS = 0.2
_MOST_REPEATED = 1.5


@dataclass
class Sorted:
    """`runs` goes by model and task. `homes` has the folder of each model whose name was taken from its files."""

    runs: dict[tuple[str, str], list[Part]] = field(default_factory=lambda: defaultdict(list))
    homes: dict[str, Path] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def sort_into_runs(
    parts: Sequence[Part], names: FileNames, drawn: Drawn, chosen: Sequence[str], name: str | None, column: str
) -> Sorted:
    """`drawn` has every task of the study. Rows for one that is not `chosen` are skipped."""
    found, strays = Sorted(), []
    ids = {fold(each.item.id): task for task, items in drawn.items() for each in items.values()}
    only = list(chosen) if len(chosen) == 1 else []
    for source, read in of_model(parts, name):
        by_model: dict[str, list[Prediction]] = defaultdict(list)
        for record in read.records:
            by_model[name or record.model].append(record)
        if "" in by_model and len(by_model) > 1:
            raise UserError(f"{by_model[''][0].place}: the model is empty.", "Name the model on every row.")
        for model, records in by_model.items():
            tasks = _tasks_in_rows(records, ids, drawn) or (only if len(parts) == 1 else []) or names.tasks(source)
            if not tasks and len(drawn) > 1 and read.keyed_by != "item":
                tasks = _tasks_by_text(records, drawn)
            tasks = tasks or only
            if not tasks:
                strays.append(source)
            for task in (each for each in tasks if each in chosen):
                if not model:
                    model, home = names.model(source, column, by_folder=read.is_filed_by_model)
                    found.homes[model] = home
                found.runs[model, task].append((source, replace(read, records=records)))
    if not found.runs:
        raise _no_run(parts, chosen)
    if strays:
        found.remarks.append(
            f"Skipped, as no task of the study was found in them: {listed(each.name for each in strays)}."
        )
    if others := _other_tasks(parts, drawn):
        found.remarks.append(f"Skipped the rows of tasks that the study does not have: {listed(others)}.")
    return found


def of_model(parts: Sequence[Part], name: str | None) -> Sequence[Part]:
    """Where the files name several models, --name picks one of them."""
    models = sorted({record.model for _, read in parts for record in read.records} - {""})
    if name is None or len(models) < 2:
        return parts
    if name not in models:
        raise UserError(
            f"There are rows of several models: {listed(models)}.", "Leave out --name, or give one of these as --name."
        )
    return [(source, replace(read, records=[r for r in read.records if r.model == name])) for source, read in parts]


def _other_tasks(parts: Sequence[Part], drawn: Drawn) -> list[str]:
    """None where the rows name no task of ours, as they then have their own names for our tasks."""
    named = {fold(record.task): record.task for _, read in parts for record in read.records if record.task}
    known = set(map(fold, drawn))
    return [named[each] for each in named if each not in known] if named.keys() & known else []


def _tasks_in_rows(records: list[Prediction], ids: dict[str, str], drawn: Drawn) -> list[str]:
    named = {ids.get(record.key) for record in records} | set(map(fold, {record.task for record in records}))
    return [task for task in drawn if task in named or fold(task) in named]


def _tasks_by_text(records: list[Prediction], drawn: Drawn) -> list[str]:
    return [task for task, items in drawn.items() if _found(records, items) > _SHARE_THAT_TELLS * len(items)]


def _found(records: list[Prediction], items: dict[int, DrawnItem]) -> int:
    if not any(record.content for record in records):
        return 0
    return len(join_by_text(records, {number: each.item for number, each in items.items()}))


def _answered(read: Predictions, items: dict[int, DrawnItem]) -> int:
    keys = {record.key for record in read.records}
    by_id = sum(fold(each.item.id) in keys for each in items.values())
    return by_id if by_id or read.keyed_by == "item" else _found(read.records, items)


def _names(parts: Sequence[Part]) -> str:
    return listed((source.name for source, _ in parts), 4, longest=200)


def _no_run(parts: Sequence[Part], chosen: Sequence[str]) -> UserError:
    return UserError(
        f"Found no prediction for {listed(chosen, 4)} in {_names(parts)}.",
        "Give each row its `item` from `annotate export --format items`, or its `task`, or pass one --task.",
    )


def as_one(model: str, parts: Sequence[Part], items: dict[int, DrawnItem]) -> Predictions:
    """The parts of one run, such as its shards."""
    (first_source, first), *others = parts
    for source, other in others:
        if (other.form, other.keyed_by) != (first.form, first.keyed_by):
            raise UserError(
                f"{first_source.name} holds {first.form}, but {source.name} holds {other.form}.",
                "Give the files of one run.",
            )
    if others and sum(_answered(read, items) for _, read in parts) > _MOST_REPEATED * len(items):
        raise UserError(
            f"The same items are answered more than once in {_names(parts)}, all taken to be {model}'s.",
            "Give each run a folder of its own, or compare them one by one with --name.",
        )
    return replace(first, records=[record for _, read in parts for record in read.records])
