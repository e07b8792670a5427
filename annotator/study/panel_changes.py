"""Changing the panel, and opening validation without waiting for it."""

from collections.abc import Sequence

from annotator.core.errors import UserError
from annotator.core.records import Logged, Timing, is_simulated
from annotator.core.text import fold, listed, printable, shortened
from annotator.labelling import progress
from annotator.results import log
from annotator.results.looks import timing
from annotator.store import events, panel, people, slots
from annotator.store.study_file import Store
from annotator.study.assignment import assign
from annotator.study.subjects import give_subjects

MAX_PANEL = 1000
_MAX_NAME = 40


def checked_names(names: Sequence[str]) -> list[str]:
    names = [" ".join(name.split()) for name in names if name.strip()]
    if not 1 <= len(names) <= MAX_PANEL:
        raise UserError(f"A panel has 1 to {MAX_PANEL:,} people.", "Name them like this: --annotators mei,jun,lan")
    seen: set[str] = set()
    for name in names:
        if len(name) > _MAX_NAME or printable(name) != name or name.startswith("-"):
            raise UserError(
                f"'{shortened(name)}' cannot be an annotator's name.",
                f"Use up to {_MAX_NAME} printable characters, the first not a hyphen.",
            )
        if fold(name) in seen:
            raise UserError(f"'{name}' is named twice.", "Give each annotator a name of their own.")
        seen.add(fold(name))
    return names


def add(store: Store, typed: str, subjects: Sequence[str] = ()) -> str:
    """Take on a latecomer, or take back someone who was withdrawn or excluded. Returns what was done."""
    [name] = checked_names([typed])
    with store.writing():
        known = next((each for each in panel.members(store) if fold(each.name) == fold(name)), None)
        if not known:
            _require_unused(store, name)
        if known and known.active and known.subjects and subjects:
            assign(store, [give_subjects(store, known.name, subjects)])
            return f"{known.name} now has these subjects too."
        if known and known.active:
            raise UserError(f"{known.name} is already on the panel.", "See it with `annotate panel list`.")
        if known and subjects:
            raise UserError(f"{known.name} has their items already.", "Leave out --subjects to take them back.")
        if known:
            events.record(store, "withdrawn", "", key=known.name)
            events.record(store, "excluded", "", key=known.name)
            assign(store, [], topping_up=True)
        else:
            member = panel.add(store, name)
            assign(store, [give_subjects(store, name, subjects) if subjects else member])
        when = _if_results_were_seen(store) if known and known.excluded else ""
        done = Logged("returned", known.name, timing=when) if known else Logged("joined", name)
        events.log(store, done)
    return log.in_full(done)


def _require_unused(store: Store, name: str) -> None:
    """Files that are out still know people by their earlier names."""
    panel.refuse_erased(store, name)
    for each in panel.members(store):
        if fold(name) in map(fold, panel.names_of(store, each.name)):
            is_or_was = "is on the panel" if fold(each.name) == fold(name) else f"is an earlier name of {each.name}"
            raise UserError(f"{name} {is_or_was}.", "Choose another name.")


def rename(store: Store, old: str, typed: str) -> Logged:
    [name] = checked_names([typed])
    with store.writing():
        member = panel.member(store, old)
        if name == member.name:
            raise UserError(f"{name} has that name already.", "Nothing was changed.")
        if is_simulated(name) != member.simulated:
            raise UserError("A name that starts with 'simulated' marks a simulated annotator.", "Keep that as it is.")
        if fold(name) not in map(fold, panel.names_of(store, member.name)):
            _require_unused(store, name)
        people.rename(store, member, name)
        events.log(store, entry := Logged("renamed", name, reason=member.name))
    return entry


def reopen(store: Store, name: str, tasks: Sequence[str]) -> dict[str, int]:
    """Let someone revise what they handed in. For each task, how many answers that were set aside now count."""
    with store.writing():
        member, changed = panel.present_member(store, name), {}
        chosen = [each.name for each in store.chosen_tasks(tasks)]
        lists = {task: progress.list_id(store, task, "validation", member) for task in chosen}
        closed = [task for task in chosen if any(each.final for each in slots.standing(store, lists[task]).values())]
        if lacking := [task for task in chosen if task not in closed] if tasks or not closed else []:
            raise UserError(f"{member.name} has not handed in {listed(lacking)}.", "There is nothing to reopen.")
        for task in closed:
            events.record(store, "reopened", "yes", task=task, actor=member.name)
            events.log(store, Logged("reopened", member.name, task, timing=timing(store, [task])))
            changed[task] = slots.unfix_list(store, lists[task])
    return changed


def withdraw(store: Store, name: str, reason: str = "") -> list[str]:
    """Their answers so far still count. Returns the tasks that opened because nobody is waited for now."""
    with store.writing():
        member = leaving(store, name)
        if member.withdrawn:
            raise UserError(f"{member.name} has already withdrawn.", "See `annotate panel list`.")
        events.record(store, "withdrawn", "yes", key=member.name)
        events.log(store, Logged("withdrew", member.name, reason=reason))
        return carry_on(store)


def exclude(store: Store, name: str, reason: str) -> list[str]:
    """Their answers are kept, and no longer count towards the headline."""
    if not reason.strip():
        raise UserError("Excluding someone takes a reason, for the log.", "Give it with --reason.")
    with store.writing():
        member = leaving(store, name)
        events.record(store, "excluded", reason.strip(), key=member.name)
        when = _if_results_were_seen(store)
        events.log(store, Logged("excluded", member.name, reason=reason.strip(), timing=when))
        return carry_on(store)


def _if_results_were_seen(store: Store) -> Timing:
    return "results_seen" if timing(store, store.tasks) == "results_seen" else ""


def leaving(store: Store, name: str) -> panel.Member:
    member = panel.member(store, name)
    if [each for each in panel.members(store) if each.active] == [member]:
        raise UserError(f"{member.name} is the last one on the panel.", "Add someone else first.")
    return member


def carry_on(store: Store) -> list[str]:
    assign(store, [])
    return progress.open_where_ready(store)


def advance(store: Store, tasks: Sequence[str]) -> list[str]:
    """Open validation now. Returns the tasks that were not open yet."""
    with store.writing():
        opening = [task.name for task in store.chosen_tasks(tasks) if not progress.is_open(store, task.name)]
        for name in opening:
            waited = len(progress.waiting_for(store, name))
            events.record(store, "opened", "by the coordinator", task=name)
            events.log(store, Logged("advanced", task=name, count=waited))
    return opening
