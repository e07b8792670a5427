"""Rows in which one person judges the same outputs again, in the same order."""

import numpy as np

from annotator.core.errors import UserError
from annotator.core.text import label_form
from annotator.readers.columns import Columns
from annotator.results.table_columns import coded, each, item_ids
from annotator.scoring.arrays import Ints

_WHAT = ("prompt", "item", "criterion", "system", "left", "right")


def without_repeats(table: Columns, rows: Ints, *, last: bool) -> Ints:
    """They can be told only where the table names the people, and the prompts or items."""
    roles = table.by_role
    if "annotator" not in roles or roles.keys().isdisjoint(_WHAT[:2]):
        return rows
    names, person = coded(roles["annotator"], rows, each(label_form))
    forms = {role: item_ids if role in _WHAT[:2] else each(label_form) for role in _WHAT if role in roles}
    keys = [person, *(coded(roles[role], rows, form)[1] for role, form in forms.items())]
    order, answer = np.lexsort(keys), coded(roles["answer"], rows, each(label_form))[1]
    again = np.all([np.diff(key[order]) == 0 for key in keys], axis=0) & (np.array(names)[person[order][1:]] != "")
    if len(clashes := np.flatnonzero(again & (np.diff(answer[order]) != 0))) and not last:
        first, second = (table.place(rows[order[clashes[0] + step]]) for step in (0, 1))
        raise UserError(
            f"{second}: one person judged the same outputs differently on {first.removeprefix(table.name + ', ')}.",
            "If those are other outputs, add an `item` column that tells them apart. Or pass --last for the later row.",
        )
    kept: Ints = rows[np.sort(order[np.append(~again, True)])]
    return kept
