"""Erasing someone who asks for it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.records import Logged
from annotator.core.text import fold
from annotator.results.looks import timing
from annotator.store import answers, batches, events, golds, panel, people
from annotator.store.study_file import Store
from annotator.study import panel_changes, sources


@dataclass(frozen=True)
class Erased:
    """`copies` are the files that were found to hold something of theirs, and `still_named_in` parts of the study."""

    name: str
    answers: int
    opened: list[str]
    copies: list[Path]
    still_named_in: list[str]


def erase(store: Store, name: str) -> Erased:
    """It cannot be undone."""
    batches.finish(golds.require_study(store))
    with store.writing():
        member = panel_changes.leaving(store, name)
        names, count = (
            panel.names_of(store, member.name),
            len({each.item for each in answers.given_by(store, member.id)}),
        )
        brought = _files_brought_in(store, member)
        entry = Logged("erased", people.ERASED, count=count, timing=timing(store, store.tasks))
        people.erase(store, member)
        events.log(store, entry)
        opened = panel_changes.carry_on(store)
    people.sweep(store)
    copies = sorted({*brought, *_copies_beside(store, names)})
    return Erased(member.name, count, opened, copies, list(people.places_naming(store, names)))


def _files_brought_in(store: Store, member: panel.Member) -> list[Path]:
    """Imported tables and workbooks, if any of their answers came that way."""
    came_by = {each.source for each in answers.given_by(store, member.id)}
    log = [entry for _, entry in events.logged(store)]
    names = {entry.file for entry in log if entry.action == "imported" and "imported" in came_by}
    names |= {entry.file for entry in log if (entry.action, entry.person) == ("merged_workbook", member.name)}
    places = (sources.now_at(store, event.key) for event in events.history(store, "source"))
    return [each for each in places if each.name in names and each.exists()]


def _copies_beside(store: Store, names: list[str]) -> list[Path]:
    """Backups and packets in the study's folder. A colleague's packet holds their name, training and notes."""
    found = []
    for path in store.path.resolve().parent.iterdir():
        if path.suffix.lower() in files.STUDY_ENDINGS and path.is_file() and not path.samefile(store.path):
            with suppress(UserError, OSError), Store.copy_of(path) as copy:
                theirs = {fold(each.name) for each in panel.members(copy)} & set(map(fold, names))
                if theirs and copy.setup.id == store.setup.id:
                    found.append(path)
    return found
