"""Validation answers that were collected elsewhere."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from annotator.core.records import Logged
from annotator.core.text import digest
from annotator.labelling import progress
from annotator.readers.sources import Source
from annotator.store import answers, batches, events, golds, panel, slots
from annotator.store.answers import AnswerRow
from annotator.store.batches import Step, in_steps
from annotator.store.panel import Member
from annotator.store.slots import Standing
from annotator.store.study_file import Store, encode, now
from annotator.study import sources
from annotator.study.import_table import Given, HowToRead, Outcome, Own, read_table


@dataclass
class Imported:
    added: int
    outcomes: Counter[Outcome]
    read: str = ""


def import_answers(store: Store, source: Source, how: HowToRead, *, again: bool = False) -> Imported:
    """All rows are checked before any is stored. With `again`, nothing is skipped for having been seen before."""
    golds.require_study(store)
    outcomes: Counter[Outcome] = Counter()
    given, rows, read = read_table(store, source, how, outcomes)
    # The content, not the bytes: the same table saved again is the same import.
    lists = ((owner, [(item, own[item][:2]) for item in sorted(own)]) for owner, own in sorted(given.items()))
    fingerprint = digest(f"[{','.join(map(encode, lists))}]").hex()
    if events.current(store, "imported", key=fingerprint) and not again:
        return Imported(0, Counter({Outcome("imported_before"): rows}), read)
    imported = Imported(0, outcomes, read)

    def record() -> None:
        events.record(store, "imported", source.file_name, key=fingerprint)
        events.log(store, Logged("imported", count=imported.added, file=source.file_name))
        sources.record(store, [source.path])

    batches.apply(store, steps_for(store, given, imported, source="imported", again=again), record)
    imported.outcomes = +outcomes
    return imported


def steps_for(store: Store, given: Given, imported: Imported, *, source: answers.Source, again: bool) -> Iterator[Step]:
    for member in panel.members(store):
        lists = {task: given.get(progress.list_id(store, task, "validation", member)) for task in store.tasks}
        # A workbook knows which of its cells were changed, so only a table can be stale in other ways.
        is_checked = any(lists.values()) and not again
        revised = answers.revised(store, member.id, in_app=source == "workbook") if is_checked else set()
        for task, own in lists.items():
            if own:
                yield from _steps(store, task, member, own, revised, imported, source=source, again=again)


def _steps(
    store: Store,
    task: str,
    member: Member,
    own: Own,
    revised: set[tuple[int, str | None]],
    imported: Imported,
    *,
    source: answers.Source,
    again: bool,
) -> Iterator[Step]:
    """`revised` holds the items and answers that were since replaced. Rows are counted as they go."""
    current = slots.standing(store, progress.list_id(store, task, "validation", member))
    unlisted = Standing(None, None, None, progress.has_handed_in(store, task, member))
    outcomes, name, at = imported.outcomes, member.name, now()
    answer_type = store.kinds[task].answer

    @cache
    def cell_of(content: str | None) -> str | None:
        return content and answer_type.cell(store.answer(task, content))

    revised = {(item, cell_of(content)) for item, content in revised if item in current}
    new: list[AnswerRow] = []
    listing: list[tuple[int, int, int]] = []
    overruled: list[tuple[int, int, int]] = []
    for item, (value, seconds, turn, content) in sorted(own.items()):
        earlier = current.get(item, unlisted)
        answered = earlier.revision is not None
        if answered and value == cell_of(earlier.content):
            outcomes[Outcome("known")] += 1
            continue
        is_empty = value is None and source == "imported"  # a workbook abstains in so many words
        if answered and is_empty:
            outcomes[Outcome("empty_kept_earlier")] += 1
            continue
        if not earlier.final and (item, value) in revised:
            outcomes[Outcome("revised_since", name)] += 1
            continue
        # At revision 0, an empty cell also yields to an answer that is still on its way in a packet.
        revision = 0 if is_empty else (earlier.revision or 0) + 1
        new.append(answers.sealed(member.id, item, revision, content, answers.rounded(seconds), "", source, at, turn))
        if earlier.final and not again:
            outcomes[Outcome("set_aside", name, task)] += 1
            continue
        imported.added += 1
        if earlier is unlisted:
            listing.append((member.id, item, turn))
        if earlier.final:
            overruled.append((member.id, item, new[-1].uid))
            outcomes[Outcome("overruled", name)] += 1
        elif answered:
            outcomes[Outcome("replaced", name)] += 1
        if value is None:
            outcomes[Outcome("abstained")] += 1
    yield from (Step(slots=part) for part in in_steps(listing))
    yield from (Step(answers=part) for part in in_steps(new))
    yield from (Step(final=part, overruling=True) for part in in_steps(overruled))
