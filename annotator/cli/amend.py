"""`annotate amend`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    Encoding,
    Header,
    Protocol,
    Sheet,
    Split,
    Study,
    Training,
    Validation,
    file_options,
    validation_size,
)
from annotator.cli.output import next_step, quoted, show, tell, working
from annotator.cli.parsing import Command
from annotator.cli.studies import open_study
from annotator.cli.views.draw import draw_view
from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.languages import Language, worded
from annotator.core.text import counted, listed, printable
from annotator.readers.sources import Source
from annotator.results import log
from annotator.store import predictions
from annotator.study import amendments, sources
from annotator.study.create import Plan
from annotator.study.subjects import subjects_with_nobody

command = typer.Typer(rich_markup_mode=None)
OneTask = Annotated[str | None, typer.Option(metavar="NAME", help="[default: the only one]")]
Data = Annotated[Path | None, typer.Option(metavar="PATH", help="[default: where the study's data was]")]


def _tell_of_files_that_are_out(study: Path) -> None:
    next_step(study, "pack --as NAME --out FILE", lead="Anyone with a packet or a workbook gets this in a new one")


@command.command(cls=Command)
def guidelines(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="With none, print them as they stand.")] = None,
    task: OneTask = None,
    lang: Annotated[Language | None, typer.Option(help="Where they are in several languages: which.")] = None,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Replace a task's guidelines. Annotators are shown what changed."""
    with open_study(study) as store:
        chosen = amendments.one_task(store, task)
        if file is None:
            print(printable(worded(chosen.guidelines, lang or chosen.language)))
            return
        text = Source(file, options=file_options(encoding, None, None)).text()
        remarks = amendments.amend_guidelines(store, chosen, text, lang)
        sources.record(store, [file])
    print(f"Amended the guidelines of {chosen.name}. Annotators are shown what changed before their next item.")
    for remark in remarks:
        tell(remark)
    _tell_of_files_that_are_out(study)


@command.command(cls=Command)
def items(
    count: Annotated[str, typer.Argument(metavar="N|all", help="How many more. In judging, prompts.")],
    task: OneTask = None,
    data: Data = None,
    protocol: Annotated[str | None, typer.Option(metavar="FILE", help="For a study of format 1: its TOML.")] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Add the next validation items of the same draw."""
    if count.lower() != "all" and not (count.isdecimal() and len(count) < 10 and int(count)):
        raise UserError(f"'{count}' is not a number of items.", "Give a whole number from 1, or all.")
    with open_study(study) as store, working("Drawing the items"):
        chosen = amendments.one_task(store, task)
        done, added = amendments.add_items(store, chosen, int(count) if count.isdecimal() else "all", data, protocol)
        behind, left = predictions.behind(store, chosen.name), subjects_with_nobody(store)
    print(f"{log.in_full(done)} That is {counted(added, 'more item')}, also for whoever has handed in.")
    if behind:
        tell(f"Compare {listed(dict.fromkeys(behind))} again, with answers to the new items too.")
    if left:
        next_step(study, "panel add NAME --subjects A,B", lead=f"Nobody has {listed(left)}. To give them out")
    _tell_of_files_that_are_out(study)


@command.command(cls=Command)
def task(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="[default: all it lacks]")] = None,
    protocol: Protocol = None,
    data: Data = None,
    training: Training = None,
    validation: Validation = None,
    split: Split = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Add a task of the study's protocol, or of another."""
    with open_study(study) as store, working("Drawing the items"), files.noting_reads() as read:
        plan = Plan(
            amendments.protocol_of(store, protocol),
            data=data,
            tasks=names or (),
            training=training,
            validation=validation_size(validation),
            split=split,
            options=file_options(encoding, header, sheet),
            read=read,
        )
        made = amendments.add_tasks(store, plan)
    print(f"Added {listed((each.task.name for each in made.drawn), 12)} to {quoted(str(study))}.")
    show(draw_view(made))
    _tell_of_files_that_are_out(study)
