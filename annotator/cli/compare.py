"""`annotate compare`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    AsJson,
    Encoding,
    Header,
    OptionsAs,
    Sheet,
    Study,
    file_options,
)
from annotator.cli.output import next_step, quoted, show, show_json, tell, working
from annotator.cli.studies import open_study
from annotator.cli.views.grid import plain
from annotator.cli.views.result import rendered
from annotator.comparison import models
from annotator.comparison.files.tables import Asked
from annotator.core.errors import UserError
from annotator.core.text import counted, listed
from annotator.exports import sections
from annotator.readers.paths import sources_at
from annotator.readers.sources import told_together
from annotator.results import caveats
from annotator.results.baseline import analyse


def command(
    task: Annotated[str, typer.Option("--task", metavar="TASK", help="The task that the predictions are for.")],
    name: Annotated[
        str, typer.Option(metavar="MODEL", help="The model's name; using it again replaces its predictions.")
    ],
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Its predictions: a file, or the parts of one run.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADER", help="The column of predictions, in a table.")] = None,
    reply_column: Annotated[
        str | None, typer.Option(metavar="HEADER", help="The column of free-text replies, in a table.")
    ] = None,
    options_as: OptionsAs = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take this model out again.")] = False,
    as_json: AsJson = False,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    if bool(paths) == remove:
        raise UserError("compare takes either a FILE of predictions or --remove.", "See `annotate compare --help`.")
    with open_study(study) as store, working("Scoring"):
        if not paths:
            models.remove_model(store, task, name)
            tell(f"Removed {name} from {task}.")
            return
        files = sources_at(paths, file_options(encoding, header, sheet))
        added = models.add_model(store, files, task, name, Asked(column, reply_column), options_as)
        result = analyse(store, tasks=[task])
        notes = caveats.on_the_panel(result, store)
    tell(f"Read {told_together(files)}: {counted(added.records, 'prediction')} from {added.form}.")
    if blank := [each.reply for each in added.answers if each.value is None and not each.unclear]:
        tell(f"Found no answer in {len(blank)}, such as: {listed(map(repr, dict.fromkeys(blank)), 3)}")
    if unclear := sum(each.unclear for each in added.answers):
        next_step(
            study,
            f"unclear --name {quoted(name.strip())}",
            lead=f"Unclear on {counted(unclear, 'item')}. To rule on them",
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
