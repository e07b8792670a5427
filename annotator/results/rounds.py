"""A study's scores as one round among several."""

from contextlib import suppress
from pathlib import Path, PurePath

from annotator.core.errors import UserError
from annotator.core.records import Round, RoundScore
from annotator.results.baseline import analyse
from annotator.results.record import Result
from annotator.store.study_file import Store

_DEEPEST = 4


def round_of(store: Store, result: Result) -> Round:
    scores = [
        RoundScore(task.task, task.score, {model.name: model.score for model in task.models}, task.mean_individual)
        for task in result.tasks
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


def open_round(earlier: Round, study: Path) -> Store | None:
    """A copy of an earlier round's file: where it was, or where it is if it was moved along with `study`."""
    was, here = PurePath(earlier.path).parts, study.resolve()
    moved = (folder.joinpath(*was[-depth:]) for depth in range(1, _DEEPEST) for folder in here.parents[:_DEEPEST])
    for place in filter(Path.is_file, [Path(earlier.path), *moved]):
        with suppress(UserError):
            store = Store.copy_of(place)
            if store.setup.id == earlier.id and store.setup.owner is None:
                return store
            store.close()
    return None


def refreshed(earlier: Round, study: Path) -> Round | None:
    """The round as it stands now, as models may have been compared since. One with no path is final."""
    if not earlier.path:
        return earlier
    if (store := open_round(earlier, study)) is None:
        return None
    with store:
        return round_of(store, analyse(store))
