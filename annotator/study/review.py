"""The items that need the coordinator's eye, and the rulings on them."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct, structs

from annotator.core.errors import UserError
from annotator.core.records import Answer, Decision, DrawnItem, Gold, Item
from annotator.core.spec import Task
from annotator.kinds import Kind
from annotator.kinds.inputs import Difference
from annotator.results.diagnosis import against_gold
from annotator.results.snapshot import take_snapshot
from annotator.store import events, golds
from annotator.store.flags import Flag, flags
from annotator.store.study_file import Store, encode


class Cause(StrEnum):
    TIE = "tie"
    FLAGGED = "flagged"
    AGAINST_GOLD = "panel against the gold"
    FLAGGED_IN_TRAINING = "flagged in training"


class Case(Struct, kw_only=True):
    kind: Kind
    item: Item
    gold: Gold
    causes: list[Cause]
    votes: dict[Answer, int]
    flags: list[Flag]
    decision: Decision | None

    @property
    def panel(self) -> Sequence[Answer]:
        """The panel's answer, or several that are tied."""
        return self.kind.reducer.choose(self.votes) if self.votes else ()

    @property
    def differences(self) -> list[Difference]:
        """Of the panel's answer from the gold. With no gold, of each other answer from the panel's."""
        given, wanted = (self.panel[:1], self.gold) if self.gold else (list(self.votes), tuple(self.panel[:1]))
        found = [each for own in given for each in self.kind.answer.differences(own, wanted)]
        return [each for index, each in enumerate(found) if each not in found[:index]]


def cases(store: Store) -> list[Case]:
    """Ties, flagged items, items on which the panel agrees against the gold, and all that were ruled on."""
    raised: dict[str, list[Flag]] = {}
    for flag in flags(store):
        raised.setdefault(flag.item, []).append(flag)
    return [case for task in store.tasks.values() for case in _task_cases(store, task, raised)]


def _task_cases(store: Store, task: Task, raised: dict[str, list[Flag]]) -> list[Case]:
    snapshot, rulings = take_snapshot(store, task), golds.decisions(store, task.name)
    kind, ballots = snapshot.kind, snapshot.ballots

    def case(drawn: DrawnItem, causes: list[Cause], votes: dict[Answer, int]) -> Case:
        return Case(
            kind=kind,
            item=drawn.item,
            gold=drawn.gold,
            causes=causes,
            votes=votes,
            flags=raised.get(drawn.item.id, []),
            decision=rulings.get(drawn.item.id),
        )

    disputed, tied, found = against_gold(kind, ballots), kind.reducer.tied(ballots) & snapshot.has_quorum, []
    for index, (each, votes) in enumerate(zip(snapshot.drawn, ballots.counts(), strict=True)):
        causes = {
            Cause.TIE: tied[index],
            Cause.FLAGGED: each.item.id in raised,
            Cause.AGAINST_GOLD: index in disputed and snapshot.has_quorum[index],
        }
        if any(causes.values()) or each.item.id in rulings:
            found.append(case(each, [cause for cause, applies in causes.items() if applies], votes))
    training = golds.drawn_items(store, task.name, "training").values()
    return found + [case(each, [Cause.FLAGGED_IN_TRAINING], {}) for each in training if each.item.id in raised]


def listing(case: Case) -> dict[str, object]:
    answer_type, ruling = case.kind.answer, case.decision
    if ruling and ruling.value is not None:
        ruling = structs.replace(ruling, value=answer_type.cell(ruling.value))
    return {
        "task": case.kind.task.name,
        "item": case.item.id,
        "causes": case.causes,
        "gold": answer_type.exported_gold(case.gold),
        "votes": {answer_type.cell(answer): count for answer, count in case.votes.items()},
        "differences": [
            {"sort": sort.removeprefix("part_"), "gold": gold and gold.value, "given": given and given.value}
            for sort, gold, given in map(structs.astuple, case.differences)
        ],
        "flags": case.flags,
        "decision": ruling,
    }


def decide(store: Store, case: Case, decision: Decision | None) -> None:
    """None takes an earlier ruling back. No ruling changes an answer, the stored gold or the headline."""
    if decision:
        if not decision.reason.strip():
            raise UserError("A ruling takes a reason.", "Say why, in a few words.")
        if decision.action == "correct" and not case.gold:
            raise UserError("This item has no gold to correct.", "Settle it instead.")
        if decision.action != "drop" and decision.value is None:
            raise UserError("This ruling takes an answer.", "Give one, or drop the item.")
    events.record(store, "decision", encode(decision) if decision else "", task=case.kind.task.name, key=case.item.id)
    case.decision = decision
