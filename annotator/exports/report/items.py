"""The item table's data, which the page's script filters and draws."""

from collections.abc import Sequence
from typing import Any

from annotator.core.item_text import field_titles, option_line, segments
from annotator.core.languages import worded
from annotator.core.outputs import what_is_judged
from annotator.results.item_table import Given, ItemRow, ItemTable


def item_data(tables: Sequence[ItemTable], models: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {
            "task": table.task.name,
            "lang": table.task.language,
            "titles": list(field_titles(table.task, table.task.language).values()),
            "question": worded(table.task.question, table.task.language),
            "graded": table.graded,
            "items": [_item(table, row, models) for row in table.rows],
        }
        for table in tables
    ]


def _item(table: ItemTable, row: ItemRow, models: Sequence[str]) -> dict[str, Any]:
    item = row.drawn.item
    judged = what_is_judged(table.task, item, table.task.language)
    return {
        "id": item.id,
        "source": row.drawn.origin.source_id_text or "",
        "fields": [[(each.bracketed, each.role) for each in segments(item, field.name)] for field in table.task.fields],
        "options": [
            *(option_line(n, text) for n, text in enumerate(item.options)),
            *([f"→ {judged}"] if judged else []),
        ],
        "tags": row.tags,
        "gold": row.gold,
        "votes": [(*_given(given), count) for given, count in row.votes],
        "tied": row.tied,
        "disputed": row.against_gold,
        "missed": table.missed(row),
        "models": [
            (*_given(row.models[name]), table.winner(row, row.models[name])) if name in row.models else None
            for name in models
        ],
    }


def _given(given: Given) -> tuple[str, float | None, str]:
    return given.text, None if given.score is None else round(given.score, 3), given.state
