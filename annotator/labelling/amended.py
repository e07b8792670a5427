"""Which guidelines someone has read, so that they can be shown what was amended."""

from annotator.core.languages import Wording
from annotator.core.spec import Task
from annotator.store import events, panel
from annotator.store.study_file import WORDING, Store, encode


def as_last_read(store: Store, annotator: int, task: Task) -> Wording | None:
    """None if they are as they stand. Until someone has read an amendment, they know the first wording."""
    if not events.current(store, "guidelines", task=task.name):
        return None
    if read := panel.recall(store, annotator, f"guidelines:{task.name}"):
        before = store.decode(read, WORDING)
    else:
        before = store.first_guidelines(task.name)
    return None if before == task.guidelines else before


def note_read(store: Store, annotator: int, task: Task) -> None:
    if events.current(store, "guidelines", task=task.name):
        panel.remember(store, annotator, f"guidelines:{task.name}", encode(task.guidelines))
