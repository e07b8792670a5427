"""`annotate pack`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, quoted, tell, working
from annotator.cli.studies import open_study
from annotator.core.languages import Language
from annotator.core.lazy import lazy_module
from annotator.labelling import progress
from annotator.study import packets, workbooks

workbook_writing = lazy_module("annotator.study.workbooks.writing")


def command(
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="Who it is for.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The packet to write: NAME.db, or NAME.xlsx for a workbook.")
    ],
    lang: Annotated[Language | None, typer.Option(help="A workbook's language.  [default: Chinese]")] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    is_workbook = out.suffix.lower() in workbooks.ENDINGS
    with open_study(study) as store, working("Packing"):
        member = (
            workbook_writing.write_workbook(store, name, out, lang) if is_workbook else packets.pack(store, name, out)
        )
        is_awaited = any(member.name in progress.waiting_for(store, task) for task in store.tasks)
    print(f"Wrote {member.name}'s {'workbook' if is_workbook else 'packet'} to {out}.")
    if is_workbook:
        tell("Send it to them. They fill it in with any spreadsheet program, and send the whole file back.")
        if is_awaited:
            next_step(study, "advance", lead="Anyone who uses the app waits for it to come back, unless you run")
    else:
        file = quoted(out.name)
        tell(f"Send it to them. They open it with: annotate label --study {file}")
        tell(f"If they have an earlier packet, they run: annotate merge {file} --study THE_EARLIER_ONE")
    next_step(study, "merge THE_FILE", lead="When it comes back")
