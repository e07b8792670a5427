"""Everything that the report says, gathered in one record."""

from collections import Counter
from collections.abc import Sequence
from importlib import metadata

from msgspec import Struct, structs

from annotator.core.records import PHASES, Answer, DrawnItem, DrawReport, Item, Round, Setup, field_text
from annotator.core.spec import Task
from annotator.core.text import counted, fold, shortened
from annotator.results import log, rounds
from annotator.results.baseline import analyse
from annotator.results.record import Exclusion, Result
from annotator.store import events, golds, panel
from annotator.store.flags import flags
from annotator.store.golds import decisions
from annotator.store.study_file import Store

SMALLEST_GROUP = 5


class Background(Struct, frozen=True):
    name: str
    question: str
    answer: str


class Remark(Struct, frozen=True):
    """A note, a flag or a ruling, with the start of its item's text."""

    task: str
    item: str
    source_id: str
    excerpt: str
    author: str
    text: str


class ReportFacts(Struct, frozen=True, kw_only=True):
    result: Result
    setup: Setup
    seed: int
    version: str
    real_names: bool
    tasks: dict[str, Task]
    draws: dict[str, DrawReport]
    panel: int
    withdrawn: int
    consented: int
    details: dict[str, str]
    background: dict[str, dict[str, int]]
    backgrounds: list[Background]
    note_counts: dict[str, int]
    notes: list[Remark]
    feedback: list[Remark]
    rounds: list[Round]
    log: list[str]


def report_facts(store: Store, tasks: Sequence[str] = (), *, real_names: bool = False) -> ReportFacts:
    """Without `real_names` it holds no name, and no text that was typed by or about one person."""
    result = analyse(store, tasks=tasks, detail=True)
    provenance, members = golds.provenance(store), panel.members(store)
    called = {member.name: member.name if real_names else member.pseudonym for member in members}
    result.excluded = [Exclusion(called[each.name], each.reason if real_names else "") for each in result.excluded]
    result.rounds = []
    for scored in result.tasks:
        if scored.detail:
            people = [structs.replace(each, name=called[each.name]) for each in scored.detail.annotators]
            scored.detail = structs.replace(scored.detail, annotators=people)
    specs = {each.task: store.tasks[each.task] for each in result.tasks}
    notes = [remark for task in specs.values() for remark in _notes(store, task)]
    profiles = events.standing(store, "profile")
    backgrounds = [Background(each.actor, each.key, each.value) for each in profiles if each.key != "consent"]
    all_rounds = [*map(rounds.refreshed, provenance.rounds), rounds.round_of(store, result)]
    return ReportFacts(
        result=result,
        setup=structs.replace(store.setup, earlier_notes={}),
        seed=provenance.seed,
        version=metadata.version("annotate"),
        real_names=real_names,
        tasks=specs,
        draws=provenance.draws,
        panel=len(members),
        withdrawn=sum(member.withdrawn for member in members),
        consented=len(profiles) - len(backgrounds),
        details={event.key: event.value for event in events.standing(store, "detail")},
        background=_counted(backgrounds, least=1 if real_names else SMALLEST_GROUP),
        backgrounds=backgrounds if real_names else [],
        note_counts=dict(Counter(each.task for each in notes)),
        notes=notes if real_names else [],
        feedback=[remark for task in specs.values() for remark in _feedback(store, task, real_names=real_names)],
        rounds=[structs.replace(each, path="") for each in all_rounds] if provenance.rounds else [],
        log=[
            f"{at[:10]}: {log.in_full(entry) if real_names else log.for_publishing(entry, called)}"
            for at, entry in events.logged(store)
        ],
    )


def _counted(backgrounds: list[Background], least: int) -> dict[str, dict[str, int]]:
    """For each question, the answers that enough people gave, each in its commonest spelling."""
    alike: dict[tuple[str, str], Counter[str]] = {}
    for each in backgrounds:
        alike.setdefault((each.question, fold(each.answer)), Counter())[each.answer] += 1
    counts: dict[str, dict[str, int]] = {}
    for (question, _), spellings in sorted(alike.items()):
        if spellings.total() >= least:
            counts.setdefault(question, {})[spellings.most_common(1)[0][0]] = spellings.total()
    return counts


def _items(store: Store, task: Task) -> dict[str, DrawnItem]:
    return {each.item.id: each for phase in PHASES for each in golds.drawn_items(store, task.name, phase).values()}


def _remark(task: Task, drawn: DrawnItem | None, author: str, text: str) -> Remark:
    if drawn is None:
        return Remark(task.name, "", "", "", author, text)
    source_id = "" if drawn.origin.source_id is None else str(drawn.origin.source_id)
    return Remark(task.name, drawn.item.id, source_id, _excerpt(drawn.item), author, text)


def _notes(store: Store, task: Task) -> list[Remark]:
    written = sorted(events.standing(store, "note", task=task.name), key=lambda event: (event.key, event.at))
    drawn = {each.item.id: each for each in golds.drawn_items(store, task.name, "training").values()}
    earlier = [_remark(task, None, "An earlier round", text) for text in store.setup.earlier_notes.get(task.name, [])]
    return earlier + [_remark(task, drawn.get(event.key), event.actor, event.value) for event in written]


def _feedback(store: Store, task: Task, *, real_names: bool) -> list[Remark]:
    """Which items were flagged or ruled on is always told; by whom and why, only with real names."""
    raised, rulings = [flag for flag in flags(store) if flag.task == task.name], decisions(store, task.name)
    drawn = _items(store, task) if raised or rulings else {}
    if real_names:
        remarks = [_remark(task, drawn.get(flag.item), flag.annotator, f"Flagged: {flag.comment}") for flag in raised]
    else:
        counts = Counter(flag.item for flag in raised).items()
        remarks = [_remark(task, drawn.get(item), counted(count, "annotator"), "Flagged") for item, count in counts]
    for item, ruling in rulings.items():
        value = "" if ruling.value is None else _shown(store, task, ruling.value, drawn[item].item)
        done = {"settle": f"Settled as {value}", "correct": f"Gold corrected to {value}", "drop": "Dropped"}
        reason = f": {ruling.reason}" if real_names else ""
        remarks.append(_remark(task, drawn[item], "Coordinator", done[ruling.action] + reason))
    return sorted(remarks, key=lambda each: each.item)


def _shown(store: Store, task: Task, answer: Answer, item: Item) -> str:
    return store.kinds[task.name].answer.label(answer, item.options).shown("zh-Hans")


def _excerpt(item: Item) -> str:
    return shortened(" / ".join(map(field_text, item.fields.values())), 80)
