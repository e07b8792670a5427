"""Commands for running a study."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.common import (
    DEFAULT_STUDY,
    AsJson,
    Empty,
    Encoding,
    Study,
    Tasks,
    next_step,
    open_study,
    require_terminal,
    show,
    show_json,
    tell,
    tell_of_wait,
    working,
)
from annotator.text import counted, listed

if TYPE_CHECKING:
    from annotator.store.study_file import Store

_WATCH_SECONDS = 2
Detail = partial(typer.Option, metavar="TEXT")


def status(
    watch: Annotated[bool, typer.Option("--watch", help="Keep it up to date until Ctrl+C.")] = False,
    as_json: AsJson = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Show who is where, and who the group is waiting for."""
    from annotator.reports.dashboard import status_view
    from annotator.study.status import status as read_status

    with open_study(study) as store:
        now = read_status(store)
        if as_json:
            show_json(now)
        elif watch:
            _watch(store)
        else:
            show(status_view(now))
            if now.finished:
                next_step(study, "aggregate")
            elif any(
                task.waiting_for and any(each.phase == "waiting" for each in task.annotators) for task in now.tasks
            ):
                next_step(study, "advance", lead="To open validation without waiting")
            else:
                next_step(study, "label --as NAME", lead="Annotators go on with")


def _watch(store: "Store") -> None:
    from rich.console import Group
    from rich.live import Live

    from annotator.reports.dashboard import status_view
    from annotator.study.status import status as read_status

    require_terminal("Leave out --watch.")
    seen = frozenset(read_status(store).flags)
    try:
        with Live(screen=True, auto_refresh=False) as live:
            while True:
                live.update(Group(*status_view(read_status(store), seen)), refresh=True)
                time.sleep(_WATCH_SECONDS)
    except KeyboardInterrupt:
        return


def advance(task: Tasks = None, study: Study = DEFAULT_STUDY) -> None:
    """Open validation without waiting for the whole panel."""
    from annotator.study import membership

    with open_study(study) as store:
        opened = membership.advance(store, task or ())
    print(f"Opened validation of {listed(opened, 12)}, and logged it." if opened else "Validation was already open.")
    next_step(study, "label --as NAME", lead="Anyone still in training finishes that first. Annotators go on with")


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of task, item, annotator and answer.")],
    empty: Empty = None,
    again: Annotated[
        bool, typer.Option("--again", help="Apply rows even if they were imported or revised before.")
    ] = False,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Add validation answers that were collected elsewhere."""
    from annotator.formats.sources import Source
    from annotator.study.importing import import_answers

    with open_study(study) as store, working("Importing"):
        imported = import_answers(store, Source(file, encoding=encoding), empty=empty, again=again)
    print(f"Added {counted(imported.added, 'answer')}.")
    for outcome, count in imported.outcomes.items():
        print(f"  {counted(count, 'row')} {outcome}")
    next_step(study, "aggregate")


def review(
    as_json: Annotated[bool, typer.Option("--json", help="List the items and open no screen.")] = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Rule on ties, flags, and items where the panel agrees against the gold."""
    from annotator.study import review as reviewing

    with open_study(study) as store:
        with working("Looking for items to review"):
            cases = reviewing.cases(store)
        if as_json:
            show_json([reviewing.listing(case) for case in cases])
            return
        if cases:
            require_terminal("Run it in a terminal window, or pass --json.")
            from annotator.tui.review import ReviewApp

            app = ReviewApp(cases, partial(reviewing.decide, store))
            store.on_wait = app.show_wait
            app.run_to_the_end()
            if app.failure:
                raise app.failure
    ruled = sum(case.decision is not None for case in cases)
    print(f"Ruled on {ruled} of {counted(len(cases), 'item')}." if cases else "No item is tied, flagged or disputed.")
    next_step(study, "aggregate", "export --format dataset")


def describe(
    population: Annotated[str | None, Detail(help="Who the annotators are.")] = None,
    variety: Annotated[str | None, Detail(help="The variety of Chinese that they speak.")] = None,
    recruitment: Annotated[str | None, Detail(help="How they were found.")] = None,
    pay: Annotated[str | None, Detail(help="What they were paid.")] = None,
    consent: Annotated[str | None, Detail(help="How they consented; any ethics review.")] = None,
    tools: Annotated[str | None, Detail(help="What they were allowed to consult.")] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Record what only you know, for the report's checklist."""
    from annotator.reports.grid import grid
    from annotator.reports.methods import NOT_REPORTED
    from annotator.study import dossier

    given = {
        "population": population,
        "variety": variety,
        "recruitment": recruitment,
        "pay": pay,
        "consent": consent,
        "tools": tools,
    }
    with open_study(study) as store:
        known = dossier.describe(store, given)
    show([grid(["Option", "In the report"], ([f"--{key}", known.get(key, NOT_REPORTED)] for key in given))])
    next_step(study, "export --format report --out report.html")


def backup(
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="[default: beside the study, named by the time]")
    ] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Make a consistent copy, even while people work."""
    from annotator import files
    from annotator.store.study_file import Store

    out = out or study.with_name(f"{study.stem}-{time.strftime('%Y%m%d-%H%M%S')}{study.suffix}")
    files.check_ending(out, "A backup", study.suffix.lower() or ".db", *files.STUDY_ENDINGS)
    with Store.open(study, tell_of_wait(study)) as store, working("Copying"):
        store.back_up(out)
    print(f"Copied {study} to {out}.")
    tell("Keep it as private as the study. To use it, pass it to --study.")
