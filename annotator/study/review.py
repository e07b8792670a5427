"""The items that need the coordinator's eye, and the rulings on them."""

from msgspec import Struct, structs

from annotator.analysis.diagnosis import against_gold
from annotator.analysis.snapshot import decisions, take_snapshot
from annotator.analysis.vote import tally
from annotator.errors import UserError
from annotator.kinds import kind_of
from annotator.records import Decision, Gold, Item
from annotator.spec import Task
from annotator.store import events
from annotator.store.study_file import Store, encode
from annotator.study.status import Flag, flags


class Case(Struct):
    task: Task
    item: Item
    gold: Gold
    causes: list[str]
    votes: dict[str, int]
    flags: list[Flag]
    decision: Decision | None


def cases(store: Store) -> list[Case]:
    """Ties, flagged items, items on which the panel agrees against the gold, and all that were ruled on."""
    raised: dict[str, list[Flag]] = {}
    for flag in flags(store):
        raised.setdefault(flag.item, []).append(flag)
    found = []
    for task in store.tasks.values():
        snapshot, rulings = take_snapshot(store, task), decisions(store, task.name)
        votes = tally(snapshot.ballots)
        disputed = set(against_gold(votes))
        tied = (votes.per_item(votes.wins) > 1) & snapshot.has_quorum & votes.ballots.kind.votes
        for index, (each, cast) in enumerate(zip(snapshot.drawn, votes.votes(), strict=True)):
            causes = {
                "tie": tied[index],
                "flagged": each.item.id in raised,
                "panel against the gold": index in disputed and snapshot.has_quorum[index],
            }
            if any(causes.values()) or each.item.id in rulings:
                named = [cause for cause, applies in causes.items() if applies]
                own_flags = raised.get(each.item.id, [])
                found.append(Case(task, each.item, each.gold, named, cast, own_flags, rulings.get(each.item.id)))
        for each in take_snapshot(store, task, "training").drawn:
            if each.item.id in raised:
                own_flags, ruling = raised[each.item.id], rulings.get(each.item.id)
                found.append(Case(task, each.item, each.gold, ["flagged in training"], {}, own_flags, ruling))
    return found


def listing(case: Case) -> dict[str, object]:
    gold = kind_of(case.task).exported_gold(case.gold)
    known = {"task": case.task.name, "item": case.item.id, "causes": case.causes, "gold": gold, "votes": case.votes}
    return known | {"flags": case.flags, "decision": case.decision}


def decide(store: Store, case: Case, decision: Decision | None) -> None:
    """None takes an earlier ruling back. No ruling changes an answer, the stored gold or the headline."""
    if decision:
        if not decision.reason.strip():
            raise UserError("A ruling takes a reason.", "Say why, in a few words.")
        if decision.action == "correct" and not case.gold:
            raise UserError("This item has no gold to correct.", "Settle it instead.")
        if decision.action != "drop":
            decision = structs.replace(decision, value=kind_of(case.task).check(decision.value, case.item.options))
    events.record(store, "decision", encode(decision) if decision else "", task=case.task.name, key=case.item.id)
    case.decision = decision
