"""Adding models to a study, and taking them out."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotator.comparison.answers import answers_of
from annotator.comparison.file_names import FileNames
from annotator.comparison.files import read_predictions
from annotator.comparison.files.tables import Asked
from annotator.comparison.join import join
from annotator.comparison.runs import Part, as_one, sort_into_runs
from annotator.comparison.same_split import fit_the_golds
from annotator.core.errors import UserError
from annotator.core.options import Way
from annotator.core.outputs import OTHER_ORDER, id_and_turn
from annotator.core.records import DrawnItem, Logged, ModelAnswer
from annotator.core.text import digest, fold, listed, printable, shortened
from annotator.readers.sources import Source
from annotator.store import events, golds, predictions
from annotator.store.study_file import Store
from annotator.study import sources


@dataclass(frozen=True, kw_only=True)
class Added:
    """One model's answers on one task, by item. `home` is a hash of the folder, if its name came from its files."""

    model: str
    task: str
    files: list[Source]
    form: str
    answers: dict[int, ModelAnswer]
    replaces: bool
    home: str = ""


def add_models(
    store: Store,
    files: Sequence[Source],
    columns: Asked,
    *,
    tasks: Sequence[str] = (),
    name: str | None = None,
    way: Way | None = None,
    same_split: bool = False,
) -> tuple[list[Added], list[str]]:
    """Store every run in the files, or none, in place of earlier ones. Also returns remarks on what was skipped."""
    chosen = [task.name for task in store.chosen_tasks(tasks)]
    drawn = {task: golds.drawn_items(store, task, "validation") for task in store.tasks}
    parts = read_predictions(files, columns)
    names = FileNames([source for source, _ in parts], store.tasks.values(), store.setup.protocol.name)
    column = columns.prediction or columns.reply or ""
    found = sort_into_runs(parts, names, drawn, chosen, None if name is None else _checked(name), column)
    for (_, task), own in found.runs.items():
        _refuse_own_sides(store, task, own)
    homes = {model: digest(folder.resolve(), column).hex() for model, folder in found.homes.items()}
    added = [
        replace(_read(store, called, task, own, drawn[task], way, same_split=same_split), home=homes.get(called, ""))
        for (model, task), parts in found.runs.items()
        for called, own in _by_order(_checked(model), parts, is_judging=len(store.tasks[task].outputs) > 1).items()
    ]
    _refuse_lookalikes([each.model for each in added])
    with store.writing():
        earlier_homes = {entry.model: entry.home for _, entry in events.logged(store) if entry.action == "compared"}
        stored = {task: predictions.of_task(store, task) for task in store.tasks} if homes else {}
        for each in added:
            if each.home and each.home != earlier_homes.get(each.model, each.home):
                _refuse_namesake(each, {task: own[each.model] for task, own in stored.items() if each.model in own})
            if not any((own.model, own.task) == (each.model + OTHER_ORDER, each.task) for own in added):
                predictions.forget(store, each.model + OTHER_ORDER, each.task)
            _keep(store, each)
        sources.record(store, [each.path for each in files])
    return added, found.remarks


def _refuse_own_sides(store: Store, task: str, parts: list[Part]) -> None:
    """Its left and right need not be those of the study's items."""
    judged = golds.provenance(store).draws[task].outputs
    systems = set(map(fold, judged.systems)) if judged else set()
    for source, read in parts if systems else ():
        if any(len(systems.intersection(map(fold, each.texts.values()))) > 1 for each in read.records):
            raise UserError(
                f"{source.name} names the systems on each side, so it is compared with a table like itself.",
                "Run `annotate export --format judgements --out panel.csv`, and add --answers panel.csv --kind KIND.",
            )


def _by_order(model: str, parts: list[Part], *, is_judging: bool) -> dict[str, list[Part]]:
    """The answers that were given with the outputs turned are a run of their own."""
    if not is_judging:
        return {model: parts}
    found: dict[str, list[Part]] = {model: [], model + OTHER_ORDER: []}
    for source, read in parts:
        keyed = [(*id_and_turn(record.key), record) for record in read.records]
        for turn, own in enumerate(found.values()):
            if records := [replace(record, key=key) for key, turned, record in keyed if turned == turn]:
                own.append((source, replace(read, records=records)))
    if not found[model]:
        raise UserError(f"{parts[0][0].name} has only the requests in the other order.", "Give the rest with it.")
    return {called: own for called, own in found.items() if own}


def _checked(model: str) -> str:
    if not model.strip() or printable(model) != model or "\n" in model or len(model) > 80:
        raise UserError(
            f"A model's name is one line of up to 80 characters, unlike '{shortened(model)}'.", "Change it."
        )
    if re.match(r"(human|人类|人類)\b", fold(model)):
        raise UserError(f"'{model}' would read as the human row.", "Give the model another name.")
    return model.strip()


def _refuse_lookalikes(models: list[str]) -> None:
    first: dict[str, str] = {}
    for model in models:
        if first.setdefault(fold(model), model) != model:
            raise UserError(f"'{first[fold(model)]}' and '{model}' may be one model.", "Spell its name in one way.")


def _refuse_namesake(run: Added, stored: dict[str, dict[int, ModelAnswer]]) -> None:
    """A name that was only taken from a file must not change another model's predictions."""
    earlier = stored.get(run.task, {})
    if stored and any(item not in earlier or earlier[item].value != each.value for item, each in run.answers.items()):
        raise UserError(
            f"{run.files[0].name} would be taken as {run.model}'s, but the study has a {run.model} from other files.",
            "Pass --name: the same name if it is that model, or else a new one.",
        )


def _read(
    store: Store,
    model: str,
    task: str,
    parts: list[Part],
    drawn: dict[int, DrawnItem],
    way: Way | None,
    *,
    same_split: bool,
) -> Added:
    read, files = as_one(model, parts, drawn), [source for source, _ in parts]
    called = listed((each.name for each in files), 3, longest=200)
    if read.records[0].model or len(store.tasks) > 1:
        called += f" ({model} on {task})"
    kind, pool = store.kinds[task], golds.provenance(store).draws[task].pools[0]
    joined = join(store, read, drawn, task, pool, called)
    answers = answers_of(kind, read, [(joined.records[number], each) for number, each in drawn.items()], way)
    if not (joined.certain or same_split or fit_the_golds(kind.item_metric, answers, drawn.values())):
        raise UserError(
            f"{called} may be for another split. It has none of the items' text, its ids only count the rows, and "
            f"its answers do not show that it is for {listed(pool.files)}.",
            f"If the model was run on {listed(pool.files)}, pass --same-split.",
        )
    return Added(
        model=model,
        task=task,
        files=files,
        form=read.form,
        answers=dict(zip(drawn, answers, strict=True)),
        replaces=model in predictions.models(store, task),
    )


def _keep(store: Store, run: Added) -> None:
    """A ruling stays for as long as the item's reply does."""
    for number, earlier in predictions.doubtful(store, run.task).get(run.model, {}).items():
        if earlier.ruled and earlier.reply == run.answers[number].reply:
            run.answers[number] = earlier
    predictions.put(store, run.model, run.answers)
    hashes = [each.sha256 for each in run.files]
    sha256 = hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()
    names = listed(each.file_name for each in run.files) if len(hashes) > 1 else run.files[0].file_name
    events.log(store, Logged("compared", task=run.task, model=run.model, file=names, sha256=sha256, home=run.home))


def set_epsilon(store: Store, epsilon: float) -> None:
    """For every test of a judge from now on, so that the report agrees with `compare`."""
    events.record(golds.require_study(store), "epsilon", str(epsilon))


def remove_model(store: Store, tasks: Sequence[str], model: str) -> list[str]:
    """Returns the tasks that it was taken out of."""
    chosen = [task.name for task in golds.require_study(store).chosen_tasks(tasks)]
    with store.writing():
        having = [task for task in chosen if model in predictions.models(store, task)]
        if not having:
            raise UserError(f"No model '{model}' was compared on {listed(chosen, 3)}.", "See `annotate compare`.")
        for task in having:
            for called in (model, model + OTHER_ORDER):
                predictions.forget(store, called, task)
            events.log(store, Logged("removed", task=task, model=model))
    return having
