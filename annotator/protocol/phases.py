"""Where an annotator stands in a task."""

from typing import Literal

Stage = Literal["training", "discussion", "waiting", "validation", "done"]


def stage_of(*, trained: bool, ready: bool, opened: bool, handed_in: bool) -> Stage:
    """A latecomer trains first, even when validation is open. A hand-in stands, even in a study that was restored."""
    if handed_in:
        return "done"
    if not trained:
        return "training"
    if not opened:
        return "waiting" if ready else "discussion"
    return "validation"
