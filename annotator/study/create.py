"""Making a study."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from annotator.core import files
from annotator.core.errors import UserError, suggestion
from annotator.core.records import DrawnItem, Phase, Provenance, Setup
from annotator.core.spec import Protocol, Task
from annotator.core.text import fold, listed
from annotator.datasets.cleva import discover
from annotator.protocol.load import Loaded, can_fetch, check_task, default_folder
from annotator.readers.options import DEFAULTS, FileOptions
from annotator.readers.sources import DataFolder
from annotator.sampling.language_work import (
    in_both_scripts,
    marked_if_it_tests_reading,
    prepared_items,
    prepared_task,
    without_telling_readings,
)
from annotator.sampling.outputs.blinding import blind_task
from annotator.sampling.outputs.draw import outputs_in_an_item
from annotator.sampling.ranking import Order, Size
from annotator.sampling.task_files import Drawn, MissingData, draw_task, split_of
from annotator.store import events, golds, panel
from annotator.store.study_file import Store, now
from annotator.study import sources
from annotator.study.assignment import assign
from annotator.study.panel_changes import checked_names
from annotator.study.rounds import Past, read_past, tell_earlier_rounds
from annotator.study.subjects import give_subjects, require_all_given


@dataclass(frozen=True)
class Plan:
    """What the coordinator asked for. None leaves a setting to the protocol."""

    loaded: Loaded
    data: Path | None = None
    tasks: Sequence[str] = ()
    seed: int = 0
    training: int | None = None
    validation: Size | None = None
    split: str | None = None
    after: Sequence[Path] = ()
    per_item: int | None = None
    stratify: str = ""
    subjects: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by annotator
    ask_consent: bool = False
    options: FileOptions = DEFAULTS
    read: Collection[Path] = ()  # the files that `loaded` came from


@dataclass
class DrawnStudy:
    protocol: Protocol
    past: Past
    drawn: list[Drawn] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # why each task that cannot be run was left out
    per_item: int | None = None


def create(path: Path, plan: Plan, annotators: Sequence[str]) -> DrawnStudy:
    files.check_destination(path, overwrite=False)
    names = checked_names(annotators)
    if plan.per_item and plan.per_item > len(names):
        raise UserError(f"--per-item {plan.per_item} is more than the panel of {len(names)}.", "Lower it.")
    with files.noting_reads() as read:
        made = draw_all(plan)
    per_item = plan.per_item or usual_per_item(made) or len(names)
    made.per_item = per_item if per_item < len(names) else None
    ask_consent = plan.ask_consent or bool(made.protocol.consent)
    notes = {each.task.name: made.past.notes.get(each.task.name, []) for each in made.drawn}
    setup = Setup(
        id=secrets.token_hex(16),
        created=now(),
        protocol=made.protocol,
        per_item=made.per_item,
        ask_consent=ask_consent,
        earlier_notes=notes,
    )
    draws = {each.task.name: each.report for each in made.drawn}
    provenance = Provenance(
        seed=plan.seed,
        secret=secrets.token_hex(32),
        protocol_text=plan.loaded.texts,
        draws=draws,
        rounds=made.past.rounds,
        shown_earlier=sorted(made.past.shown),
        earlier_panels=sorted(made.past.names),
    )
    with Store.create(path) as store:
        store.set_meta("setup", setup)
        store.set_meta("provenance", provenance)
        sources.record(store, {*plan.read, *read})
        for each in made.drawn:
            store_task(store, each)
        for name in names:
            panel.add(store, name)
        for name, own in plan.subjects.items():
            give_subjects(store, name, own)
        if plan.subjects:
            require_all_given(store)
        assign(store, panel.members(store))
    tell_earlier_rounds(plan.after, path)
    return made


def usual_per_item(made: DrawnStudy) -> int | None:
    """None is everyone. Without gold the aim is a labelled file, which does not need everyone on every item."""
    return None if any(each.report.labelled for each in made.drawn) else made.protocol.quorum


def store_task(store: Store, drawn: Drawn) -> None:
    golds.add_task(store, drawn.task, drawn.items)
    with suppress(UnicodeEncodeError):  # a path that is not text
        store.set_meta(golds.recipe_key(drawn.task.name), drawn.recipe)
    if not any(item.phase == "training" for item in drawn.items):
        events.record(store, "opened", "there is no training", task=drawn.task.name)


def draw_all(plan: Plan, past: Past | None = None) -> DrawnStudy:
    """Everything that `create` would store, ready to show."""
    loaded = plan.loaded
    root = plan.data or (default_folder(loaded.protocol.name) if loaded.built_in else loaded.folder)
    if plan.data and not root.exists():
        raise UserError(f"{root} does not exist.", "Check the path after --data.")
    protocol, tasks, refused = loaded.protocol, loaded.tasks, dict[str, UserError]()
    if protocol.discover:
        tasks, refused = discover(root, plan.options)
        for name, error in refused.items():
            if fold(name) in map(fold, plan.tasks) or not tasks:
                raise error
        protocol = structs.replace(protocol, tasks=[task.name for task in tasks])
    protocol = structs.replace(
        protocol,
        training=protocol.training if plan.training is None else plan.training,
        validation=plan.validation or protocol.validation,
        consent=in_both_scripts(protocol.consent),
    )
    chosen = _chosen(tasks, plan.tasks or protocol.tasks)
    made = DrawnStudy(
        protocol,
        past or read_past(plan.after),
        refused=[] if plan.tasks else [each.problem for each in refused.values()],
    )
    if len(chosen) == 1 and not loaded.built_in and chosen[0].kind in made.past.kinds:
        made.past.continue_as(chosen[0].name)
    missing: dict[str, MissingData] = {}
    for task in chosen:
        try:
            made.drawn.append(_draw(task, plan, made, root, alone=len(chosen) == 1))
        except MissingData as error:
            if task.optional and not plan.tasks:
                made.skipped.append(task.name)
            else:
                missing[task.name] = error
    if missing or not made.drawn:
        raise _missing_data(missing, loaded, some_found=bool(made.drawn))
    made.drawn = without_telling_readings(made.drawn)
    return made


def _chosen(tasks: list[Task], asked: Sequence[str]) -> list[Task]:
    known = {fold(task.name) for task in tasks}
    for name in asked:
        if fold(name) not in known:
            raise UserError(f"The protocol has no task '{name}'.", suggestion(name, (task.name for task in tasks)))
    return [task for task in tasks if fold(task.name) in map(fold, asked)]


def _draw(task: Task, plan: Plan, made: DrawnStudy, root: Path, *, alone: bool) -> Drawn:
    if plan.stratify:
        tag = next((each for each in task.data.tags if fold(each) == fold(plan.stratify)), plan.stratify)
        check_task(task := structs.replace(task, data=structs.replace(task.data, stratify=tag)))
    split = split_of(task, plan.split)
    labelled = bool(task.data.gold) and split not in task.data.unlabelled
    source = task
    if root.is_file() and root.suffix.lower() != ".zip":
        if not alone:
            raise UserError(f"{root} is one file, for several tasks.", "Name their folder, or one task with --task.")
        source = structs.replace(task, data=structs.replace(task.data, splits={split: [root.name]}))
        root = root.parent
    shown_before = made.past.has_shown if made.past.shown else None
    tries = 2 if made.protocol.pass_mark_binds and not task.data.outputs else 1
    asked: dict[Phase, Size | None] = {"training": plan.training, "validation": plan.validation}
    order = Order(
        seed=plan.seed,
        training=made.protocol.training * tries,
        validation=made.protocol.validation,
        split=split,
        labelled=labelled,
        or_fewer=tuple(phase for phase, count in asked.items() if made.protocol.or_fewer and count is None),
        shown_before=shown_before,
        tries=tries,
    )
    options = FileOptions(
        plan.options.encodings,
        [*plan.options.headers, *filter(None, [task.data.header])],
        [*plan.options.sheets, *filter(None, [task.data.sheet])],
    )
    drawn = draw_task(
        source, order, DataFolder(root, task.data.folders, alone, options), check_tags=not plan.loaded.built_in
    )
    # The coordinator's own wording wins over an earlier round's; a built-in protocol's does not.
    if task.name in made.past.guidelines and (plan.loaded.built_in or not task.guidelines):
        task = structs.replace(task, guidelines=made.past.guidelines[task.name])
    # Where the files lay is of no use to annotators, and may name the coordinator's folders.
    task = structs.replace(
        task, data=structs.replace(task.data, splits={}, training=[], training_for={}, reserve=[], folders=[])
    )
    if task.data.outputs:
        task = blind_task(task, outputs_in_an_item(task))
    task = marked_if_it_tests_reading(task, drawn.items)
    items = _with_second_try(drawn.items) if made.protocol.pass_mark_binds else drawn.items
    return replace(drawn, task=prepared_task(task), items=prepared_items(task, items))


def _with_second_try(items: list[DrawnItem]) -> list[DrawnItem]:
    """The later half of the training items that have a gold."""
    marked = [each.item.id for each in items if each.phase == "training" and each.gold]
    kept_back = set(marked[(len(marked) + 1) // 2 :])
    return [structs.replace(each, phase="retry") if each.item.id in kept_back else each for each in items]


def _missing_data(missing: dict[str, MissingData], loaded: Loaded, *, some_found: bool) -> UserError:
    first, *others = list(missing) or [""]
    problem = missing[first].problem if first else "None of the protocol's tasks has its data."
    if others:
        problem += f" The files of {listed(others, 10)} are missing too."
    name = loaded.protocol.name
    is_fetched = loaded.built_in and can_fetch(name, missing[first].file if first else "*")
    fetch = f"Run `annotate fetch {name}`, or name" if is_fetched else "Name"
    return UserError(problem, f"{fetch} the folder with --data{', or choose tasks with --task' if some_found else ''}.")
