"""The output of a batch of requests, in OpenAI's form, which vLLM and others also write."""

from typing import Any

from annotator.comparison.predictions import Prediction, Predictions
from annotator.core.errors import UserError
from annotator.core.text import cell_text, counted, fold
from annotator.readers.sources import Source
from annotator.readers.table import Table


def of_table(table: Table, source: Source) -> Predictions:
    """A request that failed is no fault of the model's, so its item is lacking, not wrong."""
    records, failed = [], 0
    for line, record in table.records():
        try:
            response = record.get("response") or {}
            if record.get("error") or response.get("status_code", 200) != 200:
                failed += 1
                continue
            body = response.get("body", response)
            reply, model = _reply(body), cell_text(body.get("model"))
        except (LookupError, TypeError, AttributeError):
            raise UserError(
                f"{table.place(line)}: this is not a reply in OpenAI's batch form.",
                "Give the batch's output file, or a table of `item` and `reply`.",
            ) from None
        records.append(Prediction(place=table.place(line), key=fold(record.get("custom_id")), value=reply, model=model))
    if failed:
        source.note(f"skipped {counted(failed, 'request')} that failed")
    return Predictions(form="batch output", keyed_by="item", records=records, are_replies=True)


def _reply(body: dict[str, Any]) -> Any:
    if "output" in body:
        parts = (part for each in body["output"] if each["type"] == "message" for part in each["content"])
        return "\n".join(part["text"] for part in parts if part["type"] == "output_text")
    choice = body["choices"][0]
    return choice["message"].get("content") if "message" in choice else choice["text"]
