"""What looks like a slip in a plain table."""

import re
from collections.abc import Sequence

import numpy as np

from annotator.chinese.script import loose_form
from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, label_form, letters_in, listed
from annotator.readers import missing
from annotator.readers.columns import Columns
from annotator.readers.totals import is_total
from annotator.scoring.arrays import Mask

_WITHOUT_DIGITS = re.compile(r"^[^\d\n]+$", re.MULTILINE)
_ROUNDED = re.compile(r"\d\.\d+[Ee]\+\d\d")


def without_missing_marks(
    answers: Columns, gold: Columns | None, labels: Sequence[str]
) -> tuple[Columns, Columns | None]:
    """A mark such as NA is a label only if it is listed as one. Where the answers and the golds both use it, we ask."""
    in_answers = missing.marks_among(answers.by_role["answer"].cells)
    in_golds = missing.marks_among(gold.by_role["gold"].cells) if gold else set()
    kept = set(map(fold, labels))
    if (both := sorted(in_answers & in_golds)) and not labels:
        raise UserError(
            f"The answers and the golds both have '{both[0].upper()}', which may be a label or mean no value.",
            "List the labels with --labels, with it or without it. Or empty those cells.",
        )
    if gold and (marks := in_golds - kept):
        gold = gold.without("gold", marks)
        column = gold.by_role["gold"]
        count = int(np.array([cell is None for cell in column.cells])[np.asarray(column.codes)].sum())
        if missing.are_many(count, len(column.codes)) and not labels:
            raise UserError(
                f"{gold.name}: the gold is {listed(gold.blanked)} in {count:,} rows, which may mean no gold.",
                "List the labels with --labels, with it or without it. Or empty those cells.",
            )
    return answers.without("answer", in_answers - kept), gold


def rows_of_totals(answers: Columns) -> Mask:
    """Among ids with digits, 合计 is no item, wherever it stands. Where the items are words, it may be one."""
    column = answers.by_role.get("item")
    words = _WITHOUT_DIGITS.findall("\n".join(map(str, column.cells))) if column else []
    totals = set(filter(is_total, words))
    if not (column and totals) or 2 * (len(words) - len(totals)) >= len(column.cells) - len(totals):
        return np.zeros(len(answers.lines), bool)
    return np.isin(column.codes, [code for code, cell in enumerate(column.cells) if cell in totals])


def on_ids(answers: Columns) -> list[str]:
    items, people = (answers.by_role[role].cells if role in answers.by_role else [] for role in ("item", "annotator"))
    ids = "\n".join(filter(None, map(str, items)))
    if "+" in ids and (rounded := _ROUNDED.search(ids)):
        raise UserError(
            f"{answers.name}: ids like {rounded[0]} were rounded by a spreadsheet, so items would merge.",
            "Save it again from the original, with the ids' column formatted as text.",
        )
    alike: dict[str, dict[str, str]] = {}
    for name in people:
        alike.setdefault(loose_form(letters_in(fold(name))), {}).setdefault(label_form(name), cell_text(name))
    pairs = [" and ".join(f"'{name}'" for name in names.values()) for names in alike.values() if len(names) > 1]
    return [f"Counted as different people: {listed(pairs, 3)}."] if pairs else []
