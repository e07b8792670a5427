"""Who has passed training, where the protocol's pass mark binds."""

from functools import lru_cache
from typing import Literal

from msgspec import structs

from annotator.core.errors import UserError
from annotator.protocol.phases import Training
from annotator.store import panel, slots
from annotator.store.panel import Member
from annotator.store.study_file import Store

_BARRED = "under the pass mark"
_TRIES: tuple[Literal["training", "retry"], ...] = ("training", "retry")


def standing(store: Store, task: str, annotator: int) -> Training:
    for phase in _TRIES:
        own = slots.ListId(store.task_ids[task], phase, annotator)
        if slots.next_open(store, own) is not None:
            return phase
        if not store.setup.protocol.pass_mark_binds:
            return "passed"
        score = _score(store, task, own, slots.answers_mark(store, own))
        if (score is None and phase == "training") or (score or 0) >= (store.setup.protocol.pass_mark or 0):
            return "passed"
    return "barred"


@lru_cache(maxsize=4096)
def _score(store: Store, task: str, own: slots.ListId, _answers_mark: int) -> float | None:
    """None where there is nothing to mark, as in calibration."""
    golds, metric = slots.training_golds(store, task, own.phase), store.kinds[task].item_metric
    given = slots.training_answers(store, task, own.annotator, own.phase)
    if not (given and any(golds.values())):
        return None
    return 100 * sum(metric.score(answer, golds[item]) for item, answer in given.items()) / len(given)


def members(store: Store, task: str) -> list[Member]:
    """The panel as it is for one task: whoever is barred from it is excluded."""
    everyone = panel.members(store)
    if not store.setup.protocol.pass_mark_binds:
        return everyone
    return [
        structs.replace(each, excluded=each.excluded or _BARRED) if standing(store, task, each.id) == "barred" else each
        for each in everyone
    ]


def barred(store: Store, task: str) -> list[int]:
    """Their ids, less those of people who are excluded anyway."""
    return [each.id for each in members(store, task) if each.excluded == _BARRED]


def require_passed(store: Store, task: str, member: Member) -> None:
    """For the ways round the app, which could not enforce the mark."""
    now = standing(store, task, member.id) if store.setup.protocol.pass_mark_binds else "passed"
    if now == "barred":
        raise UserError(f"{member.name} missed the pass mark of {task} twice.", "They take no further part in it.")
    if now != "passed":
        raise UserError(
            f"{member.name} has not passed the training of {task}, whose pass mark binds.",
            "Let them train in the app, a packet or a browser first.",
        )
