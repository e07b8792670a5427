"""`annotate export`."""

import os
import stat
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotator import exports
from annotator.cli.options import (
    DEFAULT_STUDY,
    Study,
    Tasks,
)
from annotator.cli.output import next_step, tell, working
from annotator.cli.studies import open_study
from annotator.core import files
from annotator.core.languages import Language
from annotator.core.text import printable
from annotator.exports.format import Request

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[exports.FORMATS]


def command(
    form: Annotated[Format, typer.Option("--format", help="What to write; docs/exports.md describes each.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Its ending picks the form of a leaderboard or details.")
    ] = None,
    task: Tasks = None,
    allow_incomplete: Annotated[
        bool, typer.Option("--allow-incomplete", help="Write results although items lack their quorum.")
    ] = False,
    real_names: Annotated[
        bool, typer.Option("--real-names", help="Put names, notes, flags, reasons and backgrounds in the report.")
    ] = False,
    no_published: Annotated[
        bool, typer.Option("--no-published", help="Leave out rows measured on other items.")
    ] = False,
    no_items: Annotated[bool, typer.Option("--no-items", help="For the report: quote no item and no gold.")] = False,
    with_excluded: Annotated[
        bool, typer.Option("--with-excluded", help="For answers: add those of excluded people, and mark them.")
    ] = False,
    version: Annotated[
        str | None, typer.Option("--clue-version", metavar="1.0|1.1", help="For a submission.  [default: the study's]")
    ] = None,
    plot_format: Annotated[Literal["svg", "pdf"], typer.Option(help="For plots.")] = "svg",
    model: Annotated[str | None, typer.Option(metavar="NAME", help="For prompts: the model to ask.")] = None,
    with_training: Annotated[
        bool, typer.Option("--with-training", help="For prompts: show the training examples first.")
    ] = False,
    lang: Annotated[Language | None, typer.Option(help="For prompts, and the Chinese methods paragraph.")] = None,
    rate: Annotated[float | None, typer.Option(metavar="AMOUNT", help="For the timesheet: pay for an hour.")] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    with open_study(study) as store, working("Exporting"):
        tasks = store.chosen_tasks(task or ())
        request = Request(
            store=store,
            tasks=tasks,
            out=out,
            allow_incomplete=allow_incomplete,
            real_names=real_names,
            clue_version=version,
            plot_format=plot_format,
            model=model,
            with_training=with_training,
            language=lang,
            with_published=not no_published,
            with_items=not no_items,
            with_excluded=with_excluded,
            rate=rate,
        )
        made = exports.export(form, request)
    content = made.content
    if isinstance(content, str) and out is None:
        _print(content, made.is_csv)
    elif content is not None and out is not None:
        files.write_whole(out, made.encoded())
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
