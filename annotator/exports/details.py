"""One row for each item, with the gold and every answer: as CSV, Excel or JSON Lines."""

from collections.abc import Sequence
from typing import Any

from annotator.core.csv_text import write_csv
from annotator.core.item_text import fields_text, options_text
from annotator.core.languages import worded
from annotator.core.lazy import lazy_module
from annotator.core.outputs import authors
from annotator.core.text import counted
from annotator.exports import names
from annotator.exports.format import JSON_LINES, Export, Format, Request, json_lines
from annotator.results.item_table import Given, ItemRow, ItemTable, item_table
from annotator.results.report_facts import names_to_publish
from annotator.store import panel

workbook = lazy_module("annotator.exports.workbook")


def _score(score: float | None) -> float | None:
    return None if score is None else round(100 * score, 4)


def _text(given: Given, nothing: str) -> str:
    return {"answer": given.text, "no answer": nothing, "unclear": "(unclear)"}[given.state]


def _record(table: ItemTable, row: ItemRow) -> dict[str, Any]:
    item, origin = row.drawn.item, row.drawn.origin
    return {
        "task": table.task.name,
        "item": item.id,
        "source_id": origin.source_id_text,
        "text": fields_text(table.task, item),
        "question": worded(table.task.question, table.task.language),
        "options": options_text(item),
        "gold": row.gold,
        "panel": row.panel,
        "panel_score": _score(row.score),
        "tied": row.tied,
        "panel_against_gold": row.against_gold,
        **({"systems": authors(origin)} if table.task.outputs else {}),
        "tags": origin.tags,
        "answers": {name: _text(given, "(abstained)") for name, given in row.people.items()},
        "models": {name: _text(given, "(no answer)") for name, given in row.models.items()},
        "model_scores": {name: _score(given.score) for name, given in row.models.items()},
    }


def flat(records: Sequence[dict[str, Any]]) -> tuple[list[str], list[list[object]]]:
    """Each tag, person and model gets a column, named after its sort so that no two clash."""
    prefixes = {"tags": "tag", "answers": "answer", "models": "model", "model_scores": "score"}
    plain = [key for key in (records[0] if records else ["task", "item"]) if key not in prefixes]
    inner = [(key, name) for key in prefixes for name in dict.fromkeys(n for each in records for n in each[key])]
    rows = [
        [" | ".join(each[key]) if isinstance(each[key], list) else each[key] for key in plain]
        + [each[key].get(name) for key, name in inner]
        for each in records
    ]
    return [*plain, *(f"{prefixes[key]}:{name}" for key, name in inner)], rows


def write(request: Request) -> Export:
    store, ending = request.store, request.out.suffix.lower() if request.out else ""
    called = names_to_publish(store, real_names=request.real_names)
    tables = [item_table(store, task, called) for task in request.tasks]
    records = [_record(table, row) for table in tables for row in table.rows]
    made = Export(None, names_in=names.in_tags(store, request.tasks) + names.in_answers(store, tables))
    if ending in JSON_LINES:
        made.content = json_lines(records)
    elif ending == ".xlsx":
        made.content, made.remarks = workbook.of_table("Items", *flat(records))
    else:
        made.content, made.is_csv = write_csv(*flat(records)), True
    if left_out := sum(table.left_out for table in tables):
        made.remarks.append(f"Left out for too few answers: {counted(left_out, 'item')}.")
    if excluded := sum(bool(member.excluded) for member in panel.members(store)):
        made.remarks.append(f"Left out the answers of {counted(excluded, 'excluded annotator')}.")
    if any(record["gold"] for record in records):
        made.remarks.append("This holds the golds: keep it from the panel.")
    return made


FORMAT = Format(write, (".csv", ".xlsx", *JSON_LINES), public=True)
