"""The export command."""

import os
import stat
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator.cli.common import DEFAULT_STUDY, Study, Tasks, next_step, open_study, tell, working
from annotator.text import printable

Format = Literal[
    "items", "answers", "leaderboard", "model-index", "submission", "report", "plots", "dataset", "rows", "timesheet"
]


def export(
    form: Annotated[Format, typer.Option("--format", help="What to write; docs/exports.md describes each.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A leaderboard's ending picks .md, .csv, .json or .tex.")
    ] = None,
    task: Tasks = None,
    allow_incomplete: Annotated[
        bool, typer.Option("--allow-incomplete", help="Write a leaderboard row marked as incomplete.")
    ] = False,
    real_names: Annotated[
        bool, typer.Option("--real-names", help="Put names, notes, flags, reasons and backgrounds in the report.")
    ] = False,
    version: Annotated[
        str | None, typer.Option("--clue-version", metavar="1.0|1.1", help="For a submission.  [default: 1.1]")
    ] = None,
    plot_format: Annotated[Literal["svg", "pdf"], typer.Option(help="For plots.")] = "svg",
    study: Study = DEFAULT_STUDY,
) -> None:
    """Write the leaderboard, the report, or the study's data."""
    from annotator import files
    from annotator.reports import exports

    with open_study(study) as store, working("Exporting"):
        tasks = store.chosen_tasks(task or ())
        request = exports.Request(store, tasks, out, allow_incomplete, real_names, version, plot_format)
        made = exports.export(form, request)
    content = made.content
    if isinstance(content, str) and out is None:
        _print(content, made.is_csv)
    elif content is not None and out is not None:
        # The byte-order mark is how Excel knows that a CSV file is UTF-8.
        files.write_whole(
            out, content.encode("utf-8-sig" if made.is_csv else "utf-8") if isinstance(content, str) else content
        )
        tell(f"Wrote {out}.")
    for remark in made.remarks:
        tell(remark)
    if form == "leaderboard":
        next_step(study, "export --format report --out report.html", lead="For plots and a methods paragraph")


def _print(text: str, is_csv: bool) -> None:
    if sys.stdout.isatty():
        sys.stdout.write(printable(text.replace("\r\n", "\n")))
        return
    try:
        to_file = stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        to_file = False
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8-sig" if is_csv and to_file else "utf-8"))
    sys.stdout.buffer.flush()
