"""The items that need the coordinator's eye, and the rulings on them."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import product

from msgspec import Struct, structs

from annotator.core import options
from annotator.core.errors import UserError
from annotator.core.records import PHASES, TRAINING_PHASES, Answer, Decision, DrawnItem, Gold, Item
from annotator.core.text import fold, shortened
from annotator.kinds import Kind
from annotator.kinds.inputs import Difference
from annotator.results.diagnosis import against_gold
from annotator.results.snapshot import TaskSnapshot, take_snapshot
from annotator.store import events, golds
from annotator.store.flags import Flag, flags
from annotator.store.study_file import Store, encode


class Cause(StrEnum):
    TIE = "tie"
    NO_MAJORITY = "no majority"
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
    """The items that have a `Cause`, and all that were ruled on."""
    return [case for task in store.tasks.values() for case in task_cases(store, take_snapshot(store, task))]


def task_cases(store: Store, snapshot: TaskSnapshot) -> list[Case]:
    raised: dict[str, list[Flag]] = {}
    for flag in flags(store):
        raised.setdefault(flag.item, []).append(flag)
    kind, ballots, task = snapshot.kind, snapshot.ballots, snapshot.kind.task
    rulings = golds.decisions(store, task.name)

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
    doubtful = snapshot.without_majority()
    for index, (each, votes) in enumerate(zip(snapshot.drawn, ballots.counts(), strict=True)):
        causes = {
            Cause.TIE: tied[index],
            Cause.NO_MAJORITY: each.item.id in doubtful,
            Cause.FLAGGED: each.item.id in raised,
            Cause.AGAINST_GOLD: index in disputed and snapshot.has_quorum[index],
        }
        if any(causes.values()) or each.item.id in rulings:
            found.append(case(each, [cause for cause, applies in causes.items() if applies], votes))
    training = [each for phase in TRAINING_PHASES for each in golds.drawn_items(store, task.name, phase).values()]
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


def case_of(store: Store, typed: str) -> Case:
    """For a ruling, so without its causes and votes. It is any validation item, or a flagged one from training."""
    flagged, wanted = {flag.item for flag in flags(store)}, fold(typed)
    for task, phase in product(store.tasks, PHASES):
        for each in golds.drawn_items(store, task, phase).values():
            if each.item.id != typed and fold(each.item.id) != wanted:
                continue
            if each.origin.check or (phase != "validation" and each.item.id not in flagged):
                raise UserError(f"{each.item.id} is in no score or data set.", "Name a validation item.")
            ruling = golds.decisions(store, task).get(each.item.id)
            return Case(
                kind=store.kinds[task], item=each.item, gold=each.gold, causes=[], votes={}, flags=[], decision=ruling
            )
    raise UserError(f"The study has no item '{shortened(typed)}'.", "`annotate review --json` lists the ids.")


def read_answer(case: Case, typed: str) -> Answer:
    """An item's own option is named by its letter, or else by its text."""
    cell: object = typed
    if own := case.item.options:
        found = (options.index_of(typed, own, way) for way in ("letter", "text"))
        if (cell := next((index for index in found if index is not None), None)) is None:
            raise UserError(f"'{shortened(typed)}' is not one of this item's options.", "Give its letter or its text.")
    return case.kind.answer.parse_for(cell, case.item)


def decide(store: Store, case: Case, decision: Decision | None) -> None:
    """None takes an earlier ruling back. No ruling changes an answer, the stored gold or the headline."""
    if decision:
        if not decision.reason.strip():
            raise UserError("A ruling takes a reason.", "Say why, in a few words.")
        if decision.action == "correct" and not case.gold:
            raise UserError("This item has no gold to correct.", "Settle it instead.")
        if decision.action != "drop" and decision.value is None:
            raise UserError("This ruling takes an answer.", "Give one, or drop the item.")
    elif not case.decision:
        raise UserError(f"{case.item.id} has no ruling to take back.", "`annotate review --json` lists the rulings.")
    events.record(store, "decision", encode(decision) if decision else "", task=case.kind.task.name, key=case.item.id)
    case.decision = decision
