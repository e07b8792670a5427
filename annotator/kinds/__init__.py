"""The kinds of answer. Nothing outside this package asks which kind a task has."""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType

from annotator.core.errors import UserError, suggestion
from annotator.core.spec import Task
from annotator.kinds.kind import Kind
from annotator.kinds.noticing import ask_for_the_kind

__all__ = ["KINDS", "Kind", "ask_for_the_kind", "empty_answer_of", "kind_of", "with_settings_from"]

# Each is a module here, with `make(task, metric)` and the `METRICS` that a task may name, the default first.
KINDS = ("choice", "span", "text", "number", "multi-label", "rating", "entities", "preference")


def _module(task: Task) -> ModuleType:
    if task.kind not in KINDS:
        raise UserError(f"there is no kind '{task.kind}'.", suggestion(task.kind, KINDS))
    return import_module(f"{__name__}.{task.kind.replace('-', '_')}")


def kind_of(task: Task) -> Kind:
    module = _module(task)
    if task.metric and task.metric not in module.METRICS:
        raise UserError(f"the {task.kind} kind has no metric '{task.metric}'.", suggestion(task.metric, module.METRICS))
    kind: Kind = module.make(task, task.metric or module.METRICS[0])
    return kind


def empty_answer_of(kind: str) -> str | None:
    """Where its answers are lists, the cell of the one that holds nothing."""
    return kind_of(Task("", [], kind=kind)).answer.empty_answer


def with_settings_from(task: Task, cells: Mapping[str, int]) -> Task:
    """For a table that comes with no protocol: the task, with whatever settings its answers and golds imply."""
    return kind_of(task).answer.implied_task(cells)
