"""Where an annotator stands in a task."""

from typing import Literal

Stage = Literal["training", "retry", "barred", "discussion", "waiting", "validation", "done"]
# How far someone is with training, and with the pass mark where that binds.
Training = Literal["training", "retry", "barred", "passed"]
FINISHED: tuple[Stage, ...] = ("done", "barred")


def stage_of(*, training: Training, ready: bool, opened: bool, handed_in: bool) -> Stage:
    """A latecomer trains first, even when validation is open. A hand-in stands, even in a study that was restored."""
    if handed_in:
        return "done"
    if training != "passed":
        return training
    if not opened:
        return "waiting" if ready else "discussion"
    return "validation"
