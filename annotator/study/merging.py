"""Merging packets into the study, or a newer packet into one's own."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from annotator.core.errors import UserError
from annotator.core.records import Item, Logged
from annotator.core.text import fold
from annotator.labelling import progress
from annotator.store import answers, batches, copying, events, golds, panel, people, slots
from annotator.store.panel import Member
from annotator.store.study_file import Store
from annotator.study.packets import bring_up_to_date, open_packet, refusal
from annotator.study.transfer import Share, Transfer, standing_of


@dataclass
class Outcome:
    """What became of one person's answers. The lists hold item ids.

    An answer that differs from the one that counts is set aside, for a hand-in or for another answer.
    """

    name: str
    added: int = 0
    changed: list[str] = field(default_factory=list)
    after_hand_in: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    handed_in: int = 0
    strays: int = 0  # answers to items that the study lacks
    by_other_guidelines: Counter[str] = field(default_factory=Counter)  # new validation answers, by task


@dataclass
class Merged:
    """`left_out` counts, by name, colleagues' answers that the packets hold and the study lacks."""

    answers: int
    events: int
    outcomes: list[Outcome]
    rejoined: list[str]
    left_out: dict[str, int]
    opened: list[str]


def merge(store: Store, paths: Sequence[Path]) -> Merged:
    """All the files, or none. Of two hand-ins by one person, the first to arrive stands, or else the earlier."""
    batches.finish(store)
    merged = _merge(store, paths)
    people.sweep(store)
    return merged


def _merge(store: Store, paths: Sequence[Path]) -> Merged:
    material, is_study = copying.fingerprints(store), store.setup.owner is None
    closed = [task for task in store.tasks if not progress.is_open(store, task)]
    newcomers: list[Member] = []
    with ExitStack() as stack:
        packets = sorted((stack.enter_context(open_packet(store, path, material)) for path in paths), key=_hand_ins)
        if not is_study:
            stack.enter_context(store.writing())
            for packet in (*packets, *packets):  # twice, so that each has the names of all the others
                bring_up_to_date(store, packet, packet.setup.owner or "")
        transfers = [
            Transfer.home(packet, store, newcomers)
            if is_study
            else Transfer.out(packet, store, panel.member(packet, packet.setup.owner or ""), newcomers)
            for packet in packets
        ]
        shares: dict[Member, list[Share]] = {}
        for transfer in transfers:
            _check_answers(transfer)
            for share in transfer.shares:
                shares.setdefault(share.member, []).append(share)
        new = {who: len({each.uid for share in own for each in share.new_answers}) for who, own in shares.items()}

        def record() -> None:
            for transfer in transfers:
                transfer.add_people_and_events()
            if is_study:
                _log(store, newcomers, {who: new[who] for who, own in shares.items() if _brings_work(own)})
                progress.open_where_ready(store)

        batches.apply(store, chain.from_iterable(each.steps() for each in transfers), record)
        outcomes = {member: _outcome(store, member, own) for member, own in shares.items()}
        for transfer in transfers if is_study else ():
            for share in transfer.shares:
                outcomes[share.member].by_other_guidelines |= _by_other_guidelines(transfer, share)
        for outcome in outcomes.values():
            for task, count in outcome.by_other_guidelines.items():
                events.log(store, Logged("other_guidelines", outcome.name, task, count))
        return Merged(
            answers=sum(new.values()),
            events=len({event for each in transfers for event in each.new_events}),
            outcomes=list(outcomes.values()),
            rejoined=[member.name for member in newcomers] if is_study else [],
            left_out=_left_out(store, transfers) if is_study else {},
            opened=[task for task in closed if progress.is_open(store, task)],
        )


def _hand_ins(packet: Store) -> list[str]:
    return sorted(event.at for event in events.history(packet, "handed_in"))


def _brings_work(shares: list[Share]) -> bool:
    return any(share.new_answers or share.final for share in shares)


def _log(store: Store, newcomers: list[Member], new_answers: dict[Member, int]) -> None:
    for member in newcomers:
        events.log(store, Logged("joined", member.name))
    for member, count in new_answers.items():
        events.log(store, Logged("merged", member.name, count=count))


def _check_answers(transfer: Transfer) -> None:
    packet = transfer.source
    given = [each for share in transfer.shares for each in share.new_answers if each.content is not None]
    for task, number in packet.task_ids.items() if given else ():
        items = {transfer.numbers.get(n): item for n, item in slots.shown_items(packet, number).items()}
        if not all(_is_possible(packet, task, each.content, items[each.item]) for each in given if each.item in items):
            raise refusal(packet, "holds an answer that the app could not have taken", "Ask for it to be sent again.")


def _is_possible(packet: Store, task: str, content: str | None, item: Item) -> bool:
    answer_type = packet.kinds[task].answer
    try:
        answer = packet.answer(task, content)
        return bool(answer_type.from_entry(answer_type.to_entry(answer), item) == answer)
    except UserError:
        return False


def _outcome(store: Store, member: Member, shares: list[Share]) -> Outcome:
    before = shares[0].before
    after = standing_of(store, member) if _brings_work(shares) or any(each.new_items for each in shares) else before
    outcome = Outcome(member.name, strays=max(len(each.strays) for each in shares))
    changed, set_aside = set(), set()
    for item, now in after.items():
        was = before.get(item)
        outcome.handed_in += now.final and not (was and was.final)
        if was is None or was.uid is None:
            outcome.added += now.uid is not None
        elif was.content != now.content:
            changed.add(item)
    for share in shares:
        set_aside |= {
            n for n, each in share.offered.items() if each.uid is not None and each.content != after[n].content
        }
    ids = slots.item_ids(store) if changed or set_aside else []
    outcome.changed = [ids[item - 1] for item in sorted(changed)]
    for item in sorted(set_aside):
        (outcome.after_hand_in if after[item].final else outcome.superseded).append(ids[item - 1])
    return outcome


def _by_other_guidelines(transfer: Transfer, share: Share) -> Counter[str]:
    """At least so many. A packet does not record when an amendment reached it, only when it was made."""
    packet, study = transfer.source, transfer.target
    given_at = {each.item: each.at for each in sorted(share.new_answers, key=lambda each: each.revision)}
    counts: Counter[str] = Counter()
    for name in packet.tasks.keys() & study.tasks.keys():
        versions = [*packet.earlier_guidelines(name), packet.tasks[name].guidelines]
        amended_at = sorted(each.at for each in events.history(packet, "guidelines", task=name))
        differs = [each != study.tasks[name].guidelines for each in versions]
        for item in given_at.keys() & golds.item_numbers(study, name, "validation") if any(differs) else ():
            counts[name] += differs[bisect(amended_at, given_at[item])]
    return +counts


def _left_out(store: Store, transfers: list[Transfer]) -> dict[str, int]:
    ours = {fold(member.name): member for member in panel.members(store)}
    lacking: dict[str, set[int]] = {}
    for transfer in transfers:
        packet = transfer.source
        for theirs in panel.members(packet):
            if theirs.name != packet.setup.owner and (given := list(answers.given_by(packet, theirs.id))):
                member = ours.get(fold(theirs.name))
                known = standing_of(store, member, ("training",)) if member else {}
                numbers = {transfer.numbers[each.item] for each in given if each.item in transfer.numbers}
                items = {item for item in numbers if item not in known or known[item].uid is None}
                lacking.setdefault(theirs.name, set()).update(items)
    return {name: len(items) for name, items in lacking.items() if items}
