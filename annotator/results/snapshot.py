"""A study's answers, read at one moment, with the panel's rules applied."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress, count

import numpy as np

from annotator.core.outputs import OTHER_ORDER
from annotator.core.records import Answer, DrawnItem, ModelAnswer, Phase
from annotator.core.spec import Task
from annotator.kinds import Kind
from annotator.results.coding import code_answers
from annotator.results.judges import in_both_orders
from annotator.scoring import sheets
from annotator.scoring.arrays import Mask
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.ties import pick
from annotator.store import golds, passing, predictions
from annotator.store.panel import Member
from annotator.store.study_file import Store


@dataclass(frozen=True, kw_only=True)
class TaskSnapshot:
    """`everyone` holds every item and every answer, those of excluded annotators too."""

    kind: Kind
    numbers: list[int]
    drawn: list[DrawnItem]
    everyone: Ballots
    members: list[Member]
    quorum: int
    imported: int
    from_workbooks: int
    aids: dict[str, int]

    def _from(self, members: list[Member]) -> Mask:
        return np.array([member in members for member in self.members], bool)[self.everyone.annotator]

    @property
    def has_own_subjects(self) -> bool:
        return bool(self.kind.task.data.stratify) and any(member.subjects for member in self.members)

    def counted(self, *, with_excluded: bool = False) -> tuple[Ballots, Mask]:
        """The answers that count, and which items have their quorum.

        A drop-out lowers the quorum only for the items that they never reached.
        Nobody is waited for outside their own subjects.
        """
        included = [member for member in self.members if with_excluded or not member.excluded]
        gone = [member for member in included if not member.active]
        ballots = self.everyone.of_responses(self._from(included))
        present = [member for member in included if member.active]
        possible = len(present) + self.everyone.of_responses(self._from(gone)).responses
        if self.has_own_subjects:
            possible -= np.array([sum(not member.takes(each) for member in present) for each in self.drawn])
        return ballots, ballots.responses >= np.clip(possible, 1, self.quorum)

    @cached_property
    def _counted(self) -> tuple[Ballots, Mask]:
        return self.counted()

    @property
    def ballots(self) -> Ballots:
        """The answers that count, on items short of their quorum too."""
        return self._counted[0]

    @property
    def has_quorum(self) -> Mask:
        return self._counted[1]

    @cached_property
    def votes(self) -> Ballots:
        """The answers that count, on the items that have their quorum."""
        return self.ballots.of_items(self.has_quorum)

    @cached_property
    def counted_items(self) -> list[DrawnItem]:
        return list(compress(self.drawn, self.has_quorum))

    def model_answers(self, store: Store) -> dict[str, list[ModelAnswer]]:
        """Each model's, on the counted items. One that has not answered those that were added since is left out."""
        numbers = list(compress(self.numbers, self.has_quorum))
        stored = predictions.of_task(store, self.kind.task.name)
        whole = {model: given for model, given in stored.items() if all(map(given.__contains__, numbers))}
        found = {model: [given[number] for number in numbers] for model, given in whole.items()}
        for model in [each for each in found if each + OTHER_ORDER in found]:
            found[model] = list(map(partial(in_both_orders, self.kind), found[model], found.pop(model + OTHER_ORDER)))
        return found

    def panel_answers(self, seed: int) -> list[tuple[Answer | None, bool]]:
        """For each counted item, the one answer to write out, and whether a hash had to choose it."""
        winners = self.kind.reducer.answers(self.votes).by_item()
        found = []
        for item, tied, votes in zip(self.votes.items.ids, winners, self.votes.counts(), strict=True):
            among = self.kind.reducer.to_draw_from(tied, votes)
            found.append((pick(among, seed, item, self.kind.answer.cell), len(tied) > 1))
        return found

    def without_majority(self) -> set[str]:
        """Where labels are chosen with no gold: the items whose untied answer at most half of those asked gave."""
        task, votes = self.kind.task, self.votes
        if votes.items.has_gold or task.outputs or task.scale or not (task.labels or task.data.options):
            return set()
        rows = zip(
            votes.items.ids, self.kind.reducer.answers(votes).by_item(), votes.counts(), votes.responses, strict=True
        )
        return {
            item for item, chosen, given, asked in rows if len(chosen) == 1 and 2 * given.get(chosen[0], 0) <= asked
        }


def take_snapshot(store: Store, task: Task, phase: Phase = "validation", *, checks: bool = False) -> TaskSnapshot:
    """Of the items that are scored, or else of the attention `checks`."""
    drawn = golds.drawn_items(store, task.name, phase)
    given = golds.counted_answers(store, task.name, phase)
    members = passing.members(store, task.name)  # afterwards, so that nobody who answered is missing
    kind = store.kinds[task.name]
    contents: dict[str | None, int] = defaultdict(count().__next__)
    content = np.fromiter(map(contents.__getitem__, given.contents), np.intp, len(given.contents))
    answers, codes = code_answers(kind.answer, [store.answer(task.name, each) for each in contents])
    item = np.searchsorted(np.array(list(drawn), np.intp), np.array(given.items, np.intp))
    annotator = np.searchsorted([member.id for member in members], np.array(given.annotators, np.intp))
    order = np.argsort(item * len(members) + annotator)
    passages = np.unique(np.array([each.passage for each in drawn.values()], np.intp), return_inverse=True)[1]
    ids, strata = [each.item.id for each in drawn.values()], None
    if task.data.stratify:
        strata = np.unique([each.origin.stratum(task.data) for each in drawn.values()], return_inverse=True)[1]
    everyone = Ballots(
        items=Items(ids, [each.gold for each in drawn.values()], passages, strata),
        names=[member.name for member in members],
        answers=answers,
        item=item[order],
        annotator=annotator[order],
        answer=codes[content[order]],
        seconds=np.array(given.seconds, float)[order],
    )
    if task.outputs:
        everyone = everyone.of_items(np.array([each.origin.check == checks for each in drawn.values()], bool))
        drawn = {number: each for number, each in drawn.items() if each.origin.check == checks}
    counting = {member.id for member in members if not member.excluded}
    ways = [each for each in given.ways if each.annotator in counting]
    return TaskSnapshot(
        kind=kind,
        numbers=list(drawn),
        drawn=list(drawn.values()),
        everyone=everyone,
        members=members,
        quorum=min(store.setup.protocol.quorum, store.setup.per_item or store.setup.protocol.quorum),
        imported=sum(each.imported for each in ways),
        from_workbooks=sum(each.from_workbooks for each in ways),
        aids=dict(Counter(aid for each in ways for aid in each.aids)),
    )


def training_scores(store: Store, task: Task) -> dict[str, float]:
    """Of those who have finished training, as their screens showed it."""
    ballots = take_snapshot(store, task, "training").everyone
    if not (len(ballots.item) and ballots.items.has_gold):
        return {}
    scores = store.kinds[task.name].item_metric.entry_scores(sheets.of_individuals(ballots))
    points, total = np.bincount(ballots.annotator, scores), len(ballots.items)
    return {
        ballots.names[index]: 100 * float(points[index]) / total
        for index in np.flatnonzero(np.bincount(ballots.annotator) == total)
    }
