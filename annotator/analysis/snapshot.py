"""A study's answers, read at one moment, with the panel's rules applied."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotator.analysis.ballots import Ballots, Mask, code_answers
from annotator.analysis.vote import Tally, tally
from annotator.kinds import kind_of
from annotator.records import Decision, DrawnItem, Phase
from annotator.spec import Task
from annotator.store import events, golds, panel
from annotator.store.panel import Member
from annotator.store.study_file import Store


@dataclass(frozen=True)
class TaskSnapshot:
    """`everyone` holds every item and every answer, those of excluded annotators too."""

    task: Task
    numbers: list[int]
    drawn: list[DrawnItem]
    everyone: Ballots
    members: list[Member]
    quorum: int
    imported: int
    aids: dict[str, int]

    def _from(self, members: list[Member]) -> Mask:
        return np.array([member in members for member in self.members], bool)[self.everyone.annotator]

    def counted(self, *, with_excluded: bool = False) -> tuple[Ballots, Mask]:
        """The answers that count, and which items have their quorum.

        A drop-out lowers the quorum only for the items that they never reached.
        """
        included = [member for member in self.members if with_excluded or not member.excluded]
        gone = [member for member in included if not member.active]
        ballots = self.everyone.of_answers(self._from(included))
        possible = len(included) - len(gone) + self.everyone.of_answers(self._from(gone)).responses()
        return ballots, ballots.responses() >= np.clip(possible, 1, self.quorum)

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
    def votes(self) -> Tally:
        return tally(self.ballots.of_items(self.has_quorum))

    @cached_property
    def counted_items(self) -> list[DrawnItem]:
        return [each for each, keep in zip(self.drawn, self.has_quorum, strict=True) if keep]


def take_snapshot(store: Store, task: Task, phase: Phase = "validation") -> TaskSnapshot:
    drawn = golds.drawn_items(store, task.name, phase)  # items never change, so they need no lock
    answers = golds.counted_answers(store, task.name, phase)
    members = panel.members(store)  # afterwards, so that nobody who answered is missing
    kind = kind_of(task)
    labels, label = code_answers(kind, answers.values)
    item = np.searchsorted(np.array(list(drawn), np.intp), np.array(answers.items, np.intp))
    annotator = np.searchsorted([member.id for member in members], np.array(answers.annotators, np.intp))
    order = np.lexsort((annotator, item))
    ballots = Ballots(
        kind,
        [each.item.id for each in drawn.values()],
        [each.gold for each in drawn.values()],
        np.unique(np.array([each.passage for each in drawn.values()], np.intp), return_inverse=True)[1],
        [member.name for member in members],
        labels,
        item[order],
        annotator[order],
        label[order],
        np.array(answers.seconds, float)[order],
    )
    quorum = min(store.setup.protocol.quorum, store.setup.per_item or store.setup.protocol.quorum)
    return TaskSnapshot(
        task, list(drawn), list(drawn.values()), ballots, members, quorum, answers.imported, answers.aids
    )


def training_scores(store: Store, task: Task) -> dict[str, float]:
    """Of those who have finished training."""
    ballots = take_snapshot(store, task, "training").everyone
    if not len(ballots.label):
        return {}
    points = np.bincount(ballots.annotator, tally(ballots).answer_scores())
    return {
        ballots.names[index]: 100 * float(points[index]) / len(ballots.ids)
        for index in np.flatnonzero(np.bincount(ballots.annotator) == len(ballots.ids))
    }


def decisions(store: Store, task: str) -> dict[str, Decision]:
    return {event.key: store.decode(event.value, Decision) for event in events.standing(store, "decision", task=task)}
