"""Adding a model to a study, and taking it out."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from annotator.comparison.answers import answers_of
from annotator.comparison.files import read_predictions
from annotator.comparison.files.tables import Asked
from annotator.comparison.join import join
from annotator.core.errors import UserError
from annotator.core.options import Way
from annotator.core.records import Logged, ModelAnswer
from annotator.core.text import fold, listed, printable
from annotator.readers.sources import Source
from annotator.store import events, golds, predictions
from annotator.store.study_file import Store
from annotator.study import sources


@dataclass(frozen=True)
class Added:
    form: str
    records: int
    answers: list[ModelAnswer]


def add_model(
    store: Store, files: Sequence[Source], task_name: str, model: str, columns: Asked, way: Way | None = None
) -> Added:
    """Store an answer for every validation item, in place of any earlier ones under this name.

    A ruling stays for as long as the item's reply does.
    """
    if not model.strip() or printable(model) != model or "\n" in model or len(model) > 80:
        raise UserError("A model's name is one line of up to 80 characters.", "Change --name.")
    if re.match(r"(human|人类|人類)\b", fold(model)):
        raise UserError(f"'{model}' would read as the human row.", "Change --name.")
    task, model = store.task(task_name).name, model.strip()
    report = golds.provenance(store).draws[task]
    if not report.labelled:
        raise UserError(f"The items of {task} have no gold to score a model on.", "Use a labelled split.")
    drawn = golds.drawn_items(store, task, "validation")
    read = read_predictions(files, columns)
    joined = join(store, read, drawn, task, report, listed((each.name for each in files), 3, longest=200))
    pairs = [(joined[number], each) for number, each in drawn.items()]
    answers = dict(zip(drawn, answers_of(store.kinds[task], read, pairs, way), strict=True))
    hashes = [each.sha256 for each in files]
    digest = hashes[0] if len(files) == 1 else hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()
    with store.writing():
        for number, earlier in predictions.doubtful(store, task).get(model, {}).items():
            if earlier.ruled and earlier.reply == answers[number].reply:
                answers[number] = earlier
        predictions.put(store, model, answers)
        names = listed(each.file_name for each in files) if len(files) > 1 else files[0].file_name
        events.log(store, Logged("compared", task=task, model=model, file=names, sha256=digest))
        sources.record(store, [each.path for each in files])
    return Added(read.form, len(read.records), list(answers.values()))


def remove_model(store: Store, task_name: str, model: str) -> None:
    task = golds.require_study(store).task(task_name).name
    with store.writing():
        if model not in predictions.models(store, task):
            raise UserError(f"No model '{model}' was compared on {task}.", "See `annotate aggregate`.")
        predictions.forget(store, model, task)
        events.log(store, Logged("removed", task=task, model=model))
