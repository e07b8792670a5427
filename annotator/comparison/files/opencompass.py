"""OpenCompass's predictions, and its results where they have details."""

from typing import Any

from annotator.comparison.predictions import Prediction, Predictions, all_text, own_score
from annotator.core.errors import UserError
from annotator.core.text import cell_text

_ANSWERS = (
    "prediction",
    "origin_prediction",
    "predictions",
    "pred",
    "gold",
    "references",
    "refr",
    "correct",
    "is_correct",
)


def of_document(document: dict[str, Any], name: str) -> Predictions | None:
    if all(isinstance(record, dict) and "prediction" in record for record in document.values()):
        has_gold = any("gold" in record for record in document.values())
        records = [
            Prediction(
                place=f"{name}, key {key}",
                key=key,
                value=record["prediction"],
                texts={"prompt": _prompt(record)},
                gold=cell_text(record.get("gold", 0)) if has_gold else None,  # it leaves out a gold of 0
            )
            for key, record in document.items()
        ]
        return Predictions(
            form="OpenCompass's predictions", keyed_by="row", records=records, are_replies=True, is_filed_by_model=True
        )
    if "details" in document:
        return _of_details(document["details"], name)
    if document.keys() & {"accuracy", "score", "exact_match"} and all(isinstance(x, float) for x in document.values()):
        raise _without_details(name)
    return None


def _prompt(record: dict[str, Any]) -> str:
    return all_text({field: value for field, value in record.items() if field not in _ANSWERS})


def _without_details(name: str) -> UserError:
    return UserError(
        f"{name} holds OpenCompass's score, but not each item's prompt and reply.",
        "Give the file of the same name under predictions/, or run it with --dump-eval-details.",
    )


def _of_details(details: Any, name: str) -> Predictions:
    if not isinstance(details, dict):
        raise _without_details(name)
    records = []
    for key, record in details.items():
        if isinstance(record, dict):
            reply = record.get("origin_prediction")
            ranked = isinstance(reply, dict)  # each choice's prompt and perplexity
            gold = record.get("references", record.get("refr"))
            records.append(
                Prediction(
                    place=f"{name}, key {key}",
                    key=key,
                    value=record.get("predictions", record.get("pred")) if ranked or reply is None else reply,
                    texts={"prompt": all_text(reply) if ranked else _prompt(record)},
                    gold=cell_text(gold) or None,
                    own_score=own_score(record.get("correct", record.get("is_correct"))),
                )
            )
    if not any(record.content for record in records):
        raise _without_details(name)
    return Predictions(
        form="OpenCompass's results", keyed_by="row", records=records, are_replies=True, is_filed_by_model=True
    )
