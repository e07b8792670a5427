"""What one file of a study holds that another lacks. Rows are only ever added.

People are matched by name and items by id, not by their number or their place on a list: after a backup is restored,
the study and a packet that is already out can differ in those.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from annotator.core.records import PHASES, Phase
from annotator.core.text import fold
from annotator.labelling import progress
from annotator.store import answers, copying, events, panel, slots
from annotator.store.answers import AnswerRow
from annotator.store.batches import Step, in_steps
from annotator.store.events import Event
from annotator.store.failures import StorageError
from annotator.store.panel import Member
from annotator.store.slots import Standing
from annotator.store.study_file import Store

_BY_ANNOTATOR = {"ready", "handed_in", "note", "flag", "profile", "time"}
_FOR_EVERYONE = {"ready", "note", "opened", "withdrawn", "guidelines"}


def standing_of(store: Store, member: Member, phases: tuple[Phase, ...] = PHASES) -> dict[int, Standing]:
    lists = (progress.list_id(store, task, phase, member) for task in store.tasks for phase in phases)
    return {item: each for own in lists for item, each in slots.standing(store, own).items()}


@dataclass
class Share:
    """One person's part, in the target's numbers. The standings are by item. `strays` answer items that it lacks."""

    member: Member
    offered: dict[int, Standing]
    before: dict[int, Standing]
    new_items: list[int] = field(default_factory=list)
    new_answers: list[AnswerRow] = field(default_factory=list)
    final: dict[int, int] = field(default_factory=dict)
    strays: set[int] = field(default_factory=set)


@dataclass
class Transfer:
    source: Store
    target: Store
    # Those whom the target lacks. Transfers that are made together share this list.
    newcomers: list[Member] = field(default_factory=list)
    shares: list[Share] = field(default_factory=list)
    new_events: list[Event] = field(default_factory=list)

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The target's number for each of the source's items that it has."""
        ours = copying.item_numbers(self.target)
        return {number: ours[key] for key, number in copying.item_numbers(self.source).items() if key in ours}

    @classmethod
    def home(cls, packet: Store, study: Store, newcomers: list[Member] | None = None) -> Self:
        """Only the owner's own work: a packet cannot vouch for a colleague or the coordinator."""
        transfer = cls(packet, study, [] if newcomers is None else newcomers)
        owner = panel.member(packet, packet.setup.owner or "")
        member = transfer._counterpart(owner)
        transfer._add_share(owner, PHASES, whole_lists=member in transfer.newcomers)
        own = (each for each in events.history(packet, actor=owner.name) if each.kind in _BY_ANNOTATOR)
        transfer._add_events(
            [events.resealed(each, actor=member.name) for each in own if each.task in ("", *study.tasks)]
        )
        return transfer

    @classmethod
    def out(cls, source: Store, packet: Store, owner: Member, newcomers: list[Member] | None = None) -> Self:
        """What the owner may see of the study, or of a newer packet."""
        transfer = cls(source, packet, [] if newcomers is None else newcomers)
        for member in panel.members(source):
            transfer._add_share(member, PHASES if member.id == owner.id else ("training",), whole_lists=True)
        history = events.history(source)
        shared = (each for each in history if each.kind in _FOR_EVERYONE or each.actor == owner.name)
        transfer._add_events([each for each in shared if each.kind != "imported"])
        return transfer

    def _counterpart(self, member: Member) -> Member:
        known = [*panel.members(self.target), *self.newcomers]
        for each in known:
            if fold(each.name) == fold(member.name):
                return each
        taken = {each.id for each in known} | panel.taken_ids(self.target)
        self.newcomers.append(Member(max(taken) + 1 if member.id in taken else member.id, member.name))
        return self.newcomers[-1]

    def _add_share(self, theirs: Member, phases: tuple[Phase, ...], *, whole_lists: bool) -> None:
        """Without `whole_lists`, an item that the target did not assign is taken only if it was answered."""
        ours, training_only = self._counterpart(theirs), "validation" not in phases
        numbers, before = self.numbers, standing_of(self.target, ours, phases)
        offered = {numbers[n]: each for n, each in standing_of(self.source, theirs, phases).items() if n in numbers}
        reopened = set() if training_only else self._reopened_since(theirs, ours)
        known = {each.uid for each in answers.given_by(self.target, ours.id, training_only=training_only)}
        share, our_uids = Share(ours, offered, before), {}
        for answer in answers.given_by(self.source, theirs.id, training_only=training_only):
            if answer.item not in numbers:
                share.strays.add(answer.item)
                continue
            resealed = answers.resealed(answer, ours.id, numbers[answer.item])
            our_uids[answer.uid] = resealed.uid
            if resealed.uid not in known:
                share.new_answers.append(resealed)
        for item, each in offered.items():
            if item not in before and (whole_lists or each.uid is not None):
                share.new_items.append(item)
            is_settled = item in reopened or (item in before and before[item].final)
            if each.final and each.uid in our_uids and not is_settled:
                share.final[item] = our_uids[each.uid]
        self.shares.append(share)

    def _reopened_since(self, theirs: Member, ours: Member) -> set[int]:
        """The items whose hand-in the target has reopened, unknown to the source."""
        known = {(each.task, each.at) for each in events.history(self.source, "reopened", actor=theirs.name)}
        reopened = events.history(self.target, "reopened", actor=ours.name)
        tasks = {each.task for each in reopened if (each.task, each.at) not in known} & self.source.tasks.keys()
        lists = (progress.list_id(self.source, task, "validation", theirs) for task in tasks)
        return {self.numbers.get(item, 0) for own in lists for item, _ in slots.items_of(self.source, own)}

    def _add_events(self, offered: list[Event]) -> None:
        known = set(events.history(self.target))
        self.new_events = [each for each in offered if each not in known]

    def has_news(self) -> bool:
        return bool(self.new_events) or any(each.new_answers or each.final or each.strays for each in self.shares)

    def add_people_and_events(self) -> None:
        for member in self.newcomers:
            if panel.add(self.target, member.name, number=member.id) != member:
                raise StorageError("The panel changed meanwhile, so nothing was merged.", "Run it again.")
        events.add(self.target, self.new_events)

    def steps(self) -> Iterator[Step]:
        for share in self.shares:
            who = share.member.id
            listed = ((who, item, share.offered[item].turn) for item in share.new_items)
            yield from (Step(slots=part) for part in in_steps(listed))
            yield from (Step(answers=part) for part in in_steps(share.new_answers))
            yield from (Step(final=part) for part in in_steps((who, *each) for each in share.final.items()))
