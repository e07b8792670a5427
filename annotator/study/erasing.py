"""Erasing someone who asks for it."""

import re
from dataclasses import dataclass
from pathlib import Path

from annotator.core.errors import UserError
from annotator.core.records import Logged
from annotator.core.text import fold
from annotator.readers.sources import Source
from annotator.readers.workbooks import sheets
from annotator.results.looks import timing
from annotator.store import answers, batches, events, golds, panel, people, slots
from annotator.store.study_file import Store
from annotator.study import panel_changes, sources, workbooks


@dataclass(frozen=True)
class Erased:
    """`copies` were found to hold something of theirs. So do the `packets`, by owner, which hold others' work too."""

    name: str
    answers: int
    opened: list[str]
    copies: list[Path]
    packets: dict[Path, str]
    still_named_in: list[str]
    rulings: list[str]  # the items that they answered, and on which a ruling stands


def erase(store: Store, name: str) -> Erased:
    """It cannot be undone."""
    batches.finish(golds.require_study(store))
    beside = sorted(each for each in store.path.resolve().parent.iterdir() if each.is_file())
    with store.writing():
        member = panel_changes.leaving(store, name)
        names, answered = panel.names_of(store, member.name), {each.item for each in answers.given_by(store, member.id)}
        tables = _tables_brought_in(store)
        entry = Logged("erased", people.ERASED, count=len(answered), timing=timing(store, store.tasks))
        people.erase(store, member)
        events.log(store, entry)
        opened = panel_changes.carry_on(store)
    people.sweep(store)
    tables |= {each for each in beside if each.suffix.lower() in workbooks.ENDINGS}
    owners = _studies_with(store, names)
    packets = {path: owner for path, owner in owners.items() if owner and owner not in names}
    copies = sorted({each for each in tables if _has_cell(each, names)} | owners.keys() - packets.keys())
    ids, ruled = slots.item_ids(store), {event.key for event in events.standing(store, "decision")}
    return Erased(
        name=member.name,
        answers=len(answered),
        opened=opened,
        copies=copies,
        packets=packets,
        still_named_in=list(people.places_naming(store, names)),
        rulings=sorted(ruled.intersection(ids[item - 1] for item in answered)),
    )


def _tables_brought_in(store: Store) -> set[Path]:
    names = {entry.file for _, entry in events.logged(store) if entry.action in ("imported", "merged_workbook")}
    places = (sources.now_at(store, event.key) for event in events.history(store, "source"))
    return {each for each in places if each.name in names and each.exists()}


def _has_cell(path: Path, names: list[str]) -> bool:
    """Whether a table names them. One that cannot be read may."""
    try:
        if path.suffix.lower() in workbooks.ENDINGS:
            rows = (row for sheet in sheets(Source(path)).values() for _, rows in sheet.rows() for row in rows)
            cells = {cell for row in rows for cell in row}
        else:
            cells = set(re.split(r'[\r\n\t,;|"]', Source(path).text()))
    except (UserError, OSError):
        return True
    return not set(map(fold, names)).isdisjoint(map(fold, cells))


def _studies_with(store: Store, names: list[str]) -> dict[Path, str | None]:
    """The backups and packets that have them on the panel, with each one's owner."""
    return {
        copy.path: copy.setup.owner
        for copy in sources.studies_beside(store.path)
        if copy.setup.id == store.setup.id and any(each.name in names for each in panel.members(copy))
    }
