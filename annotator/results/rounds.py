"""A study's scores as one round among several."""

from pathlib import Path

from annotator.core.errors import UserError
from annotator.core.records import Round, RoundScore
from annotator.results.baseline import analyse
from annotator.results.record import Result
from annotator.store.study_file import Store


def round_of(store: Store, result: Result) -> Round:
    scores = [
        RoundScore(task.task, task.score, {model.name: model.score for model in task.models}) for task in result.tasks
    ]
    setup = store.setup
    return Round(
        id=setup.id,
        path=str(store.path.resolve()),
        created=setup.created,
        simulated=result.simulated,
        complete=result.complete,
        scores=scores,
    )


def refreshed(earlier: Round) -> Round:
    """The round as it stands now, if its file is still where it was: models may have been compared since."""
    try:
        with Store.open(Path(earlier.path)) as store:
            return round_of(store, analyse(store)) if store.setup.id == earlier.id else earlier
    except UserError:
        return earlier
