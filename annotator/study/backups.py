"""Taking a backup, and going back to one."""

import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.records import Logged
from annotator.core.text import listed
from annotator.results import log
from annotator.results.looks import timing
from annotator.store import answers, batches, events, golds, journal, panel, people
from annotator.store.failures import Damaged, NotAStudy
from annotator.store.study_file import Store
from annotator.study import sources

_NOT_UNDONE = ("erased", "renamed", "merged", "merged_workbook", "other_guidelines", "restored", "recovered")
_UNLOGGED: dict[events.EventKind, str] = {
    "decision": "Ruled on {} in review.",
    "subjects": "Gave subjects to {}.",
    "epsilon": "Set --epsilon.",
}
_STILL_TRUE: tuple[events.EventKind, ...] = ("served", "results_seen", "later_round", "detail")


@dataclass(frozen=True)
class Restored:
    """`kept` is the file that was replaced. `later_answers` are only in it, by name; None if it cannot be read."""

    kept: Path | None
    later_answers: dict[str, int] | None
    revoked: int
    undone: list[str]


def name_by_the_time(study: Path, word: str = "") -> Path:
    parts = filter(None, [study.stem, word, time.strftime("%Y%m%d-%H%M%S")])
    return study.with_name("-".join(parts) + study.suffix)


def restore(study: Path, backup: Path) -> Restored:
    """Erasures, revoked invitations and looks at the results are not undone."""
    files.refuse_same(study, backup)
    files.check_ending(study, "A study", *files.STUDY_ENDINGS)
    with ExitStack() as stack:
        copy = golds.require_study(stack.enter_context(Store.copy_of(backup)))
        batches.finish(copy)
        later_answers, revoked, undone = None, 0, list[str]()
        if present := _readable(study):
            later_answers = _follow(copy, stack.enter_context(present))
            undone = _changes_since(copy, present)
        else:
            revoked = _follow_other_backups(copy, study)
        people.sweep(copy)
        kept = name_by_the_time(study, "replaced") if study.exists() else None
        with files.drafting(study, overwrite=True) as draft:
            copy.write_to(draft)
            if kept:
                files.check_destination(kept, overwrite=False)
                study.rename(kept)
            with suppress(FileNotFoundError):  # a crash's journal belongs to the file that had the name
                journal.path_of(study).rename(journal.path_of(kept or name_by_the_time(study, "replaced")))
    return Restored(kept, later_answers, revoked, undone)


def _readable(study: Path) -> Store | None:
    if not study.exists():
        return None
    try:
        return Store.copy_of(study)
    except (Damaged, NotAStudy):
        return None


def _follow(copy: Store, present: Store) -> dict[str, int]:
    """Returns how many answers each person has that the backup lacks."""
    if present.setup.id != copy.setup.id or present.setup.owner is not None:
        raise UserError(f"{copy.path} is not a backup of {present.path}.", "Check the file, and --study.")
    batches.finish(present)
    people.follow(copy, present)
    names = {member.name for member in panel.members(copy)}
    events.replace_all(
        copy, "invitation", (each for each in events.history(present, "invitation") if each.key in names)
    )
    for kind in _STILL_TRUE:
        events.replace_all(copy, kind, events.history(present, kind))
    held = {each.uid for each in answers.everything(copy)}
    later = {
        member.name: count
        for member in panel.members(present)
        if (count := sum(each.uid not in held for each in answers.given_by(present, member.id)))
    }
    events.log(copy, Logged("restored", count=sum(later.values()), timing=timing(present, present.tasks)))
    return later


def _changes_since(copy: Store, present: Store) -> list[str]:
    """In words. Less those that were followed, and merges, whose answers are counted apart."""
    held = {event.at for event in events.history(copy)}
    later = [(at, entry) for at, entry in events.logged(present) if at not in held]
    said = [log.in_full(entry) for _, entry in later if entry.action not in _NOT_UNDONE]
    for kind, sentence in _UNLOGGED.items():
        if keys := dict.fromkeys(each.key for each in events.history(present, kind) if each.at not in held):
            said.append(sentence.format(listed(keys)))
    return list(dict.fromkeys(said))


def _follow_other_backups(copy: Store, study: Path) -> int:
    """With no study to ask, any invitation may have been revoked. Returns how many there were."""
    for other in sources.studies_beside(study):
        if other.setup.id == copy.setup.id and other.setup.owner is None:
            people.follow(copy, other, keeping_own=True)
            events.add(copy, events.history(other, "results_seen"))
    invited = events.standing(copy, "invitation")
    for each in invited:
        events.record(copy, "invitation", "", key=each.key)
    events.log(copy, Logged("recovered", timing="not_recorded"))
    return len(invited)
