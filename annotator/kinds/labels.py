"""The labels that a table's own cells imply, and what looks like a slip among them."""

import re
from collections import Counter
from collections.abc import Mapping

from annotator.chinese.script import loose_form
from annotator.core.errors import UserError
from annotator.core.text import label_form, listed

_SEPARATOR = re.compile(r"\s*[,，、;；|/#]\s*")
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
_MOST_SHOWN = 12


def implied_labels(cells: Mapping[str, int]) -> list[str]:
    """Each in its commonest spelling. Numbers are in numeric order."""
    spellings: dict[str, str] = {}
    for spelling in sorted(filter(None, cells), key=lambda each: (-cells[each], each)):
        spellings.setdefault(loose_form(spelling), spelling)
    for form, spelling in spellings.items():
        parts = _SEPARATOR.split(form)
        if len(parts) > 1 and all(part in spellings for part in parts):
            raise UserError(
                f"'{spelling}' looks like several labels in one cell.",
                'Where any of them is right, write a list, as in ["a", "b"]. '
                "If it is one label, list the labels with --labels.",
            )
        if _SPREADSHEET_ERROR.fullmatch(spelling):
            raise UserError(f"A cell holds the spreadsheet's error {spelling}.", "Fix or empty it.")
    return sorted(spellings.values(), key=lambda spelling: _in_order(label_form(spelling)))


def _in_order(form: str) -> tuple[float, str]:
    return float(form) if re.fullmatch(r"-?\d+(\.\d+)?", form) else float("inf"), form


def account(cells: Mapping[str, int], label_of: Mapping[str, str]) -> list[str]:
    """The labels with their counts, and each spelling that was taken for another."""
    counts: Counter[str] = Counter()
    for cell, label in label_of.items():
        counts[label] += cells[cell]
    ranked = sorted(counts, key=lambda label: (-counts[label], label))
    told = [f"Labels: {listed((f'{label} ({counts[label]:,})' for label in ranked), _MOST_SHOWN)}."]
    if merged := sorted(f"'{cell}' as '{label}'" for cell, label in label_of.items() if cell != label):
        told.append(f"Read {listed(merged, 5)}. To keep them apart, list the labels with --labels.")
    if len(counts) > 3 and set(counts) == set(map(str, range(1, len(counts) + 1))):
        told.append("These labels may be a scale, but are scored as unordered: 1 for 2 is as wrong as 1 for 4.")
    return told
