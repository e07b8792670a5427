"""lm-evaluation-harness's samples."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from annotator.comparison.predictions import Prediction, Predictions, all_text, own_score
from annotator.core.errors import UserError
from annotator.core.text import cell_text, listed
from annotator.readers.table import Table

_METRICS = ("acc", "exact_match", "em")


def of_table(table: Table) -> Predictions:
    records = _with_targets_as_choices(list(_samples(table)))
    return Predictions(
        form="lm-evaluation-harness's samples",
        keyed_by="row",
        records=records,
        are_replies=True,
        is_filed_by_model=True,
    )


def _samples(table: Table) -> Iterator[Prediction]:
    filters: set[str] = set()
    for line, record in table.records():
        filters.add(cell_text(record.get("filter")))
        if len(filters - {""}) > 1:
            raise UserError(
                f"{table.name} has samples for several filters: {listed(sorted(filters - {''}))}.",
                "Keep the lines of the one that you report.",
            )
        try:
            responses, key = record["filtered_resps"], cell_text(record["doc_id"])
            value, choices = responses[0], tuple[str, ...]()
            if isinstance(value, str):  # its filters may have cut the reply in the wrong place
                value = record.get("resps", [[value]])[0][0]
            elif isinstance(value, list) and len(responses) > 1:
                choices = _choices(record.get("arguments"), len(responses))
                likelihoods = [float(response[0]) for response in responses]
                value = choices[likelihoods.index(max(likelihoods))]  # as the harness's `acc` takes it
        except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
            raise UserError(
                f"{table.place(line)}: this is not a sample of a multiple-choice or generation task.",
                "Give the samples file that the harness writes with --log_samples.",
            ) from None
        target = cell_text(record.get("target")) or None
        scores = (own_score(record[metric]) for metric in _METRICS if metric in record)
        yield Prediction(
            place=table.place(line),
            key=key,
            value=value,
            texts={"doc": all_text(record.get("doc"))},
            gold=target,
            choices=choices,
            own_score=next(scores, None),
        )


def _choices(arguments: Any, count: int) -> tuple[str, ...]:
    """Each request's continuation, or its number where those do not tell the requests apart."""
    requests = [list(each.values()) for each in arguments.values()] if isinstance(arguments, dict) else arguments
    choices = tuple(cell_text(request[1]) for request in requests or [])
    return choices if len(set(choices)) == len(choices) == count else tuple(map(str, range(count)))


def _with_targets_as_choices(records: list[Prediction]) -> list[Prediction]:
    """A task gives its targets as indexes or as text. Where the whole file could be either, they are not used."""
    ranked = [each for each in records if each.choices]
    as_index = [
        dict(zip(map(str, range(len(each.choices))), each.choices, strict=True)).get(each.gold or "") for each in ranked
    ]
    as_text = [each.gold if each.gold in each.choices else None for each in ranked]
    readings = {tuple(golds) for golds in (as_index, as_text) if None not in golds}
    golds = iter(readings.pop() if len(readings) == 1 else [None] * len(ranked))
    return [replace(each, gold=next(golds)) if each.choices else each for each in records]
