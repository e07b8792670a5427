"""`annotate fetch`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, quoted, tell
from annotator.cli.studies import check_output
from annotator.core.text import counted
from annotator.protocol.load import default_folder
from annotator.readers.downloads import Fetcher, downloads


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A protocol that `annotate tasks` lists.")],
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to put it.  [default: annotate-data/NAME]")
    ] = None,
    mirror: Annotated[str | None, typer.Option(metavar="URL", help="Another place to fetch from.")] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    name = name.lower()
    wanted, folder = downloads(name), to or default_folder(name)
    fetcher, fetched = Fetcher(folder, mirror, partial(check_output, study)), 0
    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("", total=len(wanted))
        for number, each in enumerate(wanted):

            def report(done: int, size: int | None, number: int = number, file: str = each.name) -> None:
                progress.update(bar, completed=number + (done / size if size else 0), description=file)

            report(0, None)
            fetched += fetcher.fetch(each, report)
    print(f"Fetched {counted(fetched, 'file')} into {folder}; {len(wanted) - fetched} were already there.")
    if unchecked := sum(each.sha256 is None for each in wanted):
        tell(f"No checksum is published for {unchecked} of them. The study will record the ones that it reads.")
    next_step(study, f"init --protocol {name}{f' --data {quoted(str(to))}' if to else ''} --annotators a,b,c")
