"""The coordinator's log in words."""

from collections.abc import Collection, Mapping

from msgspec import structs

from annotator.core.outputs import OTHER_ORDER
from annotator.core.records import Logged
from annotator.core.text import counted

_TIMINGS = {
    "": "",
    "no_answers": ", before any validation answer had arrived",
    "results_unseen": ", before results were seen",
    "results_seen": ", after results were seen",
    "not_recorded": ", after validation began",
}


def in_full(entry: Logged) -> str:
    return _worded(entry, entry.person, entry.file, entry.reason)


def for_publishing(entry: Logged, pseudonyms: Mapping[str, str]) -> str:
    return _worded(entry, pseudonyms.get(entry.person, "An annotator"), "a file", "")


def without_removed_model(entry: Logged, present: Collection[str]) -> Logged:
    """A model may have been removed because its name, taken from a file, was not for publishing."""
    is_removed = entry.model and entry.model.removesuffix(OTHER_ORDER) not in present
    return structs.replace(entry, model="a model") if is_removed else entry


def _worded(entry: Logged, person: str, file: str, reason: str) -> str:
    because, answers = f": {reason}" if reason else ".", counted(entry.count, "answer")
    when = _TIMINGS[entry.timing]
    return {
        "joined": f"{person} joined the panel.",
        "returned": f"{person} is back on the panel{when}.",
        "withdrew": f"{person} withdrew{because}",
        "excluded": f"{person} was excluded{when}{because}",
        "advanced": f"The coordinator opened validation of {entry.task}, with {entry.count} not yet ready.",
        "imported": f"Imported {answers} from {file}.",
        "merged": f"Merged {answers} from {person}'s packet.",
        "merged_workbook": f"Merged {answers} from {person}'s workbook.",
        "compared": f"Compared {entry.model} on {entry.task}, from {file} (SHA-256 {entry.sha256}).",
        "removed": f"Removed {entry.model} from {entry.task}.",
        "ruled_on_reply": f"Ruled that {entry.model}'s unclear reply to {entry.item} means {entry.answer}.",
        "amended_guidelines": f"Amended the guidelines of {entry.task}{when}.",
        "other_guidelines": f"{person} gave at least {answers} to {entry.task} under other guidelines.",
        "added_items": f"Extended the draw of {entry.task} by {entry.count:,}{when}.",
        "added_task": f"Added the task {entry.task}{when}.",
        "added_outside_task": f"Added the task {entry.task}, from another protocol{when}.",
        "renamed": f"{person} was renamed{f' from {reason}' if reason else ''}.",
        "reopened": f"{person} had their hand-in of {entry.task} reopened{when}.",
        "erased": f"Erased an annotator, with {answers}{when}.",
        "restored": f"Went back to a backup, which lacked {answers}{when}.",
        "recovered": "Went back to a backup, as the study's file was lost or damaged.",
        "other": f"The study was changed{because}",
    }[entry.action]
