"""`annotate backup`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import tell, tell_of_wait, working
from annotator.core import files
from annotator.store.study_file import Store
from annotator.study.backups import name_by_the_time


def command(
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="[default: beside the study, named by the time]")
    ] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    out = out or name_by_the_time(study)
    files.check_ending(out, "A backup", study.suffix.lower() or ".db", *files.STUDY_ENDINGS)
    with Store.open(study, tell_of_wait(study)) as store, working("Copying"):
        store.back_up(out)
    print(f"Copied {study} to {out}.")
    tell("Keep it as private as the study. To go back to it, use `annotate restore`.")
