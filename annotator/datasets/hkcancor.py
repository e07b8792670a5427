"""Rows built from the HKCanCor corpus that pycantonese bundles. `settings.items` says which kind."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from annotator.core.errors import UserError, suggestion
from annotator.core.records import Row
from annotator.core.spec import Task
from annotator.datasets.conversations import cloze, reading
from annotator.datasets.conversations.corpus import read_corpus
from annotator.readers.sources import Source


@cache
def _built() -> dict[str, list[dict[str, Any]]]:
    """All four together, scarcest first, so that no task shows the turn that another asks about."""
    corpus = read_corpus()
    rows = {"code-switch": list(cloze.code_switch_rows(corpus)), "classifier": list(cloze.classifier_rows(corpus))}
    rows["polyphone"], rows["jyutping"] = reading.reading_rows(corpus)
    return rows


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    wanted = task.data.settings.get("items", "")
    if wanted not in _built():
        raise UserError(f"HKCanCor has no items of the kind '{wanted}'.", suggestion(wanted, _built()))
    return (Row("HKCanCor", number, values, "item") for number, values in enumerate(_built()[wanted], 1))
