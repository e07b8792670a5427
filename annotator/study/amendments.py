"""Amending a study that is under way: its guidelines, its items and its tasks. Each change is logged."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from annotator.chinese.script import traditional
from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.languages import Language, Wording
from annotator.core.records import PHASES, DrawnItem, DrawReport, Logged
from annotator.core.spec import FileSet, Protocol, Task, file_names
from annotator.core.text import fold, listed
from annotator.protocol.load import Loaded, built_in_names, load_protocol
from annotator.readers.sources import DataFolder
from annotator.results.looks import timing
from annotator.sampling import aids
from annotator.sampling.language_work import in_both_scripts, prepared_items
from annotator.sampling.outputs.blinding import named_in
from annotator.sampling.ranking import Earlier, Order, Size
from annotator.sampling.task_files import MissingData, Recipe, draw_task
from annotator.store import events, golds, slots
from annotator.store.study_file import Store, encode
from annotator.study import rounds, sources
from annotator.study.assignment import assign
from annotator.study.create import DrawnStudy, Plan, draw_all, store_task

MAX_GUIDELINES = 200_000


def one_task(store: Store, typed: str | None) -> Task:
    if typed is None and len(store.tasks) > 1:
        raise UserError("The study has several tasks.", f"Name one with --task: {listed(store.tasks, 12)}.")
    return store.task(typed or next(iter(store.tasks)))


def amend_guidelines(store: Store, task: Task, text: str, language: Language | None) -> list[str]:
    """Returns remarks for the coordinator."""
    text = "\n".join(text.splitlines()).strip()
    if not 0 < len(text) <= MAX_GUIDELINES:
        raise UserError(f"Guidelines have 1 to {MAX_GUIDELINES:,} characters.", "Check the file.")
    judged = golds.provenance(store).draws[task.name].outputs
    before = task.guidelines
    named = named_in(text, judged.systems) if judged else []
    remarks = [f"Annotators will see the name of {each} in them." for each in named]
    wording: Wording = text
    if isinstance(before, dict):
        if language is None:
            raise UserError(f"The guidelines of {task.name} are in {listed(before)}.", "Say which this is with --lang.")
        is_converted = "zh-Hans" in before and before.get("zh-Hant") == traditional(before["zh-Hans"])
        kept = {own: each for own, each in before.items() if not (own == "zh-Hant" and is_converted)}
        wording = in_both_scripts(kept | {language: text})
    if wording == before or (isinstance(before, str) and before.strip() == text):
        raise UserError(f"The guidelines of {task.name} say that already.", "Nothing was changed.")
    with store.writing():
        events.record(store, "guidelines", encode(wording), task=task.name)
        events.log(store, Logged("amended_guidelines", task=task.name, timing=timing(store, [task.name])))
    store.follow_changes()
    if isinstance(before, dict) and isinstance(wording, dict):
        unchanged = [own for own, each in before.items() if wording[own] == each]
        remarks += [f"They are as they were in {listed(unchanged)}. Amend those too, with --lang."] if unchanged else []
    return remarks


def add_items(
    store: Store, task: Task, count: Size, data: Path | None = None, protocol: str | None = None
) -> tuple[Logged, int]:
    """The next of the study's own draw. In judging `count` is of prompts, so the items are counted too."""
    rounds.require_latest(store)
    provenance = golds.provenance(store)
    held = [each for phase in PHASES for each in golds.drawn_items(store, task.name, phase).values()]
    earlier = Earlier(held, provenance.draws[task.name])
    past = rounds.Past(shown=set(provenance.shown_earlier))
    order = Order(
        seed=provenance.seed,
        training=sum(pool.training for pool in earlier.report.pools),
        validation=count if count == "all" else earlier.validation + count,
        split=earlier.report.split,
        labelled=earlier.report.labelled,
        shown_before=past.has_shown if past.shown else None,
        earlier=earlier,
    )
    recipe = _found_again(store, _recipe(store, task, data, protocol), order.split, data)
    folder = DataFolder(Path(recipe.root), recipe.task.data.folders, recipe.loose, recipe.options)
    try:
        with files.noting_reads() as read:
            drawn = draw_task(recipe.task, order, folder, check_tags=False)
    except MissingData as error:
        raise UserError(error.problem, "Say where the data is now with --data.") from None
    items = _without_telling_readings(store, task, prepared_items(task, drawn.items))
    with store.writing():
        if golds.provenance(store).draws[task.name] != earlier.report:
            raise UserError("Items were added meanwhile, so these were not.", "See `annotate status`.")
        added = drawn.report.pools[0].validation - earlier.validation
        entry = Logged("added_items", task=task.name, count=added, timing=timing(store, store.tasks))
        golds.add_items(store, task.name, items, (each.passage for each in held))
        _record_draws(store, {task.name: drawn.report}, {})
        sources.record(store, read)
        events.log(store, entry)
        assign(store, [], topping_up=True)
    return entry, len(items)


def _record_draws(store: Store, draws: dict[str, DrawReport], texts: dict[str, str]) -> None:
    known = golds.provenance(store)
    now = structs.replace(known, draws=known.draws | draws, protocol_text=texts | known.protocol_text)
    store.set_meta("provenance", now)


def _without_telling_readings(store: Store, task: Task, drawn: list[DrawnItem]) -> list[DrawnItem]:
    asked = slots.asked_characters(store)
    asked |= aids.asked_characters(each.item for each in drawn if aids.tests_reading(task))
    return [structs.replace(each, item=aids.without_readings(each.item, asked)) for each in drawn] if asked else drawn


def protocol_of(store: Store, named: str | None) -> Loaded:
    own = store.setup.protocol.name
    if named is None and own not in built_in_names():
        raise UserError("The study does not say where its protocol is.", "Name the task's TOML with --protocol.")
    return load_protocol(named or own)


def _recipe(store: Store, task: Task, data: Path | None, protocol: str | None) -> Recipe:
    """A study of format 1 kept none, and needs its protocol again."""
    if store.has_meta(key := golds.recipe_key(task.name)):
        return store.meta(key, Recipe)
    split = golds.provenance(store).draws[task.name].split or None
    [drawn] = draw_all(
        Plan(protocol_of(store, protocol), data, [task.name], training=0, validation=1, split=split)
    ).drawn
    return drawn.recipe


def _found_again(store: Store, recipe: Recipe, split: str, data: Path | None) -> Recipe:
    """The files may have moved: with the study, or to where --data says. Their hashes are checked in the draw."""
    if data and not data.exists():
        raise UserError(f"{data} does not exist.", "Check the path after --data.")
    data = data and data.resolve()
    one_file = data if data and data.is_file() and data.suffix.lower() != ".zip" else None
    folder = one_file.parent if one_file else data
    own = recipe.task.data
    own = structs.replace(
        own,
        splits={split: [str(one_file)] if one_file else _moved(store, own.splits.get(split, []), folder)},
        training=_moved(store, own.training, folder),
        checks=_moved(store, own.checks, folder),
    )
    if folder is None or (one_file and Path(recipe.root).exists()):
        folder = sources.now_at(store, recipe.root)
    return replace(recipe, task=structs.replace(recipe.task, data=own), root=str(folder))


def _moved(store: Store, choices: Sequence[FileSet], folder: Path | None) -> list[FileSet]:
    """A name that is not a whole path follows the recipe's root by itself."""

    def place(name: str) -> str:
        if not Path(name).is_absolute():
            return name
        if folder and (there := folder / Path(name).name).exists():
            return str(there)
        return str(sources.now_at(store, name))

    return [list(map(place, file_names(choice))) for choice in choices]


def add_tasks(store: Store, plan: Plan) -> DrawnStudy:
    """With the study's seed and its rules. `plan` says which tasks, and may give them other counts."""
    provenance, rules = golds.provenance(store), store.setup.protocol
    asked = plan.tasks or [name for name in plan.loaded.protocol.tasks if name not in store.tasks]
    for name in asked or plan.loaded.protocol.tasks:
        if fold(name) in map(fold, store.tasks):
            raise UserError(f"The study has {name} already.", "For more of its items, run `annotate amend items`.")
    protocol = plan.loaded.protocol
    if is_own := protocol.name == rules.name:
        protocol = structs.replace(protocol, training=rules.training, validation=rules.validation)
    _require_fit(protocol, rules, asked)
    loaded = replace(plan.loaded, protocol=structs.replace(protocol, pass_mark_binds=rules.pass_mark_binds))
    data = plan.data or _root_of_others(store, loaded)
    with files.noting_reads() as read:
        plan = replace(plan, loaded=loaded, data=data, tasks=asked, seed=provenance.seed)
        made = draw_all(plan, rounds.Past(shown=set(provenance.shown_earlier)))
    made.per_item = store.setup.per_item
    with store.writing():
        when = timing(store, store.tasks)
        for each in made.drawn:
            store_task(store, replace(each, items=_without_telling_readings(store, each.task, each.items)))
            events.log(
                store, Logged("added_task" if is_own else "added_outside_task", task=each.task.name, timing=when)
            )
        _record_draws(store, {each.task.name: each.report for each in made.drawn}, loaded.texts)
        sources.record(store, {*plan.read, *read})
        assign(store, [], topping_up=True)
    return made


def _require_fit(protocol: Protocol, rules: Protocol, tasks: Sequence[str]) -> None:
    marks = [(each.pass_mark, each.pass_mark_binds) for each in (protocol, rules)]
    if protocol.pass_mark is not None and marks[0] != marks[1]:
        raise UserError(
            f"The pass mark of {protocol.name} is not the study's, and a study has one for all its tasks.",
            "Take it out of the TOML, or make a study of its own.",
        )
    for name in tasks if protocol.name != rules.name else ():
        if fold(name) in map(fold, (*rules.tasks, *rules.extra_tasks)):
            raise UserError(
                f"{rules.name} has a task {name} too, and this one would be scored as that.", "Make a study of its own."
            )


def _root_of_others(store: Store, loaded: Loaded) -> Path | None:
    """Where the study's other tasks of a built-in protocol came from."""
    first = golds.recipe_key(next(iter(store.tasks)))
    if not (loaded.built_in and loaded.protocol.name == store.setup.protocol.name and store.has_meta(first)):
        return None
    root = sources.now_at(store, store.meta(first, Recipe).root)
    return root if root.exists() else None
