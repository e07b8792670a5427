"""Labelled stretches of a passage, which may overlap, or none."""

from collections.abc import Hashable
from functools import partial

from annotator.core.errors import UserError
from annotator.core.spec import Task
from annotator.kinds.entities.answer import Entities, Found, place
from annotator.kinds.kind import Kind, headline_first
from annotator.scoring import f1
from annotator.scoring.agreement import pairwise_f1
from annotator.scoring.arrays import np
from annotator.scoring.distances import WithinItems
from annotator.scoring.metrics import Cases, MeanMetric, Scorer, WholeMetric
from annotator.scoring.reducers import PartVote

METRICS = ("strict_f1", "strict_macro_f1", "cluener", "item_f1")


def make(task: Task, metric: str) -> Kind:
    cluener = WholeMetric(
        "cluener",
        partial(_cluener, is_needed=metric == "cluener"),
        most_items=partial(f1.items_if_labels_weigh_alike, _mentions),
    )
    return Kind(
        answer=Entities(task),
        metrics=headline_first(
            metric,
            f1.micro("strict_f1", _places),
            f1.macro("strict_macro_f1", _places),
            cluener,
            MeanMetric("item_f1", lambda answer, gold: _overlap(answer, gold[0]), right_or_wrong=False),
        ),
        reducer=PartVote({"en": "entity", "zh-Hans": "实体"}, place, lambda parts: tuple(sorted(parts))),
        distance=WithinItems("F1", lambda first, second: 1 - _overlap(first, second)),
        other_agreement={"pairwise_f1": partial(pairwise_f1, _places)},
        hub_task="token-classification",
    )


def _places(found: Found) -> set[tuple[str, Hashable]]:
    return set(map(place, found))


def _overlap(first: Found, second: Found) -> float:
    return f1.of_sets(_places(first), _places(second))


def _mentions(found: Found) -> set[f1.Thing]:
    """CLUENER's scorer takes each different text once, wherever it stands."""
    return {(each.label, each.text) for each in found}


def _cluener(cases: Cases, *, is_needed: bool) -> Scorer:
    if all(each.text for answer, gold in cases.pairs for each in (*(answer or ()), *gold[0])):
        return f1.scorer(_mentions, cases)
    if is_needed:
        raise UserError("CLUENER's metric needs each entity's text.", "Give it beside the offsets, or use strict_f1.")
    return lambda weights: np.full_like(cases.sums(weights), np.nan)
