"""`annotate review`."""

from functools import partial
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, require_terminal, show_json, working
from annotator.cli.studies import open_study
from annotator.core.text import counted
from annotator.study import review as reviewing


def command(
    as_json: Annotated[bool, typer.Option("--json", help="List the items and open no screen.")] = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    with open_study(study) as store:
        with working("Looking for items to review"):
            cases = reviewing.cases(store)
        if as_json:
            show_json([reviewing.listing(case) for case in cases])
            return
        if cases:
            require_terminal("Run it in a terminal window, or pass --json.")
            from annotator.tui.review import ReviewApp  # noqa: PLC0415 - --json needs no Textual

            app = ReviewApp(cases, partial(reviewing.decide, store))
            store.on_wait = app.show_wait
            app.run_to_the_end()
            if app.failure:
                raise app.failure
    ruled = sum(case.decision is not None for case in cases)
    print(f"Ruled on {ruled} of {counted(len(cases), 'item')}." if cases else "No item is tied, flagged or disputed.")
    next_step(study, "aggregate", "export --format dataset")
