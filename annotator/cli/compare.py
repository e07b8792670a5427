"""`annotate compare`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, AsJson, Encoding, Study
from annotator.cli.output import next_step, show, show_json, tell, working
from annotator.cli.studies import open_study
from annotator.cli.views.grid import plain
from annotator.cli.views.result import rendered
from annotator.comparison import join
from annotator.core.errors import UserError
from annotator.core.text import counted, listed
from annotator.exports import sections
from annotator.readers.sources import Source
from annotator.results import caveats
from annotator.results.baseline import analyse


def command(
    task: Annotated[str, typer.Option("--task", metavar="TASK", help="The task that the predictions are for.")],
    name: Annotated[
        str, typer.Option(metavar="MODEL", help="The model's name; using it again replaces its predictions.")
    ],
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="Its predictions.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADER", help="The column of predictions, in a table.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take this model out again.")] = False,
    as_json: AsJson = False,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    if (file is None) != remove:
        raise UserError("compare takes either a FILE of predictions or --remove.", "See `annotate compare --help`.")
    with open_study(study) as store, working("Scoring"):
        if file is None:
            join.remove_model(store, task, name)
            tell(f"Removed {name} from {task}.")
            return
        stored = join.add_model(store, Source(file, encoding=encoding), task, name, column)
        result = analyse(store, tasks=[task])
        notes = caveats.on_the_panel(result, store)
    tell(f"Read {counted(stored.items, 'prediction')} from {stored.form}.")
    if stored.unreadable:
        tell(
            f"Found no answer in {len(stored.unreadable)}, "
            f"such as: {listed(map(repr, dict.fromkeys(stored.unreadable)), 3)}"
        )
    if as_json:
        show_json(sections.comparison_record(result, name.strip()))
        return
    for section in sections.comparisons(result):
        show(rendered(section))
    show(map(plain, notes))
    if not result.tasks[0].models:
        tell("The predictions are kept, and will be compared once the panel has answered.")
    next_step(study, "export --format leaderboard" if result.complete else "status")
