"""`annotate demo`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from annotator.api import aggregate_study
from annotator.cli.label import open_app
from annotator.cli.options import Lang
from annotator.cli.output import next_step, require_terminal, show, tell, working
from annotator.cli.views.result import result_view
from annotator.core.errors import UserError
from annotator.demo import YOU, Demo, make_demo


def command(
    auto: Annotated[bool, typer.Option("--auto", help="Simulate everyone; needs no terminal.")] = False,
    cantonese: Annotated[
        bool, typer.Option("--cantonese", help="Use real Cantonese conversations (HKCanCor).")
    ] = False,
    kinds: Annotated[
        bool, typer.Option("--kinds", help="Show several labels, a rating, entities and judging two outputs.")
    ] = False,
    lang: Lang = None,
    study: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Where to keep it.  [default: a temporary folder]")
    ] = None,
) -> None:
    if cantonese and kinds:
        raise UserError("--cantonese and --kinds are two different demos.", "Pass one of them.")
    demo = Demo.CANTONESE if cantonese else Demo.KINDS if kinds else Demo.USUAL
    if not auto:
        require_terminal("Run it in a terminal window, or pass --auto.")
    study = study or Path(tempfile.mkdtemp(prefix="annotate-"), "demo.db")
    with working("Making the demo"):
        make_demo(study, demo, with_you=not auto)
    if not auto:
        open_app(study, YOU, None, lang, exit_when_done=True)

    result = aggregate_study(study)
    show(result_view(result))
    if not result.complete:
        next_step(study, "label", lead="To finish the demo")
        return
    next_step(
        study,
        "aggregate --detail",
        "export --format leaderboard",
        "export --format report --out report.html",
        lead="\nTry next",
    )
    if not kinds:
        tell("  annotate demo --kinds")
    if not cantonese:
        tell("  annotate demo --cantonese")
    tell("On real data, with no download:\n  annotate init --protocol cantonese --annotators a,b,c")
    tell("On FewCLUE:\n  annotate fetch fewclue\n  annotate init --protocol fewclue --annotators a,b,c")
