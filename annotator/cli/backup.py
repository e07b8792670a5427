"""`annotate backup`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import tell, tell_of_wait, working
from annotator.core import files
from annotator.store.study_file import Store


def command(
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="[default: beside the study, named by the time]")
    ] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    out = out or study.with_name(f"{study.stem}-{time.strftime('%Y%m%d-%H%M%S')}{study.suffix}")
    files.check_ending(out, "A backup", study.suffix.lower() or ".db", *files.STUDY_ENDINGS)
    with Store.open(study, tell_of_wait(study)) as store, working("Copying"):
        store.back_up(out)
    print(f"Copied {study} to {out}.")
    tell("Keep it as private as the study. To use it, pass it to --study.")
