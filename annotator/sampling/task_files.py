"""Finding a task's files and drawing from them."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from annotator.core.errors import UserError
from annotator.core.records import DrawnItem, DrawReport
from annotator.core.spec import Task, file_names
from annotator.core.text import listed
from annotator.datasets import read_rows
from annotator.datasets.exam import own_files
from annotator.readers.options import FileOptions
from annotator.readers.sources import DataFolder, Source, told_together
from annotator.sampling.draw import draw
from annotator.sampling.items import has_column
from annotator.sampling.outputs.draw import draw_outputs
from annotator.sampling.ranking import Order, Supply


class MissingData(UserError):
    def __init__(self, problem: str, file: str) -> None:
        super().__init__(problem)
        self.file = file


@dataclass(frozen=True)
class Recipe:
    """Where a task's rows are and how they are read, kept so that its draw can go on."""

    task: Task
    root: str
    loose: bool
    options: FileOptions


@dataclass(frozen=True)
class Drawn:
    task: Task
    items: list[DrawnItem]
    report: DrawReport
    read: str  # the files, with how they were read
    recipe: Recipe


def split_of(task: Task, asked: str | None) -> str:
    """The split to validate on: the one asked for, or else the task's first."""
    splits = list(task.data.splits)
    if asked is None:
        return splits[0] if splits else ""
    name = asked if asked in splits else Path(asked).stem
    if name not in splits:
        raise UserError(
            f"Task {task.name} has no split '{asked}'; it has {listed(splits)}.",
            f"To use another file, pass --task {task.name} and give that file as --data.",
        )
    return name


def draw_task(task: Task, order: Order, folder: DataFolder, *, check_tags: bool) -> Drawn:
    """A task with no splits has a layout that brings its own data."""
    recipe = Recipe(task, str(folder.root.resolve()), folder.loose, folder.options)
    choices = task.data.splits.get(order.split, [])
    main = own_files(folder.find(choices), task)
    if choices and not main:
        wanted = Path(folder.root, *folder.folders[:1], file_names(choices[0])[0])
        raise MissingData(f"Task {task.name} needs {wanted}, which is not there.", wanted.name)
    if order.earlier:
        order.earlier.require_same(_supply(task, main))
    training = own_files(folder.find(task.data.training_for.get(order.split, task.data.training)), task)
    reserve = own_files(folder.find(task.data.reserve), task)
    for tag in task.data.tags if check_tags else ():
        if not any(has_column(row, tag) for row in read_rows(main, task)):
            raise UserError(f"Task {task.name} has the tag '{tag}', which is no column of its data.", "Fix its name.")
    if task.data.outputs:
        checks = folder.find(task.data.checks)
        if task.data.checks and not checks:
            raise MissingData(f"Task {task.name} needs {file_names(task.data.checks[0])[0]}, which is not there.", "")
        items, report = draw_outputs(task, order, _supply(task, main), training, checks)
        return Drawn(task, items, report, told_together(main), recipe)
    items, report = draw(
        task,
        order,
        _supply(task, main),
        _supply(task, training) if training and training != main else None,
        _supply(task, reserve) if reserve else None,
    )
    read = told_together([*main, *(each for each in (*training, *reserve) if each not in main)])
    return Drawn(task, items, report, read, recipe)


def _supply(task: Task, sources: list[Source]) -> Supply:
    return Supply(partial(read_rows, sources, task), partial(_hashes, sources))


def _hashes(sources: list[Source]) -> dict[str, str]:
    """By name, with the folder where names repeat."""
    depth = 1 if len({each.file_name for each in sources}) == len(sources) else 2
    return {"/".join(Path(each.name).parts[-depth:]): each.sha256 for each in sources}
