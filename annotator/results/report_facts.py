"""Everything that the report says, gathered in one record."""

from collections import Counter
from collections.abc import Sequence
from importlib import metadata
from pathlib import PurePath

from msgspec import Struct, structs

from annotator.core.languages import Wording
from annotator.core.records import PHASES, Answer, DrawnItem, DrawReport, Item, Logged, Round, Setup
from annotator.core.spec import Task
from annotator.core.text import counted, fold
from annotator.results import log, rounds
from annotator.results.baseline import analyse
from annotator.results.conduct import Conduct, conduct
from annotator.results.record import Exclusion, Result
from annotator.store import events, golds, panel, predictions
from annotator.store.flags import flags
from annotator.store.golds import decisions
from annotator.store.study_file import Store

SMALLEST_GROUP = 5


class Background(Struct, frozen=True):
    name: str
    question: str
    answer: str


class Remark(Struct, frozen=True):
    """A note, a flag or a ruling. One on the whole task has no item."""

    task: str
    drawn: DrawnItem | None
    author: str
    text: str


class ReportFacts(Struct, frozen=True, kw_only=True):
    """`lost_rounds` has the file's name for each earlier round that was not found, by the round's number."""

    result: Result
    conduct: Conduct
    setup: Setup
    seed: int
    version: str
    real_names: bool
    tasks: dict[str, Task]
    earlier_guidelines: dict[str, list[Wording]]
    draws: dict[str, DrawReport]
    panel_answers: dict[str, Wording]
    rankings: dict[str, Wording]  # how the systems of each task of judging are scored
    details: dict[str, str]
    background: dict[str, dict[str, int]]
    backgrounds: list[Background]
    notes: list[Remark]
    feedback: list[Remark]
    rounds: list[Round]
    lost_rounds: dict[int, str]
    log: list[str]


def names_to_publish(store: Store, *, real_names: bool) -> dict[str, str]:
    return {member.name: member.name if real_names else member.pseudonym for member in panel.members(store)}


def report_facts(store: Store, tasks: Sequence[str] = (), *, real_names: bool = False) -> ReportFacts:
    """Without `real_names` it holds no name, and no text that was typed by or about one person."""
    result = analyse(store, tasks=tasks, detail=True)
    provenance, called = golds.provenance(store), names_to_publish(store, real_names=real_names)
    result.excluded = [Exclusion(called[each.name], each.reason if real_names else "") for each in result.excluded]
    result.rounds = []
    for scored in result.tasks:
        if scored.detail:
            people = [structs.replace(each, name=called[each.name]) for each in scored.detail.annotators]
            scored.detail = structs.replace(scored.detail, annotators=people)
        if scored.judging:
            checks = [structs.replace(each, name=called[each.name]) for each in scored.judging.checks]
            scored.judging = structs.replace(scored.judging, checks=checks)
    specs = {each.task: store.tasks[each.task] for each in result.tasks}
    profiles = events.standing(store, "profile")
    backgrounds = [Background(each.actor, each.key, each.value) for each in profiles if each.key != "consent"]
    earlier = [(each, rounds.refreshed(each, store.path)) for each in provenance.rounds]
    all_rounds = [*(now or then for then, now in earlier), rounds.round_of(store, result)]
    models = predictions.all_models(store)

    def worded(entry: Logged) -> str:
        return (
            log.in_full(entry) if real_names else log.for_publishing(log.without_removed_model(entry, models), called)
        )

    return ReportFacts(
        result=result,
        conduct=conduct(store, list(specs)),
        setup=structs.replace(store.setup, earlier_notes={}),
        seed=provenance.seed,
        version=metadata.version("annotate"),
        real_names=real_names,
        tasks=specs,
        earlier_guidelines={name: store.earlier_guidelines(name) for name in specs},
        draws=provenance.draws,
        panel_answers={name: store.kinds[name].reducer.sentence for name in specs},
        rankings={name: own.sentence for name in specs if specs[name].outputs and (own := store.kinds[name].ranker)},
        details={event.key: event.value for event in events.standing(store, "detail")},
        background=_counted(backgrounds, least=1 if real_names else SMALLEST_GROUP),
        backgrounds=backgrounds if real_names else [],
        notes=[remark for task in specs.values() for remark in _notes(store, task)] if real_names else [],
        feedback=[remark for task in specs.values() for remark in _feedback(store, task, real_names=real_names)],
        rounds=[structs.replace(each, path="") for each in all_rounds] if earlier else [],
        lost_rounds={number: PurePath(then.path).name for number, (then, now) in enumerate(earlier, 1) if not now},
        log=[f"{at[:10]}: {worded(entry)}" for at, entry in events.logged(store) if entry.task in ("", *specs)],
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


def _notes(store: Store, task: Task) -> list[Remark]:
    written = sorted(events.standing(store, "note", task=task.name), key=lambda event: (event.key, event.at))
    drawn = {each.item.id: each for each in golds.drawn_items(store, task.name, "training").values()}
    earlier = store.setup.earlier_notes.get(task.name, [])
    return [Remark(task.name, None, "An earlier round", text) for text in earlier] + [
        Remark(task.name, drawn.get(event.key), event.actor, event.value) for event in written
    ]


def _feedback(store: Store, task: Task, *, real_names: bool) -> list[Remark]:
    """Which items were flagged or ruled on is always told; by whom and why, only with real names."""
    raised, rulings = [flag for flag in flags(store) if flag.task == task.name], decisions(store, task.name)
    drawn = _items(store, task) if raised or rulings else {}
    if real_names:
        remarks = [(flag.item, flag.annotator, f"Flagged: {flag.comment}") for flag in raised]
    else:
        counts = Counter(flag.item for flag in raised).items()
        remarks = [(item, counted(count, "annotator"), "Flagged") for item, count in counts]
    for item, ruling in rulings.items():
        value = "" if ruling.value is None else _shown(store, task, ruling.value, drawn[item].item)
        done = {"settle": f"Settled as {value}", "correct": f"Gold corrected to {value}", "drop": "Dropped"}
        remarks.append((item, "Coordinator", done[ruling.action] + (f": {ruling.reason}" if real_names else "")))
    return [Remark(task.name, drawn.get(item), *said) for item, *said in sorted(remarks, key=lambda each: each[0])]


def _shown(store: Store, task: Task, answer: Answer, item: Item) -> str:
    return store.kinds[task.name].answer.label(answer, item.options).shown("zh-Hans")
