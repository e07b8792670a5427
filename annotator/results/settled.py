"""Each item's settled answer: the panel's, unless the coordinator ruled on it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from annotator.core.records import Answer, DrawnItem
from annotator.core.spec import Task
from annotator.results.snapshot import take_snapshot
from annotator.store import golds
from annotator.store.study_file import Store


class SettledItem(NamedTuple):
    drawn: DrawnItem
    answer: Answer
    by: Literal["vote", "tie-break", "review"]
    votes: dict[Answer, int]
    needs_review: bool = False


@dataclass
class Settled:
    """The counts are of items that have no settled answer."""

    items: list[SettledItem] = field(default_factory=list)
    too_few_answers: int = 0
    all_abstained: int = 0
    dropped: int = 0


def settle(store: Store, task: Task) -> Settled:
    snapshot, rulings = take_snapshot(store, task), golds.decisions(store, task.name)
    settled = Settled(too_few_answers=len(snapshot.drawn) - len(snapshot.counted_items))
    chosen = snapshot.panel_answers(golds.provenance(store).seed)
    doubtful = snapshot.without_majority()
    for each, (answer, tied), votes in zip(snapshot.counted_items, chosen, snapshot.votes.counts(), strict=True):
        ruling = rulings.get(each.item.id)
        if ruling and ruling.action == "drop":
            settled.dropped += 1
        elif ruling:
            settled.items.append(SettledItem(each, ruling.value, "review", votes))
        elif answer is None:
            settled.all_abstained += 1
        else:
            needs_review = tied or each.item.id in doubtful
            settled.items.append(SettledItem(each, answer, "tie-break" if tied else "vote", votes, needs_review))
    waiting = zip(snapshot.drawn, snapshot.has_quorum, snapshot.ballots.counts(), strict=True)
    for each, has_quorum, votes in waiting if rulings else ():
        if not has_quorum and (ruling := rulings.get(each.item.id)) and ruling.action != "drop":
            settled.items.append(SettledItem(each, ruling.value, "review", votes))
            settled.too_few_answers -= 1
    return settled
