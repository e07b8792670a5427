"""The answer kinds. This is the only place that looks at a kind's name."""

from annotator.errors import UserError, suggestion
from annotator.kinds.base import Kind
from annotator.kinds.choice import Choice
from annotator.kinds.span import Span
from annotator.kinds.text import Jyutping, ShortText, Translation
from annotator.spec import Task

__all__ = ["Kind", "kind_of"]

# Each kind's metrics; the first is its default.
_KINDS: dict[str, dict[str, type[Kind]]] = {
    "choice": {"accuracy": Choice},
    "span": {"em": Span, "f1": Span},
    "text": {"em": ShortText, "jyutping": Jyutping, "chrf": Translation},
}


def kind_of(task: Task) -> Kind:
    if task.kind not in _KINDS:
        raise UserError(f"there is no kind '{task.kind}'.", suggestion(task.kind, _KINDS))
    metrics = _KINDS[task.kind]
    if task.metric and task.metric not in metrics:
        raise UserError(f"the {task.kind} kind has no metric '{task.metric}'.", suggestion(task.metric, metrics))
    return metrics[task.metric or next(iter(metrics))](task)
