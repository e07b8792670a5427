"""Opening the study for a command."""

from contextlib import ExitStack
from pathlib import Path

from annotator.cli.output import tell, tell_of_wait
from annotator.store import batches
from annotator.store.golds import require_study
from annotator.store.study_file import Store
from annotator.study import sources
from annotator.study.upkeep import catch_up


def open_study(path: Path) -> Store:
    """The coordinator's copy, not a packet, with no import or merge half done."""
    with ExitStack() as on_failure:
        store = require_study(on_failure.enter_context(Store.open(path, tell_of_wait(path))))
        if batches.is_unfinished(store):
            tell("Finishing a large import or merge first…")
        catch_up(store)
        on_failure.pop_all()
    return store


def check_output(study: Path, output: Path) -> None:
    """For commands that need no study: if there is one, its sources are still safe."""
    if study.is_file() and output.exists():
        with Store.open(study) as store:
            if store.setup.owner is None:
                sources.check_output(store, output)
