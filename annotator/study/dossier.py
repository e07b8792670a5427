"""Everything that the report says, gathered in one record."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, structs

from annotator.analysis.baseline import analyse
from annotator.analysis.result import Exclusion, Result
from annotator.analysis.snapshot import decisions
from annotator.kinds import kind_of
from annotator.protocol.items import field_text
from annotator.records import DrawReport, Item, Round, Setup
from annotator.spec import Task
from annotator.store import events, golds, panel
from annotator.store.connection import Store
from annotator.study import rounds
from annotator.study.status import flags
from annotator.text import masker, shortened


class Remark(Struct, frozen=True):
    """A note, a flag or a ruling, with the start of its item's text."""

    task: str
    item: str
    source_id: str
    excerpt: str
    author: str
    text: str


class Dossier(Struct, frozen=True):
    result: Result
    setup: Setup
    seed: int
    version: str
    tasks: dict[str, Task]
    draws: dict[str, DrawReport]
    panel: int
    withdrawn: int
    consented: int
    details: dict[str, str]
    background: dict[str, dict[str, int]]
    notes: list[Remark]
    feedback: list[Remark]
    rounds: list[Round]
    log: list[str]


def describe(store: Store, details: Mapping[str, str | None]) -> dict[str, str]:
    """Record what only the coordinator knows, and return all that is recorded."""
    with golds.require_study(store).writing():
        for key, value in details.items():
            if value is not None:
                events.record(store, "detail", value.strip(), key=key)
    return {event.key: event.value for event in events.standing(store, "detail")}


def dossier(store: Store, tasks: Sequence[str] = (), *, real_names: bool = False) -> Dossier:
    from importlib import metadata

    result, provenance, members = (
        analyse(store, tasks=tasks, detail=True),
        golds.provenance(store),
        panel.members(store),
    )
    aliases = {
        m.name: m.name if real_names else f"{'Simulated' if m.simulated else 'Annotator'} {m.id}" for m in members
    }
    masked = masker(aliases)
    result.excluded = [Exclusion(aliases[each.name], masked(each.reason)) for each in result.excluded]
    notes, feedback = [], []
    for scored in result.tasks:
        if scored.detail:
            people = [structs.replace(each, name=aliases[each.name]) for each in scored.detail.annotators]
            scored.detail = structs.replace(scored.detail, annotators=people)
        own_notes, own_feedback = _remarks(store, store.tasks[scored.task], aliases, masked)
        notes += own_notes
        feedback += own_feedback
    background: dict[str, Counter[str]] = {}
    for event in events.standing(store, "profile"):
        background.setdefault(event.key, Counter())[masked(event.value)] += 1
    this_round = structs.replace(rounds.round_of(store, result), path="")
    return Dossier(
        result,
        store.setup,
        provenance.seed,
        metadata.version("annotate"),
        {each.task: store.tasks[each.task] for each in result.tasks},
        provenance.draws,
        len(members),
        sum(member.withdrawn for member in members),
        background.pop("consent", Counter()).total(),
        {event.key: event.value for event in events.standing(store, "detail")},
        {question: dict(sorted(given.items())) for question, given in background.items()},
        notes,
        feedback,
        [*map(rounds.refreshed, provenance.rounds), this_round] if provenance.rounds else [],
        [f"{event.at[:10]}: {masker(aliases, shortest=1)(event.value)}" for event in events.history(store, "log")],
    )


def _remarks(
    store: Store, task: Task, aliases: dict[str, str], masked: Callable[[str], str]
) -> tuple[list[Remark], list[Remark]]:
    both = golds.drawn_items(store, task.name, "training") | golds.drawn_items(store, task.name, "validation")
    drawn = {each.item.id: each for each in both.values()}

    def remark(item: str, author: str, text: str) -> Remark:
        each = drawn.get(item)
        source_id = "" if each is None or each.origin.source_id is None else str(each.origin.source_id)
        return Remark(task.name, item, source_id, _excerpt(each.item) if each else "", author, text)

    written = sorted(events.standing(store, "note", task=task.name), key=lambda event: (event.key, event.at))
    notes = [remark("", "An earlier round", masked(text)) for text in store.setup.earlier_notes.get(task.name, [])]
    notes += [remark(event.key, aliases[event.actor], masked(event.value)) for event in written]
    feedback = [
        remark(flag.item, aliases[flag.annotator], f"Flagged: {masked(flag.comment)}")
        for flag in flags(store)
        if flag.task == task.name
    ]
    for item, ruling in decisions(store, task.name).items():
        value = kind_of(task).shown(ruling.value, drawn[item].item.options, "zh-Hans") if ruling.value else ""
        done = {"settle": f"Settled as {value}", "correct": f"Gold corrected to {value}", "drop": "Dropped"}
        feedback.append(remark(item, "Coordinator", f"{done[ruling.action]}: {masked(ruling.reason)}"))
    return notes, sorted(feedback, key=lambda each: each.item)


def _excerpt(item: Item) -> str:
    return shortened(" / ".join(map(field_text, item.fields.values())), 80)
