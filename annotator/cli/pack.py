"""`annotate pack`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, quoted, tell, working
from annotator.cli.studies import open_study
from annotator.study import packets


def command(
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="Who it is for.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The packet to write.")],
    study: Study = DEFAULT_STUDY,
) -> None:
    with open_study(study) as store, working("Packing"):
        member = packets.pack(store, name, out)
    print(f"Wrote {member.name}'s packet to {out}.")
    file = quoted(out.name)
    tell(f"Send it to them. They open it with: annotate label --study {file}")
    tell(f"If they have an earlier packet, they run: annotate merge {file} --study THE_EARLIER_ONE")
    next_step(study, "merge THE_FILE", lead="When it comes back")
