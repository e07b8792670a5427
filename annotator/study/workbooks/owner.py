"""Whose a workbook is, and whether they have agreed to take part."""

import hmac
from typing import NamedTuple

from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, label_form, shortened
from annotator.labelling.role import needs_consent
from annotator.readers.sources import Source
from annotator.readers.workbooks import Grid
from annotator.store import panel
from annotator.store.panel import Member
from annotator.store.study_file import Store
from annotator.study import packets
from annotator.study.workbooks import layout


class Owner(NamedTuple):
    """`file_id` is the same in every copy of the file that they were sent."""

    member: Member
    file_id: str


def owner_of(store: Store, source: Source, grids: dict[str, Grid]) -> Owner:
    signatures = layout.hidden_rows(grids, layout.SIGNATURE, 4)
    if len(signatures) != 1:
        raise UserError(
            f"{source.name} is not a workbook from `annotate pack`, or has lost its hidden sheet.",
            "Ask for the whole file, or add its answers with `annotate import`.",
        )
    study, name, token, file_id = map(cell_text, signatures[0])
    if study != store.setup.id:
        raise UserError(f"{source.name} belongs to another study.", "Check the file, and --study.")
    if not hmac.compare_digest(token.encode(), packets.token(store, name).encode()):
        raise UserError(f"{source.name} was not made for {name}.", "Ask for the file that they were sent.")
    panel.refuse_erased(store, name)
    try:
        return Owner(panel.member(store, name), file_id)
    except UserError as error:
        raise UserError(error.problem, f"Add them with `annotate panel add {name}`, and merge again.") from None


def has_agreed(store: Store, source: Source, member: Member, grids: dict[str, Grid]) -> bool:
    """Anything else in that cell may be a refusal, even from someone who agreed before."""
    asking = tuple(layout.in_any_language("agree_here"))
    said = [
        (layout.cell_name(name, number, 1), label_form(row[1]))
        for name, rows in grids.items()
        for number, row in enumerate(rows[:10])
        if len(row) > 1 and fold(row[0]).endswith(asking)
    ]
    place, words = said[0] if said else (layout.cell_name(next(iter(grids)), 1, 1), "")
    if words in {*layout.in_any_language("agree"), "同意", "agree", "yes"}:
        return True
    if words or needs_consent(store, member):
        instead = f", but wrote '{shortened(words)}'" if words else ""
        raise UserError(
            f"{source.name}, {place}: {member.name} has not agreed to take part{instead}.",
            "Nothing was merged. Ask them what they wish; only they can agree.",
        )
    return False
